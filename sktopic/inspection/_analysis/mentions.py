"""Find the stretches of each document that are about a topic."""

from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize

from sktopic._data.cut import Cut
from sktopic._data.listing import SHORT_TEXT
from sktopic._data.reading import Verdict
from sktopic._text.cutting import count_words
from sktopic._text.tokens import Tokens
from sktopic._topics.shares import word_shares
from sktopic.inspection._analysis.reading import can_read_pieces
from sktopic.inspection._analysis.topics import UNASSIGNED, Floats
from sktopic.inspection._naming.grammar import NEGATION
from sktopic.metrics._reference import read_reference

if TYPE_CHECKING:
    from sktopic.inspection._analysis.analysis import Analysis

# The share of a clause that makes a further topic a mention. It is low where answers
# list subjects, and high where texts mostly keep to one.
_SURE_IN_LISTS, _SURE_ALONE, _SURE_BY_WORDS = 0.25, 0.7, 0.5
#: In prose a clause proves little, so its topic must have this share of the text.
_LEAST_SHARE = 0.15


class Mentions(NamedTuple):
    """An entry for each stretch, in the order of the documents and of their text."""

    #: The position of its document.
    rows: NDArray[np.intp]
    #: Where it lies in that one's ``Analysis.written``.
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    #: Its topic, as a column of ``Analysis.shares``.
    columns: NDArray[np.intp]

    @classmethod
    def of_whole_texts(cls, analysis: "Analysis") -> Self:
        """Give each assigned document its top topic alone."""
        rows = np.flatnonzero(analysis.top != UNASSIGNED)
        ends = np.array(list(map(len, analysis.written or [""] * len(analysis))))
        return cls(rows, 0 * rows, ends[rows], analysis.top[rows])

    @classmethod
    def of_clauses(cls, analysis: "Analysis", cut: Cut) -> Self:
        """Give clauses their topics, and join neighbours that have the same."""
        shares, least = _shares_of_clauses(analysis, cut)
        owners, main = cut.owners, analysis.top[cut.owners]
        merged = analysis.topics.add_up(shares)
        columns = analysis.topics.columns[merged.argmax(axis=1)]
        is_clear = merged.max(axis=1) >= least
        is_main = (columns == main) & np.isfinite(least)
        columns[~((is_clear | is_main) & analysis.is_counted[owners])] = UNASSIGNED

        # A document mentions its top topic, if only where that comes closest.
        lacks_main = ~np.isin(owners, owners[columns == main]) & (main != UNASSIGNED)
        rows = np.flatnonzero(lacks_main)
        own = merged[:, analysis.topics.is_visible][rows, main[rows]]
        rows = rows[np.lexsort((-own, owners[rows]))]
        closest = rows[np.unique(owners[rows], return_index=True)[1]]
        columns[closest] = main[closest]

        is_first = np.append(True, np.diff(owners) | np.diff(columns)).astype(bool)
        is_last, is_kept = np.append(is_first[1:], True), columns != UNASSIGNED
        firsts, lasts = is_first & is_kept, is_last & is_kept
        starts, ends = cut.table[["start", "end"]].to_numpy().T
        return cls(owners[firsts], starts[firsts], ends[lasts], columns[firsts])


def _shares_of_clauses(analysis: "Analysis", cut: Cut) -> tuple[Floats, Floats]:
    """Return the shares of the model's own topics, and how much makes a mention."""
    if (clauses := analysis.clauses) is not None:
        return clauses.mixtures, np.where(_are_read(clauses), _SURE_IN_LISTS, np.inf)

    owners, step = cut.owners, analysis.topics.step
    shares, least = analysis.mixtures[owners], np.full(len(owners), np.inf)
    is_one_of_several = np.bincount(owners)[owners] > 1
    rows = np.flatnonzero(is_one_of_several & analysis.is_counted[owners])
    if not len(rows):
        return shares, least
    words = read_reference(step, [cut.X[row] for row in rows], "X")
    counts = sparse.csr_array(words.to_matrix() if isinstance(words, Tokens) else words)
    has_words = np.diff(counts.indptr) > 0
    rows, counts = rows[has_words], counts[has_words].astype(np.float64)

    model = step.model
    topics = getattr(model, "topic_word_distribution_", model.components_)
    by_words = word_shares(counts, normalize(topics, norm="l1"), shares[rows])
    lengths = np.array(list(map(count_words, analysis.written or ())))
    is_short = lengths[owners[rows]] <= SHORT_TEXT
    is_minor = (shares[rows, by_words.argmax(axis=1)] < _LEAST_SHARE) & ~is_short
    shares[rows], least[rows] = by_words, np.where(is_minor, 2, _SURE_BY_WORDS)

    # A fine theme takes nearly all of a short text, so its clauses are read anew.
    if analysis.topics.are_fine and can_read_pieces(step) and is_short.any():
        rows = rows[is_short]
        shares[rows] = model._reading([cut.X[row] for row in rows]).mixtures
        least[rows] = _SURE_ALONE
    return shares, least


def _are_read(clauses: "Analysis") -> NDArray[np.bool_]:
    """Mark the clauses whose shares can be believed, if their document's can."""
    if clauses.embeddings is None or (wording := clauses.wording) is None:
        return clauses.is_counted
    # An encoder knows rare words too, but takes "not cool" for "cool".
    is_plain = wording.count(wording.classes == NEGATION) == 0
    if clauses.verdicts is not None:
        is_plain &= clauses.verdicts.max(axis=1) != Verdict.LACKS
    is_empty = clauses.is_stock | clauses.is_blank | clauses.is_stray
    return clauses.is_counted | (is_plain & ~is_empty)
