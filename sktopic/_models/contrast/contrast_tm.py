"""ContrastTM: topics from negative documents."""

import math
import warnings
from dataclasses import KW_ONLY, dataclass, replace
from functools import reduce
from numbers import Real
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize
from threadpoolctl import ThreadpoolController
from torch import Tensor

from sktopic._data.corpus import Corpus
from sktopic._data.readers.base import Given
from sktopic._data.schema import Schema
from sktopic._data.weighting import Weighting
from sktopic._models.checks import Needs
from sktopic._models.contrast.net import (
    MOST_UPDATES,
    ContrastNet,
    HalvesObjective,
    WordAdagrad,
)
from sktopic._models.contrast.space import Space, memberships
from sktopic._models.contrast.start import start_at_random, start_from_svd, update_start
from sktopic._models.contrast.topics import TopicSettings
from sktopic._models.contrast.usage import Usage, word_shares
from sktopic._models.parameters import DecoderNegativesMixin
from sktopic._models.strategies import (
    build_strategy,
    check_masked_topics,
    strategy_class,
)
from sktopic._models.vector_space import VectorSpaceMixin
from sktopic._models.with_embeddings import EMBEDDING_MODEL, BaseEmbeddingModel
from sktopic._negative_sampling.halves import HalfNegatives
from sktopic._nn.batch import Batch
from sktopic._nn.module import to_numpy
from sktopic._topics.noise import is_noise
from sktopic._training.devices import cpu_by_default
from sktopic._training.plan import Job, Plan, auto_batch_size, resolve
from sktopic._utils.constraints import COUNT, Interval, StrOptions
from sktopic._utils.docstrings import fill_docstring

_EPOCHS, _LEAST_UPDATES = 20, 100
# The calls of partial_fit that find the topics anew, as the space improves.
_ANEW = (2, 4, 8)
_CHUNK = 4096
# Steps that take turns with torch hold numpy to one thread, since its idle threads
# keep spinning on the cores that torch needs.
_one_blas_thread = ThreadpoolController().wrap(limits=1, user_api="blas")
_WITH_MODEL = Needs("embedding_model", lambda m: m.embedding_model is not None)


