"""How ContrastTM takes part in a fit, and gives documents their shares."""

import copy
import math
import warnings
from collections.abc import Mapping, Sequence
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

from sktopic._data.corpus import Corpus
from sktopic._data.readers.words import Readers
from sktopic._data.schema import Schema
from sktopic._data.weighting import Weighting
from sktopic._models.checks import Needs
from sktopic._models.contrast.codebook import SeedReader, check_seed_topics
from sktopic._models.contrast.grouping import Grouping, Split, log_odds, shares_after
from sktopic._models.contrast.net import (
    ContrastNet,
    HalvesObjective,
    WordAdagrad,
    n_epochs_for,
)
from sktopic._models.contrast.seeded import seed_densities
from sktopic._models.contrast.space import Space, features, memberships
from sktopic._models.contrast.start import start_at_random, start_from_svd, update_start
from sktopic._models.contrast.steering import FREE, Steering
from sktopic._models.contrast.topics import TopicSettings
from sktopic._models.contrast.usage import Placed, Usage
from sktopic._models.parameters import DecoderNegativesMixin
from sktopic._models.strategies import (
    build_strategy,
    check_masked_topics,
    strategy_class,
)
from sktopic._models.with_embeddings import EMBEDDING_MODEL, BaseEmbeddingModel
from sktopic._negative_sampling.halves import HalfNegatives
from sktopic._nn.batch import Batch
from sktopic._nn.module import to_numpy
from sktopic._topics.noise import is_noise
from sktopic._training.devices import cpu_by_default
from sktopic._training.plan import Job, Plan, auto_batch_size, resolve
from sktopic._utils.constraints import COUNT, Interval, StrOptions

# The calls of partial_fit that find the topics anew, as the space improves.
_ANEW = (2, 4, 8)
# How many documents are transformed at once, and how many are summed up.
_CHUNK, _SUMMED = 2**12, 2**15
# Steps that take turns with torch hold numpy to one thread, since its idle threads
# keep spinning on the cores that torch needs.
one_blas_thread = ThreadpoolController().wrap(limits=1, user_api="blas")
_WITH_MODEL = Needs("embedding_model", lambda m: m.embedding_model is not None)


