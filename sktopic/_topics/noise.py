"""Tell documents with themes from words thrown together at random.

Any clustering finds groups in noise, and the groups then explain their own words well.
So this asks no model, but whether pairs of words recur more than they do by chance.
"""

from enum import Enum

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sktopic._utils.advice import Advice
from sktopic._utils.doubts import doubt

#: Fewer different texts are too few to test, and to find topics in.
FEWEST_TEXTS = 30
# More add only time.
_MAX_DOCUMENTS, _MAX_WORDS = 1_500, 50_000
#: So many documents are shuffled in all, in a number of rounds within these bounds.
_SHUFFLED, _ROUNDS = 6_000, (6, 60)
_SWAPS = 4
# Themes lead chance by so many standard deviations, and by this factor. Random texts
# of very unequal lengths reach 1.03.
_DEVIATIONS, _LEAST_LEAD = 3.0, 1.05
#: Words are noise only if a lead as high as this would have shown.
_CLEAR_LEAD = 1.4
#: Texts of fewer words can be equal by chance. From the second number on, those that
#: share this much of their words are copies too.
_COPIED, _NEARLY_COPIED, _NEARLY_ALL = 3, 6, 0.75
#: Documents are long if they use each of their words so often, on average.
_LONG_COUNT = 1.5
#: An answer is a theme by itself if it comes so often, and is this share of all.
_REPEATS, _REPEATED_SHARE = 4, 0.01


class Verdict(Enum):
    """What the words of some documents show."""

    #: They have themes, or nothing speaks against that.
    SOUND = ""
    UNSURE = (
        "The documents have too few words in common to tell themes from chance, so the "
        "topics may be mostly chance."
    )
    NOISE = (
        "The documents are no more alike than they would be with their words shuffled, "
        "so the topics are arbitrary."
    )

    def tell(self) -> None:
        """Warn, unless the documents are sound."""
        if self is not Verdict.SOUND:
            advice = Advice(
                self.value,
                python="Check the text and its vectorizer, or pass more or longer "
                "documents.",
                command="Check --text and --language, or pass more or longer texts.",
            )
            doubt(advice, stacklevel=3)


def judge(
    matrix: sparse.csr_array,
    seed: int,
    *,
    has_encoder: bool = False,
    least_lead: float = _LEAST_LEAD,
) -> Verdict:
    """Compare documents with the same ones once their words are shuffled."""
    if matrix.shape[0] < FEWEST_TEXTS:
        return Verdict.SOUND
    rng = np.random.default_rng(seed)
    sample = matrix[rng.permutation(matrix.shape[0])[:_MAX_DOCUMENTS]]
    if _counts_differ(sample):
        return Verdict.SOUND
    held = sample.sign()
    held = held[: max(np.searchsorted(held.indptr, _MAX_WORDS), 100)].astype(np.float32)
    is_copy, n_equal = _find_copies(held)
    is_repeated = n_equal >= max(_REPEATS, _REPEATED_SHARE * len(n_equal))
    if is_repeated.mean() > 0.5:
        return Verdict.SOUND
    held = held[~is_copy]
    held = held[:, held.sum(axis=0) > 1]
    has_pair = np.diff(held.indptr) > 1
    # An encoder can tell that "pay" is like "salary", which no count of pairs can.
    if has_encoder and has_pair.mean() < 1 / 3:
        return Verdict.SOUND
    if has_pair.sum() < 2:
        return Verdict.UNSURE
    found, *shuffled = _recurring_pairs(held[has_pair], rng)
    chance, deviation = np.mean(shuffled), np.std(shuffled, ddof=1)
    if found > max(chance + _DEVIATIONS * deviation, least_lead * chance):
        return Verdict.SOUND
    is_powerful = max(found, chance) + _DEVIATIONS * deviation < _CLEAR_LEAD * chance
    is_powerful &= has_pair.sum() >= FEWEST_TEXTS
    return Verdict.NOISE if is_powerful else Verdict.UNSURE


def _counts_differ(counts: sparse.csr_array) -> bool:
    """Tell whether long documents, which hold most words, differ in how often."""
    lengths, totals = counts.sum(axis=1), counts.sum(axis=0)
    if not counts.nnz or counts.data.mean() < _LONG_COUNT:
        return False
    cells = counts.tocoo()
    expected = lengths[cells.row] / totals.sum() * totals[cells.col]
    chi_square = (cells.data / expected) @ cells.data - totals.sum()
    n_cells = np.count_nonzero(lengths) * np.count_nonzero(totals)
    return bool(chi_square > _CLEAR_LEAD * n_cells)


def _find_copies(held: sparse.csr_array) -> tuple[NDArray[np.bool_], NDArray[np.intp]]:
    """Mark copies of earlier rows, which would pass for themes. Count equal rows."""
    pairs, lengths = (held @ held.T).tocoo(), np.diff(held.indptr)
    longer = np.maximum(lengths[pairs.row], lengths[pairs.col])
    is_equal = pairs.data == longer
    is_near = (pairs.data >= _NEARLY_ALL * longer) & (longer >= _NEARLY_COPIED)
    is_copy = (is_near | (is_equal & (longer >= _COPIED))) & (pairs.col < pairs.row)
    n_earlier, n_equal = (
        np.bincount(pairs.row[flags], minlength=len(lengths))
        for flags in (is_copy, is_equal)
    )
    return n_earlier > 0, n_equal


def _recurring_pairs(held: sparse.csr_array, rng: np.random.Generator) -> list[float]:
    """Weigh the pairs of words that two documents share, then after each shuffle."""
    rows, columns = (axis.astype(np.int64) for axis in held.nonzero())
    # Or a few stock phrases, which go with anything, would drown the themes.
    idf = np.maximum(held.sum(axis=0), 1).astype(np.float64) ** -0.75
    lengths = np.sqrt(np.diff(held.indptr))[rows]

    def weigh() -> float:
        squares = sparse.csr_array(
            (idf[columns] / lengths, (rows, columns)), held.shape
        )
        roots = squares.sqrt()
        products = roots @ roots.T
        between = np.square(products.data).sum() - np.square(products.diagonal()).sum()
        one_word = np.square(squares.sum(axis=0)).sum() - np.square(squares.data).sum()
        return round(float(between - one_word), 10)

    weights = [weigh()]
    for turn in range(1 + np.clip(_SHUFFLED // held.shape[0], *_ROUNDS)):
        for _ in range(_SWAPS):
            _swap(rows * held.shape[1], columns, rng)
        # The first turn leaves some words where they were.
        weights += [weigh()] if turn else []
    return weights


def _swap(
    starts: NDArray[np.int64], columns: NDArray[np.int64], rng: np.random.Generator
) -> None:
    """Swap words between documents, unless one would then hold a word twice."""
    pairs = rng.permutation(len(columns))[: len(columns) // 2 * 2].reshape(2, -1)
    cells = np.append(starts[pairs] + columns[pairs[::-1]], starts + columns)
    _, numbers, counts = np.unique(cells, return_inverse=True, return_counts=True)
    pairs = pairs[:, (counts[numbers[: pairs.size]] == 1).reshape(2, -1).all(axis=0)]
    columns[pairs] = columns[pairs[::-1]]