@fill_docstring
@dataclass(eq=False, repr=False)
class ContrastTM(VectorSpaceMixin, DecoderNegativesMixin, BaseEmbeddingModel):
    """Topics from telling each document's two halves from those of other documents.

    This is the model to start with. Words, documents and topics are vectors in one
    space, which the negative documents shape. The topics start from clusters in it,
    and are numbered roughly from the largest down.

    Parameters
    ----------
    {parameters}
    n_components : int or "auto"
        Number of topics. "auto" finds up to 100, and at least two.
    negative_sampling : bool, None or "documents"
        True and "documents" train the words and the topics against other documents'
        halves, and the topics also by a triplet loss. False draws no negatives of
        either kind, so all vectors stay at their start.
    negative_weight : float
        Weight of the triplet loss (λ), which keeps topics amid their documents.
    margin : float
        Margin of the triplet loss, whose distances lie between 0 and 2.
    weighting : {"auto", "tfidf"} or None
        How much each word moves a document. "auto" and "tfidf" give a count the weight
        (1 + log count) times idf, if all values are integers. Otherwise, and with None,
        values are taken as given.
    init : {"auto", "svd", "random"}
        How the words' vectors start. "auto" is "svd", the matrix's singular vectors.
    word_ranking : {"auto", "lift", "weight"}
        What orders ``components_``. "lift", which "auto" means, favours words that many
        of a topic's typical documents hold, and few others. "weight" is the word's
        probability in the topic.
    max_iter : int or "auto"
        Number of epochs. "auto" is 20, or as many as make 100 to 1,000 updates, and at
        least one.
    batch_size : int or "auto"
        Most documents in a batch. All but one are a document's negatives. "auto" is 64
        below 2,000 documents, 256 below 200,000, and otherwise 1,024.
    learning_rate : float
        The rate of Adagrad, which trains the words, at its peak.
    beta_1 : float
        Decay for the first moment of Adam, which trains the topics.
    beta_2 : float
        Decay for its second moment.
    embedding_model : str, path, object with ``encode``, or None
        A sentence-transformers model, its name or its folder, such as
        "sentence-transformers/all-MiniLM-L6-v2". Its embeddings join the documents'
        vectors, as do precomputed ones. Clones share the object.
    vector_size : int
        Length of a word's trained vector, and of the start that it keeps beside it.
    temperature : float
        Cosines between halves are divided by this. The lower it is, the more the
        nearest negatives count.
    calibrate_mixtures : bool
        Whether ``transform`` gives the topics' shares of a document's words. False
        gives a flat softmax of its cosines to the topics, which classifies better.

    Attributes
    ----------
    {attributes}
    n_components_ : int
        Number of topics.
    word_vectors_ : ndarray of shape (n_words, size)
        Each word's vector, as if it were a document. ``size`` is twice ``vector_size``,
        plus ``embedding_size_``, which is 0 without embeddings.
    topic_vectors_ : ndarray of shape (n_components, size)
        The topics' vectors, of length 1.

    See Also
    --------
    TopicVec : One space too, with a vector for each training document and tag.

    References
    ----------
    Tosh, Krishnamurthy and Hsu (2021). Contrastive estimation reveals topic posterior
    information to linear models.

    Examples
    --------
    >>> from sktopic import ContrastTM
    >>> from sktopic.datasets import load_lee
    >>> model = ContrastTM(8, random_state=0).fit(load_lee().data)
    >>> topic = model.transform(["Israeli troops entered Gaza"]).argmax()
    >>> "palestinian" in model.top_words()[topic]
    True
    """

    n_components: Any = 10
    _: KW_ONLY
    negative_sampling: bool | str | None = True
    batch_size: int | str = 256
    learning_rate: Any = 0.3
    embedding_model: Any = None
    vector_size: int = 64
    temperature: float = 0.25
    calibrate_mixtures: bool = True

    _strategies: ClassVar[dict[str, Any]] = {"documents": HalfNegatives}
    _distributable: ClassVar[bool] = True
    _adjustable: ClassVar[set[str]] = {"calibrate_mixtures"}
    # No paper has this model, so ``published`` gives the defaults.
    _published: ClassVar[dict[str, Any]] = {
        "weighting": "auto",
        "init": "auto",
        "word_ranking": "auto",
        "max_iter": "auto",
        "learning_rate_schedule": "one_cycle",
    }
    _needs: ClassVar[dict[str, Needs]] = {
        "long_documents": _WITH_MODEL,
        "memory": _WITH_MODEL,
    }
    _constraints: ClassVar[dict[str, Any]] = {
        "n_components": [StrOptions({"auto"}), *COUNT],
        "init": [StrOptions({"auto", "svd", "random"})],
        "word_ranking": [StrOptions({"auto", "lift", "weight"})],
        "embedding_model": [*EMBEDDING_MODEL, None],
        "vector_size": COUNT,
        # Any lower, and the kernel's exponentials could underflow.
        "temperature": [Interval(Real, 0.03, None, closed="left")],
        "calibrate_mixtures": ["boolean"],
    }

    def embed(self, X: Any, embeddings: Any = None) -> NDArray[np.float32]:
        """Return each document's vector, in the space of the words and the topics.

        Parameters
        ----------
        X : documents, DataFrame, or matrix of shape (n_documents, n_words)
            Documents, or a matrix of the kind and with the columns seen in ``fit``.
        embeddings : array-like of shape (n_documents, embedding_size), default=None
            Precomputed embeddings, if ``fit`` had them.

        Returns
        -------
        vectors : ndarray of shape (n_documents, size)
            Of length 1, or zeros without a known word and an embedding.
        """
        chunks = self._read(Given(X, embeddings=embeddings)).chunks(_CHUNK)
        with cpu_by_default():
            return np.vstack([self._places(c).float().cpu().numpy() for c in chunks])

    def _plan(self, corpus: Corpus, job: Job) -> Plan:
        batch_size = int(resolve(self.batch_size, auto_batch_size(job.n_documents)))
        n_batches = math.ceil(job.n_documents / batch_size)
        n_updates = min(max(_EPOCHS * n_batches, _LEAST_UPDATES), MOST_UPDATES)
        n_epochs = math.ceil(n_updates / n_batches) if strategy_class(self) else 1
        weighting = Weighting.learn(corpus.matrix, self.weighting and "tfidf")
        return Plan(
            *job,
            weighting=replace(weighting, sublinear=weighting.idf is not None),
            init=resolve(self.init, "svd"),
            word_ranking=resolve(self.word_ranking, "lift"),
            batch_size=batch_size,
            n_epochs=int(resolve(self.max_iter, n_epochs)),
            learning_rate=float(self.learning_rate),
        )

    def _build_module(self, schema: Schema, plan: Plan) -> Space:
        # The plan has the number of topics once they are found, as in a saved model.
        n_topics, size = plan.sizes.get("n_components", 0), int(self.vector_size)
        return Space(schema.n_words, size, schema.embedding_size, n_topics)

    @_one_blas_thread
    def _start(self, module: Any, corpus: Corpus, target: Corpus, plan: Plan) -> None:
        if plan.init == "random":
            start_at_random(module, plan.generator())
        else:
            start_from_svd(module, target.matrix, plan.seeds.start)

    def _build_net(self, module: Any, plan: Plan) -> ContrastNet:
        settings = self._net_settings(plan)
        betas = settings.pop("optimizer__betas")
        del settings["optimizer__fused"]
        n_topics = resolve(self.n_components, None)
        strategy: Any = build_strategy(self)
        topics = TopicSettings(n_topics, strategy, betas, plan.seeds.start)
        return ContrastNet(
            module, criterion=HalvesObjective(topics), optimizer=WordAdagrad, **settings
        )

    @_one_blas_thread
    def _set_topics(self, corpus: Corpus, target: Corpus) -> None:
        if not len(target):
            return
        space, corpus = self.net_.module_, corpus.without_empty_rows()
        self.loss_curve_ = self.net_.history[:, "train_loss"]
        self.n_iter_ = len(self.loss_curve_)
        earlier = getattr(self, "_usage_", None)
        are_new = self._find_topics(target, earlier)
        usage = reduce(Usage.plus, map(self._usage, corpus.chunks(8 * _CHUNK)))
        if (earlier is None or earlier.is_noise) and self._is_noise(corpus):
            usage = replace(usage, noise=float(len(corpus)))
        if earlier is not None:
            # New topics inherit a faint claim on words that only earlier chunks hold.
            usage = usage.plus(earlier, 0.3) if are_new else usage.after(earlier)
        self._usage_: Usage = usage
        self.topic_word_distribution_ = usage.distribution()
        by_lift = self.word_ranking_ == "lift"
        self.components_ = usage.word_weights() if by_lift else usage.distribution()
        self.word_vectors_ = space.word_places().cpu().numpy()
        self.topic_vectors_ = space.topics.cpu().numpy().copy()

    def _find_topics(self, target: Corpus, earlier: Usage | None) -> bool:
        """Find the topics or let them follow a chunk. Return whether they are new."""
        space, plan, finder = self.net_.module_, self._plan_, self.net_.finder(target)
        if earlier is None:
            finder.find()
            sizes = {"n_components": len(space.topics)}
            self._keep(self._schema_, replace(plan, sizes=sizes))
            return True
        if finder.strategy is not None:
            # With "auto", the checks of the parameters did not know the number.
            check_masked_topics(self.n_masked_topics, len(space.topics))
            if plan.init == "svd":
                update_start(space, target.matrix)
        seen, is_due = earlier.documents, self.n_iter_ in _ANEW
        if plan.stream and finder.is_better_basis(seen, is_due=is_due):
            finder.find_again()
            return True
        finder.follow(seen)
        return False

    def _usage(self, chunk: Corpus) -> Usage:
        space, places = self.net_.module_, self._places(chunk, torch.float32)
        members, cosines = memberships(space.logits(places)), places @ space.topics.T
        return Usage.of(self._counts(chunk), to_numpy(members), to_numpy(cosines))

    def _is_noise(self, corpus: Corpus) -> bool:
        """Tell whether the words hold no themes, and warn if so."""
        if self.embedding_size_ or not is_noise(corpus.matrix, self._plan_.seeds.start):
            return False
        warnings.warn(
            "The documents are no more alike than they would be with their words "
            "shuffled. So the topics are arbitrary, and get nearly equal shares. "
            "Check the text and its vectorizer, or pass more or longer documents.",
            stacklevel=2,
        )
        return True

    def _infer(self, corpus: Corpus) -> NDArray[np.float64]:
        if not self.calibrate_mixtures:
            return super()._infer(corpus)
        usage, n_topics = self._usage_, len(self.components_)
        mixtures = np.empty((len(corpus), n_topics))
        for start in range(0, len(corpus), _CHUNK):
            chunk = corpus[start : start + _CHUNK]
            with cpu_by_default():
                logits = to_numpy(self.net_.module_.logits(self._places(chunk)))
            mixtures[start : start + _CHUNK] = word_shares(
                self._counts(chunk),
                self.topic_word_distribution_,
                usage.documents,
                logits,
            )
        if usage.is_noise:
            mixtures = 0.05 * mixtures + 0.95 / n_topics
        mixtures[corpus.is_blank] = 1 / n_topics
        return mixtures

    def _counts(self, corpus: Corpus) -> sparse.csr_array:
        """Return counts, or scale a row of tf-idf to sum to its number of words."""
        weighting, matrix = self._plan_.weighting, corpus.matrix
        if weighting.idf is not None or weighting.unapplied_idf is not None:
            return matrix
        lengths = np.diff(matrix.indptr)
        counts = normalize(matrix, norm="l1")
        counts.data *= np.repeat(lengths, lengths)
        return counts

    def _places(self, corpus: Corpus, dtype: torch.dtype = torch.float64) -> Tensor:
        # The values are weighted already, and copying the idf would slow one row down.
        weighted = replace(self._plan_.weighting.weigh(corpus), idf=None)
        return self.net_.module_.embed(Batch.of(weighted, self.device_, dtype))
