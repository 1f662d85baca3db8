"""Topic, document and word vectors in one space."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
import torch
from joblib import effective_n_jobs
from numpy.typing import NDArray

from sktopic._data.corpus import Corpus
from sktopic._data.readers.base import Given
from sktopic._data.readers.tags import TagReader
from sktopic._data.readers.words import Readers
from sktopic._data.schema import Schema
from sktopic._models.fitting import drafting, fit_chunk, fit_from_start
from sktopic._models.long_documents import infer_mixtures
from sktopic._models.matching.base import BaseMatchingModel
from sktopic._models.matching.modules.topic_vec import TopicVecModule
from sktopic._models.matching.modules.vector_network import VectorNetwork
from sktopic._models.matching.net import TopicVecNet
from sktopic._models.matching.vector_start import centre_topics, centres, warm_up
from sktopic._models.vector_space import VectorSpaceMixin
from sktopic._negative_sampling.documents import DocumentNegatives
from sktopic._topics.starts import cluster, nmf_log_lift
from sktopic._training.batches import ShuffledBatches
from sktopic._training.plan import Job, Plan
from sktopic._utils.constraints import COUNT, Interval, StrOptions
from sktopic._utils.docstrings import fill_docstring


@fill_docstring
@dataclass(kw_only=True, eq=False, repr=False)
class TopicVec(VectorSpaceMixin, BaseMatchingModel):
    """Topics, documents, words and tags as vectors in one space.

    Two networks train together. In one, a window of words and the document's top
    topics and tags predict the window's centre. The other reads those vectors, matches
    windows with documents, and so decides each document's topics.

    The algorithm as printed does not find topics. The defaults add negative documents,
    let documents predict their words alone, and start from clusters of documents;
    ``published()`` does none of that.

    Parameters
    ----------
    {parameters}
    init : {"auto", "kmeans", "nmf", "random"}
        Unless it is "random", the vectors first train for ``max_iter`` epochs without
        topics. Each topic then starts amid a group of documents, which k-means or NMF
        finds. "auto" is "kmeans", unless there are fewer documents or words than
        topics.
    word_ranking : {"auto", "correlation", "weight"}
        What orders ``components_``. "correlation", which "auto" means, is that between
        a word's use and the topic's share over the training documents. "weight" is
        how well the word alone matches the topic.
    vector_size : int
        Length of the vectors.
    vector_learning_rate : float
        The rate of the vector network, at its peak.
    window : int
        How many words on each side of a word are its context.
    n_top_topics : int
        How many of a document's topics join its contexts (k). With 0, only tags do, and
        a topic's vector is the mean of its documents'.
    document_objective : {"dbow", "dm"}
        How the vectors of documents, topics and tags learn: by predicting words alone,
        or, as published, only as a part of the context.
    normalize_vectors : bool
        Whether the topic network reads vectors at length 1.
    n_jobs : int or None
        Threads that train and infer vectors on the CPU. None is 1, and -1 all. A fit
        with several is not repeatable.

    Attributes
    ----------
    {attributes}
    topic_vectors_ : ndarray of shape (n_components, vector_size)
        The topics' vectors.
    document_vectors_ : ndarray of shape (n_documents, vector_size)
        The training documents' vectors, in order; zeros for those without known words.
        ``partial_fit`` appends those of each chunk.
    word_vectors_ : ndarray of shape (n_words, vector_size)
        The words' vectors, in the order of the columns of ``components_``.
    tag_vectors_ : ndarray of shape (n_tags, vector_size)
        The tags' vectors, in the order of ``tags_``.
    tags_ : list
        The tags, sorted. Those that are new in a later chunk follow.

    See Also
    --------
    NTM : The topic network alone, on fixed word vectors.

    References
    ----------
    Shamanta, Naim, Saraf, Ramakrishnan and Hossain (2015). Concurrent inference of
    topic models and distributed vector representations.

    Examples
    --------
    >>> from sktopic import TopicVec
    >>> from sktopic.datasets import load_lee
    >>> model = TopicVec(8, random_state=0).fit(load_lee().data)
    >>> [(topic, cosine)] = model.most_similar("israeli", kind="topic", n=1)
    >>> "palestinian" in model.top_words()[topic]
    True
    >>> model.embed(["Firefighters battle a blaze near Sydney"]).shape
    (1, 100)
    """

    window: int = 5
    n_top_topics: int = 1
    document_objective: str = "dbow"
    normalize_vectors: bool = True
    n_jobs: int | None = None

    _auto_init: ClassVar[str] = "kmeans"
    _net: ClassVar[Any] = TopicVecNet
    _strategies: ClassVar[dict[str, Any]] = {"documents": DocumentNegatives}
    _adjustable: ClassVar[set[str]] = {"n_jobs"}
    _published: ClassVar[dict[str, Any]] = {
        "negative_sampling": False,
        "n_top_topics": 1,
        "document_objective": "dm",
        "normalize_vectors": False,
    }
    _constraints: ClassVar[dict[str, Any]] = {
        "init": [StrOptions({"auto", "kmeans", "nmf", "random"})],
        "window": COUNT,
        "n_top_topics": [Interval(Integral, 0, None, closed="left")],
        "document_objective": [StrOptions({"dbow", "dm"})],
        "normalize_vectors": ["boolean"],
        "n_jobs": [Integral, None],
    }

    def fit(self, X: Any, y: Any = None, tags: Any = None) -> Self:
        """Learn topics and vectors. If that fails, the estimator stays as it was.

        Parameters
        ----------
        X : documents, or {array-like, sparse matrix} of shape (n_documents, n_words)
            Strings or lists of tokens. A matrix has no word order, so its contexts are
            drawn from each document's bag of words.
        y : None
            Ignored.
        tags : list of length n_documents, default=None
            Each document's known label, list of labels, or None. Each gets a vector.

        Returns
        -------
        self : object
            The fitted estimator.
        """
        with drafting(self) as draft:
            fit_from_start(draft, Given(X, tags=tags))
        return self

    def fit_transform(
        self, X: Any, y: Any = None, tags: Any = None
    ) -> NDArray[np.float64]:
        """Learn topics and vectors, and return the documents' mixtures.

        Parameters
        ----------
        X : documents, or {array-like, sparse matrix} of shape (n_documents, n_words)
            As for ``fit``.
        y : None
            Ignored.
        tags : list of length n_documents, default=None
            As for ``fit``. The mixtures are inferred without them.

        Returns
        -------
        mixtures : ndarray of shape (n_documents, n_components)
            What ``fit(X, tags=tags).transform(X)`` gives.
        """
        with drafting(self) as draft:
            return infer_mixtures(draft, Given(X, tags=tags), fit=True)

    def partial_fit(self, X: Any, y: Any = None, tags: Any = None) -> Self:
        """Make one pass over a chunk of new documents, at constant learning rates.

        The first call fixes the vocabulary and the start, so give it a representative
        chunk. Later ones can have any size, and new tags.

        Parameters
        ----------
        X : documents, or {array-like, sparse matrix} of shape (n_documents, n_words)
            As for ``fit``.
        y : None
            Ignored.
        tags : list of length n_documents, default=None
            As for ``fit``.

        Returns
        -------
        self : object
            The updated estimator.
        """
        fit_chunk(self, Given(X, tags=tags))
        return self

    def embed(self, X: Any) -> NDArray[np.float32]:
        """Infer each document's vector, with all others fixed.

        Parameters
        ----------
        X : documents, or {array-like, sparse matrix} of shape (n_documents, n_words)
            Documents, or a matrix of the kind and with the columns seen in ``fit``.

        Returns
        -------
        vectors : ndarray of shape (n_documents, vector_size)
            A row depends on its document alone, and is zeros without known words. For a
            training document it is near its row of ``document_vectors_``.
        """
        corpus = self._read(Given(X))
        return self.net_.embed(corpus, effective_n_jobs(self.n_jobs)).numpy()

    def _readers(self) -> Readers:
        return super()._readers().plus(TagReader())

    def _plan(self, corpus: Corpus, job: Job) -> Plan:
        if self.n_top_topics > self.n_components:
            raise ValueError(
                f"n_top_topics={self.n_top_topics} is more than there are. Lower it to "
                f"at most n_components={self.n_components}."
            )
        return super()._plan(corpus, job)

    def _build_module(self, schema: Schema, plan: Plan) -> TopicVecModule:
        generator = plan.generator()
        vectors = VectorNetwork(
            schema.n_words,
            int(self.n_components) + len(schema.tags),
            int(self.vector_size),
            generator,
            window=int(self.window),
            dbow=self.document_objective == "dbow",
        )
        return TopicVecModule(
            vectors,
            int(self.n_components),
            generator,
            n_top_topics=int(self.n_top_topics),
            n_contexts=int(self.n_contexts),
            normalize=bool(self.normalize_vectors),
        )

    def _start(self, module: Any, corpus: Corpus, target: Corpus, plan: Plan) -> None:
        counts = np.bincount(target.side["tokens"].indices, minlength=target.n_words)
        module.vectors.build_tree(counts + 1)
        if plan.init == "random":
            module.documents = module.document_weight.new_zeros(
                len(target), self.vector_size
            )
            return
        seed, n_topics = plan.seeds.start, int(self.n_components)
        rng = np.random.default_rng(seed)
        vectors = warm_up(
            module,
            ShuffledBatches(target, plan.batch_size, self.device_, rng),
            plan.n_epochs,
            self.vector_learning_rate,
            effective_n_jobs(self.n_jobs),
        )
        if plan.init == "nmf":
            log_lift = nmf_log_lift(corpus.matrix, n_topics, seed)
            topics = (target.matrix @ log_lift.T).argmax(axis=1)
        else:
            topics = cluster(vectors, n_topics, seed)
        module.start_from(torch.from_numpy(centres(vectors, topics, n_topics)))
        module.documents = torch.from_numpy(vectors)

    def _set_topics(self, corpus: Corpus, target: Corpus) -> None:
        module = self.net_.module_
        rows = np.zeros((len(corpus), self.vector_size), dtype=np.float32)
        if len(target):
            rows[corpus.has_words] = vectors = module.release_documents()
            target = target.with_side(vectors=vectors)
        earlier = getattr(self, "document_vectors_", rows[:0])
        self.document_vectors_ = np.vstack([earlier, rows])
        if not self.n_top_topics:
            centre_topics(module, self.document_vectors_)
        super()._set_topics(corpus, target)
        module.make_room_for(len(self.tags_))
        words, topics, tags = (table.cpu().numpy().copy() for table in module.tables())
        self.word_vectors_, self.topic_vectors_ = words, topics
        self.tag_vectors_ = tags[: len(self.tags_)]

    def _infer(self, corpus: Corpus) -> NDArray[np.float64]:
        # The number of threads changes no result, so it can follow set_params.
        self.net_.n_threads = effective_n_jobs(self.n_jobs)
        # Tags only train: fit_transform must give what transform does.
        return super()._infer(corpus.with_side(tags=corpus.side["tags"][:, :0]))
