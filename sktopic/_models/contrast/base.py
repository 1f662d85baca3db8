"""How ContrastTM takes part in a fit, and gives documents their shares."""

import copy
import math
from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from itertools import pairwise
from numbers import Real
from typing import Any, ClassVar

import numpy as np
import torch
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from sktopic._data.corpus import Corpus
from sktopic._data.readers.words import Readers
from sktopic._data.reading import Reading
from sktopic._data.schema import Schema
from sktopic._data.weighting import Weighting
from sktopic._models.checks import Needs
from sktopic._models.contrast import docs
from sktopic._models.contrast.clusters import Floats, Labels
from sktopic._models.contrast.codebook import SeedReader, check_seed_topics
from sktopic._models.contrast.coding.examples import Pieces
from sktopic._models.contrast.finding import centre_space, find_topics
from sktopic._models.contrast.level import TopicSettings, asks_for_fine
from sktopic._models.contrast.net import (
    ContrastNet,
    HalvesObjective,
    WordAdagrad,
    n_epochs_for,
)
from sktopic._models.contrast.placing import Placer
from sktopic._models.contrast.space import Space, features
from sktopic._models.contrast.spelling import SpellingReader, spell
from sktopic._models.contrast.stance import find_opposites
from sktopic._models.contrast.start import (
    start_at_random,
    start_from_embeddings,
    start_from_svd,
    update_start,
)
from sktopic._models.contrast.steering import FREE
from sktopic._models.contrast.stream import follow
from sktopic._models.contrast.topics import Topics
from sktopic._models.parameters import DecoderNegativesMixin
from sktopic._models.strategies import (
    build_strategy,
    check_masked_topics,
    strategy_class,
)
from sktopic._models.with_embeddings import EMBEDDING_MODEL, BaseEmbeddingModel
from sktopic._negative_sampling.halves import HalfNegatives
from sktopic._topics.noise import Verdict, judge
from sktopic._training.devices import cpu_by_default
from sktopic._training.plan import Job, Plan, auto_batch_size, resolve
from sktopic._utils.constraints import COUNT, Interval, StrOptions

