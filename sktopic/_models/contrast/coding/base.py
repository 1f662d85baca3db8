"""How ContrastTMClassifier learns its codes, and makes topics of them."""

from collections.abc import Sized
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Real
from typing import Any, ClassVar

import numpy as np
import torch
from sklearn.base import ClassifierMixin
from sklearn.preprocessing import normalize
from sklearn.utils import Tags

from sktopic._data.codes import Codes, other_of
from sktopic._data.corpus import Corpus
from sktopic._data.readers.base import Given
from sktopic._data.readers.words import Readers
from sktopic._data.reading import Reading, Verdict
from sktopic._models.checks import Needs
from sktopic._models.contrast import fine
from sktopic._models.contrast.base import BaseContrastModel, one_blas_thread
from sktopic._models.contrast.clusters import Floats
from sktopic._models.contrast.coding.coder import Coder, Decision
from sktopic._models.contrast.coding.examples import Examples, Flags, Pieces
from sktopic._models.contrast.finding import count_members, draw
from sktopic._models.contrast.level import log_shares
from sktopic._models.contrast.placing import Placer
from sktopic._models.contrast.topics import Centres, Topics
from sktopic._models.fitting import fit_from_start
from sktopic._utils.constraints import COUNT, Interval, StrOptions

#: So many different texts place the codes' centres, and are coded at once.
_SAMPLE, _CHUNK = 6000, 2**12
#: Even a text that the model is sure of may show it a new code.
_LEAST_DOUBT = 0.15
_WITH_TOPICS = Needs('an n_components other than "codes"', lambda m: not m._by_code)


