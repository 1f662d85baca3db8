"""Choose the documents that stand for each topic."""

from collections import Counter, defaultdict, deque
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from sktopic._text.tokens import Tokens
from sktopic.inspection._analysis.analysis import Analysis

_ENOUGH_WORDS = 20
# Copies have over 80% of their words in common. Or one is cut from the other, or quotes
# it: the two then share 40% of the shorter one's runs of three words, and several.
_SAME_WORDS, _SAME_RUNS, _LEAST_RUNS = 0.8, 0.4, 5
#: With how many of the chosen documents a further one is compared.
_N_SUSPECTS = 5


def representatives(
    analysis: Analysis, n: int, kind: str = "best", min_words: int | str = "auto"
) -> list[NDArray[np.intp]]:
    """Return, for each topic, the positions of its best or its typical documents."""
    least = 0 if isinstance(min_words, str) else min_words
    chosen = []
    for column in range(len(analysis.topics)):
        rows = np.flatnonzero(analysis.top == column)
        shares, n_words = analysis.shares[rows, column], analysis.n_words[rows]
        if kind == "typical" and len(rows):
            usual, distance = n_words, np.abs(shares - np.median(shares))
        else:
            usual, distance = analysis.n_words[analysis.is_filled], -shares
        is_auto = isinstance(min_words, str)
        enough = min(int(np.median(usual)), _ENOUGH_WORDS) if is_auto else least
        order = np.lexsort((distance, np.maximum(enough - n_words, 0)))
        chosen.append(
            _first_different(analysis, rows[order][n_words[order] >= least], n)
        )
    return chosen


class _Text(NamedTuple):
    words: set[int]
    runs: set[tuple[int, ...]]

    @classmethod
    def of(cls, analysis: Analysis, row: int) -> Self:
        matrix, tokens = analysis.matrix, analysis.encoded
        words = matrix.indices[slice(*matrix.indptr[row : row + 2])].tolist()
        if not isinstance(tokens, Tokens):
            return cls(set(words), set())
        ids = tokens.ids[slice(*tokens.offsets[row : row + 2])].tolist()
        return cls(set(words), set(zip(ids, ids[1:], ids[2:], strict=False)))

    def repeats(self, other: Self) -> bool:
        n_runs = len(self.runs & other.runs)
        shorter = min(len(self.runs), len(other.runs))
        if n_runs >= max(_SAME_RUNS * shorter, _LEAST_RUNS):
            return True
        shared, either = self.words & other.words, self.words | other.words
        return len(shared) > _SAME_WORDS * len(either)


def _first_different(
    analysis: Analysis, rows: NDArray[np.intp], n: int
) -> NDArray[np.intp]:
    """Return the first rows, skipping near copies of an earlier one."""
    chosen: dict[int, _Text] = {}
    # The last few chosen holders of each word and run. The limit keeps time linear.
    holders: dict[Any, deque[int]] = defaultdict(lambda: deque(maxlen=_N_SUSPECTS))
    _, firsts = np.unique(analysis.copies[rows], return_index=True)
    for row in rows[np.sort(firsts)].tolist():
        text = _Text.of(analysis, row)
        keys = [*text.words, *text.runs, frozenset(text.words)]
        votes = Counter(other for key in keys for other in holders.get(key, ()))
        suspects = [other for other, _ in votes.most_common(_N_SUSPECTS)]
        suspects += holders.get(keys[-1], ())
        if not any(text.repeats(chosen[other]) for other in suspects):
            chosen[row] = text
            for key in keys:
                holders[key].append(row)
        if len(chosen) == n:
            break
    return np.array(list(chosen), dtype=np.intp)