#: How many documents are transformed at once.
_CHUNK = 2**12
#: What is left of earlier chunks' words, once a stream has found its topics anew.
_FAINT = 0.3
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
    embedding_sample: Any = "auto"
    seed_topics: Mapping[str, Any] | None = None
    vector_size: int = 64
    temperature: float = 0.25
    calibrate_mixtures: bool = True

    _parameter_docs = docs.PARAMETERS
    _attribute_docs = docs.ATTRIBUTES
    _strategies: ClassVar[dict[str, Any]] = {"documents": HalfNegatives}
    _sorts_rows: ClassVar[bool] = True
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
        "embedding_sample": _WITH_MODEL,
        "memory": _WITH_MODEL,
        "embedding_prefix": _WITH_MODEL,
    }
    _constraints: ClassVar[dict[str, Any]] = {
        "n_components": [StrOptions({"auto", "broad"}), *COUNT],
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
        is_fine = asks_for_fine(self.n_components)
        readers = super()._readers().plus(seeds, SpellingReader(is_fine))
        return replace(readers, wants_clauses=is_fine)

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
        sizes = schema.n_words, int(self.vector_size), schema.embedding_size
        return Space(*sizes, schema.joins_languages)

    @one_blas_thread
    def _start(self, module: Any, corpus: Corpus, target: Corpus, plan: Plan) -> None:
        if plan.init == "random":
            start_at_random(module, plan.generator())
        else:
            start_from_svd(module, target.matrix, plan.seeds.start)
        if self._schema_.joins_languages:
            start_from_embeddings(module, target, plan.seeds.start)

    def _build_net(self, module: Any, plan: Plan) -> ContrastNet:
        settings = self._net_settings(plan)
        betas = settings.pop("optimizer__betas")
        del settings["optimizer__fused"]
        strategy: Any = build_strategy(self)
        topics = TopicSettings(
            self.n_components,
            strategy,
            betas,
            plan.seeds.start,
            find_opposites(self._schema_),
        )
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
        self.net_.centres = self._topics_.centres

    @one_blas_thread
    def _set_topics(self, corpus: Corpus, target: Corpus) -> None:
        if not len(target):
            return
        self.loss_curve_ = self.net_.history[:, "train_loss"]
        self.n_iter_ = len(self.loss_curve_)
        if hasattr(self, "_topics_"):
            self._show(self._followed(corpus, target))
            return
        centre_space(self.net_.placer(), target, self._plan_.seeds.start)
        self._find_topics(corpus)

    def _find_topics(self, corpus: Corpus) -> None:
        topics = find_topics(self.net_.placer(), corpus, self.net_.criterion_.settings)
        self._show(topics.as_noise() if self._is_noise(corpus) else topics)

    def _followed(self, chunk: Corpus, target: Corpus) -> Topics:
        """Return the topics after a later chunk of a stream."""
        if self._topics_.corrected:
            raise ValueError(
                "partial_fit would undo the corrections that this model has learned. "
                "Call extend to add new themes, or fit to start again."
            )
        earlier, settings = self._topics_.usage, self.net_.criterion_.settings
        if settings.strategy is not None:
            # With "auto", the checks of the parameters did not know the number.
            check_masked_topics(self.n_masked_topics, len(self._topics_))
            if self._plan_.init == "svd" and not self._schema_.joins_languages:
                update_start(self.net_.module_, target.matrix)
        n_calls = self.n_iter_ if self._plan_.stream else None
        topics, are_new = follow(
            self._placer(), self._topics_, chunk, settings, n_calls
        )
        if earlier.is_noise and self._is_noise(chunk):
            topics = topics.as_noise()
        # New topics inherit a faint claim on words that only earlier chunks hold.
        usage = topics.usage
        usage = usage.plus(earlier, _FAINT) if are_new else usage.after(earlier)
        return replace(topics, usage=usage)

    def _show(self, topics: Topics) -> None:
        """Keep the topics, and set the fitted attributes."""
        sizes, centres = {"n_components": len(topics)}, topics.centres
        self._keep(self._schema_, replace(self._plan_, sizes=sizes))
        self._topics_: Topics = topics
        distribution = self.topic_word_distribution_ = topics.grouping.distribution
        by_lift = self.word_ranking_ == "lift"
        self.components_ = topics.usage.word_weights() if by_lift else distribution
        self.word_vectors_ = self._word_vectors()
        self.topic_vectors_ = centres.vectors.astype(np.float32)
        self.parents_, self.stability_ = centres.parents, centres.stability
        self.net_.centres = centres

    def _word_vectors(self) -> NDArray[np.float32]:
        places = self.net_.module_.word_places().numpy(force=True)
        if (lens := self._topics_.centres.lens) is None:
            return places
        schema = self._schema_
        spellings = spell(schema.words(), schema.vectorizer) if lens.basis else None
        return lens(places, spellings).astype(np.float32)

    def _is_noise(self, corpus: Corpus) -> bool:
        """Tell whether the topics are arbitrary. Warn if they are, or may be."""
        has_encoder = bool(self.embedding_size_)
        matrix = (corpus if has_encoder else corpus.without_empty_rows()).matrix
        verdict = judge(matrix, self._plan_.seeds.start, has_encoder=has_encoder)
        verdict.tell()
        # Embeddings can hold more than the words do, so their shares stay as they are.
        return verdict is Verdict.NOISE and not has_encoder

    def _infer(self, corpus: Corpus) -> NDArray[np.float64]:
        topics, placer = self._topics_, self._placer()
        mixtures = np.empty((len(corpus), len(topics)))
        for start in range(0, len(corpus), _CHUNK):
            with cpu_by_default():
                documents = placer(corpus[start : start + _CHUNK], torch.float64)
            own = mixtures[start : start + _CHUNK]
            if not self.calibrate_mixtures:
                own[:] = features(topics.grouping.log_odds(documents))
            elif topics.usage.is_noise:
                own[:] = 0.05 * topics.shares(documents) + 0.95 / len(topics)
            else:
                own[:] = topics.shares(documents)
            has_words = documents.weighted.has_words
            own[~(has_words | documents.places.any(axis=1))] = 1 / len(topics)
        return mixtures

    def _judged(self, reading: Reading, corpus: Corpus) -> Reading:
        if not self._has_verdicts:
            return reading
        with cpu_by_default():
            placed = map(self._placer(), corpus.chunks(_CHUNK))
            parts: Any = [self._topics_.judge(documents)[1] for documents in placed]
        return reading.with_verdicts(np.vstack(parts))

    @property
    def _has_verdicts(self) -> bool:
        return self._topics_.corrected is not None

    def _to_code(self, corpus: Corpus) -> tuple[Floats, Floats, Floats]:
        """Return the documents' vectors, those of coded ones, and each one's need."""
        vectors = np.vstack([p.wholes() for p in self._pieces(corpus, corpus.owners)])
        return vectors, vectors[:0], np.ones(len(vectors))

    def _pieces(
        self, corpus: Corpus, owners: Labels, dtype: torch.dtype = torch.float32
    ) -> Iterator[Pieces]:
        """Yield the vectors by which codes pass between texts, a chunk at a time."""
        firsts = np.searchsorted(owners, range(0, owners[-1] + 1, _CHUNK))
        for start, end in pairwise([*firsts, len(owners)]):
            with cpu_by_default():
                points = self._placer().points(corpus[start:end], dtype)
            yield Pieces(points, owners[start:end] - owners[start])

    def _placer(self) -> Placer:
        space, codebook = self.net_.module_, self._learned_.codebook
        return Placer(
            space, self._plan_.weighting, codebook, self._topics_.centres.lens
        )

    @property
    def _is_fine(self) -> bool:
        """Whether the topics are fine themes."""
        return self._topics_.centres.lens is not None

    def _topic_sizes(self) -> NDArray[np.float64]:
        return self._topics_.usage.documents

    def _topic_names(self) -> dict[int, str]:
        """Return the names of the seeded topics and of their parts, for tables."""
        steering = self._topics_.steering
        themes = steering.themes.tolist() if steering else []
        seeded = {topic: theme for topic, theme in enumerate(themes) if theme != FREE}
        return {t: self._learned_.codebook.names[theme] for t, theme in seeded.items()}