@dataclass(eq=False, repr=False)
class BaseCodingModel(ClassifierMixin, BaseContrastModel):
    """The parameters and hooks of ``ContrastTMClassifier``."""

    n_components: Any = "codes"
    _: KW_ONLY
    min_similarity: float = 0.6

    _distributable: ClassVar[bool] = False
    _adjustable: ClassVar[set[str]] = {"min_similarity"}
    _needs: ClassVar[dict[str, Needs]] = {
        "seed_topics": _WITH_TOPICS,
        "calibrate_mixtures": _WITH_TOPICS,
    }
    _constraints: ClassVar[dict[str, Any]] = {
        "n_components": [StrOptions({"codes", "auto", "broad"}), *COUNT],
        "min_similarity": [Interval(Real, 0, 1, closed="both")],
    }

    @property
    def _by_code(self) -> bool:
        """Whether the topics are the codes."""
        return getattr(self, "_params_", vars(self))["n_components"] == "codes"

    def _readers(self) -> Readers:
        # One code belongs to a text as a whole, and several to its clauses.
        readers = super()._readers()
        by_clause = readers.wants_clauses and getattr(self, "_has_several_", False)
        return replace(readers, wants_clauses=by_clause, knows_of_lists=True)

    def _fit(self, given: Given) -> Corpus:
        """Train an unfitted draft, and return the documents as they were read."""
        codes = Codes.read(given.y, type(self).__name__)
        if isinstance(given.X, Sized) and not hasattr(given.X, "nnz"):
            codes.check_length(len(given.X))
        self.classes_ = codes.classes(given.classes)
        self._has_several_, self._has_lists_ = codes.has_several, False
        corpus = fit_from_start(self, given)
        del self._has_several_
        self._learn(corpus, codes)
        return corpus

    def _find_topics(self, corpus: Corpus) -> None:
        if not self._by_code:
            super()._find_topics(corpus)

    def _first_placer(self, corpus: Corpus) -> Placer:
        """Train the lens, which finding fine topics would have done."""
        placer, settings = self.net_.placer(), self.net_.criterion_.settings
        texts = placer.weighting.weigh(corpus).without_blank_rows()
        sample = draw(texts, fine.MAX_SAMPLE, settings.seed)
        return replace(placer, lens=fine.train_lens(placer, sample, settings))

    @one_blas_thread
    def _learn(self, corpus: Corpus, codes: Codes) -> None:
        """Add the codes of these documents to what the model knows."""
        owners, arranged = corpus.owners, corpus.sorted_by_content()
        has_topics = hasattr(self, "_topics_")
        placer = self._placer() if has_topics else self._first_placer(arranged)
        codes.check_length(owners[-1] + 1)
        coded = np.isin(owners, codes.rows)
        sample = draw(arranged.distinct(), _SAMPLE, 0)
        others, earlier = placer.points(sample), getattr(self, "_coder_", None)
        points = placer.points(corpus[coded]) if coded.any() else others[:0]
        pieces = Pieces(points, np.unique(owners[coded], return_inverse=True)[1])
        examples = Examples(pieces, codes.marks(self.classes_))
        if not (earlier or points.any()):
            raise ValueError("No coded document has a word. Code some that do.")
        self._coder_ = Coder.learn(examples, others[others.any(axis=1)], earlier)
        self._has_lists_ |= codes.has_lists
        if self._by_code:
            self._show(self._topics_of_codes(placer, corpus))

    def _topics_of_codes(self, placer: Placer, corpus: Corpus) -> Topics:
        """Count the words of each code's texts, coded or not."""
        members = []
        for chunk in corpus.chunks(_CHUNK):
            decision = self._coder_(Pieces.whole(placer.points(chunk)))
            members.append(self._marks(decision) * decision.probabilities)
        # Every code gets a trace of all words, so that one without texts has some.
        weights = np.vstack(members)[:, self._is_topic] + 1e-9
        vectors, usage = count_members(placer, corpus, weights)
        if earlier := getattr(self, "_topics_", None):
            old = earlier.usage.documents[:, None] * earlier.centres.vectors
            vectors = normalize(usage.documents[:, None] * vectors + old)
            usage = usage.after(earlier.usage)
        centres = Centres.of(vectors, log_shares(usage.documents), placer.lens)
        return Topics(centres, usage)

    def _decide(self, corpus: Corpus, *, by_piece: bool = False) -> Decision:
        """Decide on the documents, or on each row that they were read in."""
        owners = np.arange(len(corpus)) if by_piece else corpus.owners
        parts = map(self._coder_, self._pieces(corpus, owners, torch.float64))
        return Decision(*map(np.concatenate, zip(*parts, strict=True)))

    def _marks(self, decision: Decision) -> Flags:
        """Return the codes that each document gets. One without any is "Other"."""
        top = decision.probabilities.argmax(axis=1)
        is_other = ~self._is_topic[top] | decision.are_strange(self.min_similarity)
        return decision.marks & self._is_topic & ~is_other[:, None]

    @property
    def _is_topic(self) -> Flags:
        """Which classes are codes, and not "Other"."""
        return self.classes_ != other_of(self.classes_)

    def _infer(self, corpus: Corpus) -> Floats:
        if not self._by_code:
            return super()._infer(corpus)
        decision = self._decide(corpus, by_piece=True)
        shares = decision.probabilities[:, self._is_topic]
        shares[decision.near == 0] = 1
        return normalize(shares + 1e-300, norm="l1")

    def _judged(self, reading: Reading, corpus: Corpus) -> Reading:
        if not self._by_code:
            return reading
        decision = self._decide(corpus)
        has = np.where(decision.is_known, Verdict.CODED, Verdict.HAS)[:, None]
        verdicts = np.where(self._marks(decision), has, Verdict.LACKS)
        return replace(reading, verdicts=verdicts[:, self._is_topic].astype(np.int8))

    @property
    def _has_verdicts(self) -> bool:
        return self._by_code

    def _to_code(self, corpus: Corpus) -> tuple[Floats, Floats, Floats]:
        vectors, coded = super()._to_code(corpus)[0], self._coder_.examples.pieces
        doubts = 1 - self._decide(corpus).probabilities.max(axis=1)
        return vectors, coded.wholes(), doubts + _LEAST_DOUBT

    def _topic_names(self) -> dict[int, str]:
        if not self._by_code:
            return super()._topic_names()
        codes = self.classes_[self._is_topic]
        # Blank cells turn a column of whole numbers into floats.
        codes = codes.astype(int) if codes.dtype.kind == "f" else codes
        return dict(enumerate(map(str, codes)))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        # As for MultinomialNB: scikit-learn's yardstick is two Gaussian features.
        tags.classifier_tags.poor_score = True
        return tags