@dataclass(eq=False, repr=False)
class BaseContrastModel(DecoderNegativesMixin, BaseEmbeddingModel):
    """The parameters and hooks of ``ContrastTM``."""

    n_components: Any = 10
    _: KW_ONLY
    negative_sampling: bool | str | None = True
    batch_size: int | str = 256
    learning_rate: Any = 0.3
    embedding_model: Any = None
    seed_topics: Mapping[str, Any] | None = None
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
        "embedding_prefix": _WITH_MODEL,
    }
    _constraints: ClassVar[dict[str, Any]] = {
        "n_components": [StrOptions({"auto"}), *COUNT],
        "init": [StrOptions({"auto", "svd", "random"})],
        "word_ranking": [StrOptions({"auto", "lift", "weight"})],
        "embedding_model": [*EMBEDDING_MODEL, None],
        "seed_topics": [Mapping, None],
        "vector_size": COUNT,
        # Any lower, and the kernel's exponentials could underflow.
        "temperature": [Interval(Real, 0.03, None, closed="left")],
        "calibrate_mixtures": ["boolean"],
    }

    def _validate_params(self) -> None:
        super()._validate_params()
        check_seed_topics(self.seed_topics, self.n_components)

    def _readers(self) -> Readers:
        seeds = SeedReader(self.seed_topics, self._embedding_reader())
        return super()._readers().plus(seeds)

    def _plan(self, corpus: Corpus, job: Job) -> Plan:
        batch_size = int(resolve(self.batch_size, auto_batch_size(job.n_documents)))
        n_batches = math.ceil(job.n_documents / batch_size)
        n_epochs = n_epochs_for(n_batches) if strategy_class(self) else 1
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

    @one_blas_thread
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
        codebook = self._learned_.codebook
        topics = TopicSettings(n_topics, strategy, betas, plan.seeds.start, codebook)
        return ContrastNet(
            module, criterion=HalvesObjective(topics), optimizer=WordAdagrad, **settings
        )

    def _rebuild_net(self, state: dict[str, Any]) -> None:
        """Replace the net by one with these weights and moments, and its history."""
        history = self.net_.history
        module = self._build_module(self._schema_, self._plan_)
        self.net_: Any = self._build_net(module.eval(), self._plan_).initialize()
        self.net_.set_state(state)
        self.net_.history = copy.deepcopy(history)

    @one_blas_thread
    def _set_topics(self, corpus: Corpus, target: Corpus) -> None:
        if not len(target):
            return
        corpus, earlier = corpus.without_empty_rows(), getattr(self, "_usage_", None)
        self.loss_curve_ = self.net_.history[:, "train_loss"]
        self.n_iter_ = len(self.loss_curve_)
        are_new = self._find_topics(target, earlier)
        usage, steering = self._sum_up(corpus, None if are_new else earlier)
        if (earlier is None or earlier.is_noise) and self._is_noise(corpus):
            usage = replace(usage, noise=float(len(corpus)))
        if earlier is not None:
            # New topics inherit a faint claim on words that only earlier chunks hold.
            usage = usage.plus(earlier, 0.3) if are_new else usage.after(earlier)
        self._show(usage, steering)

    def _find_topics(self, target: Corpus, earlier: Usage | None) -> bool:
        """Find the topics or let them follow a chunk. Return whether they are new."""
        space, plan, finder = self.net_.module_, self._plan_, self.net_.finder(target)
        if earlier is None:
            finder.find()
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

    def _sum_up(
        self, corpus: Corpus, earlier: Usage | None
    ) -> tuple[Usage, Steering | None]:
        """Count each topic's words. ``earlier`` has the same topics' earlier counts."""
        space = self.net_.module_
        vectors, log_sizes = to_numpy(space.topics), to_numpy(space.log_sizes)
        steering = self._steer(corpus, earlier) if self._learned_.codebook else None

        def usage_of(chunk: Corpus) -> Usage:
            documents = self._placed(chunk, torch.float32)
            members = memberships(log_odds(documents, vectors, log_sizes, steering))
            return Usage.of(documents.counts, members, documents.cosines(vectors))

        return reduce(Usage.plus, map(usage_of, corpus.chunks(_SUMMED))), steering

    def _steer(self, corpus: Corpus, earlier: Usage | None) -> Steering:
        """Learn from a sample what the seeds and the words say about the topics."""
        space, codebook = self.net_.module_, self._learned_.codebook
        sample = self._placed(_thinned(corpus, _SUMMED), torch.float32)
        logits = to_numpy(space.logits(sample.places))
        few = _thinned(sample.weighted, _CHUNK)
        _, densities = seed_densities(space, codebook, few)
        if earlier is not None and self._steering_ is not None:
            return self._steering_.learn(sample, logits, densities, earlier.documents)
        start = Steering.start(len(codebook.names), len(space.topics), corpus.n_words)
        return start.learn(sample, logits, densities, None)

    def _show(
        self, usage: Usage, steering: Steering | None, splits: Sequence[Split] = ()
    ) -> None:
        """Keep what gives documents their shares, and set the fitted attributes."""
        space, sizes = self.net_.module_, {"n_components": len(usage.documents)}
        self._keep(self._schema_, replace(self._plan_, sizes=sizes))
        self._usage_, self._steering_, self._splits_ = usage, steering, list(splits)
        self.topic_word_distribution_ = usage.distribution()
        by_lift = self.word_ranking_ == "lift"
        self.components_ = usage.word_weights() if by_lift else usage.distribution()
        self.word_vectors_ = space.word_places().cpu().numpy()
        self.topic_vectors_ = space.topics.cpu().numpy().copy()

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
        n_topics = len(self.components_)
        mixtures = self._shares(corpus, calibrated=self.calibrate_mixtures)
        if self.calibrate_mixtures and self._usage_.is_noise:
            mixtures = 0.05 * mixtures + 0.95 / n_topics
        mixtures[corpus.is_blank] = 1 / n_topics
        return mixtures

    def _shares(
        self, corpus: Corpus, *, calibrated: bool = True
    ) -> NDArray[np.float64]:
        """Return the topics' shares of the words, or else the features."""
        grouping, mixtures = (
            self._grouping(),
            np.empty((len(corpus), self.n_components_)),
        )
        for start in range(0, len(corpus), _CHUNK):
            with cpu_by_default():
                documents = self._placed(corpus[start : start + _CHUNK])
                mixtures[start : start + _CHUNK] = (
                    shares_after(self._splits_, grouping, documents)
                    if calibrated
                    else features(grouping.log_odds(documents))
                )
        return mixtures

    def _grouping(self) -> Grouping:
        space = self.net_.module_
        return Grouping(
            vectors=to_numpy(space.topics),
            log_sizes=to_numpy(space.log_sizes),
            documents=self._usage_.documents,
            distribution=self.topic_word_distribution_,
            steering=self._steering_,
        )

    def _counts(self, corpus: Corpus) -> sparse.csr_array:
        """Return counts, or scale a row of tf-idf to sum to its number of words."""
        matrix = corpus.matrix
        if self._plan_.weighting.takes_counts:
            return matrix
        lengths = np.diff(matrix.indptr)
        counts = normalize(matrix, norm="l1")
        counts.data *= np.repeat(lengths, lengths)
        return counts

    def _placed(self, corpus: Corpus, dtype: torch.dtype = torch.float64) -> Placed:
        # The values are weighted already, and copying the idf would slow one row down.
        weighted = replace(self._plan_.weighting.weigh(corpus), idf=None)
        places = self.net_.module_.embed(Batch.of(weighted, self.device_, dtype))
        hints = self._learned_.codebook and self._learned_.codebook.hints(weighted)
        return Placed(self._counts(corpus), weighted, places, hints)

    def _topic_sizes(self) -> NDArray[np.float64]:
        return self._usage_.documents

    def _topic_names(self) -> dict[int, str]:
        """Return the names of the seeded topics and of their parts, for tables."""
        themes = self._steering_.themes.tolist() if self._steering_ else []
        seeded = {topic: theme for topic, theme in enumerate(themes) if theme != FREE}
        return {t: self._learned_.codebook.names[theme] for t, theme in seeded.items()}


def _thinned(corpus: Corpus, n_most: int) -> Corpus:
    """Return at most so many documents, from all over the corpus."""
    return corpus[np.sort(np.random.default_rng(0).permutation(len(corpus))[:n_most])]
