"""Find the runs of words that can stand alone, and that several documents use."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from sktopic._text.word_breaks import without_spaces
from sktopic.inspection._naming.grammar import is_phrase, weigh_edges
from sktopic.inspection._naming.wording import Wording
from sktopic.inspection._naming.words import FEWEST_DOCUMENTS

_LONGEST = 5


class Phrasebook:
    """The phrases of some texts, by number, and where they are used.

    ``sources`` has a number for each document. Those of one number count as one.
    """

    def __init__(self, wording: Wording, sources: NDArray[np.intp]) -> None:
        self._wording, n_texts = wording, wording.text_of.max() + 1
        self._uses = uses = pd.concat(_find_uses(wording), ignore_index=True)
        uses["phrase"] = pd.factorize(uses["run"] * _LONGEST + uses["length"] - 1)[0]
        first = uses.drop_duplicates("phrase")
        self._lengths = first["length"].to_numpy()

        #: Which phrases each different text holds.
        self.held = _incidence(uses["text"], uses["phrase"], (n_texts, len(first)))
        entries = uses["weight"], (uses["text"], uses["phrase"])
        #: How clearly each stands alone there, from 0 to 1.
        self.whole = sparse.csr_array(entries, shape=self.held.shape).minimum(1)
        self.whole.eliminate_zeros()
        texts = _incidence(sources, wording.text_of, (sources.max() + 1, n_texts))
        #: Whether enough sources hold each for it to be shown.
        self.is_shown = (texts @ self.held).sign().sum(axis=0) >= FEWEST_DOCUMENTS

        rows, steps = np.nonzero(np.arange(_LONGEST) < self._lengths[:, None])
        columns = wording.columns[wording.ids[first["start"].to_numpy()[rows] + steps]]
        shape = len(first), wording.matrix.shape[1]
        #: The content words of each, as columns of ``wording.matrix``.
        self.words = _incidence(rows[columns >= 0], columns[columns >= 0], shape)

    def spell(self, phrase: int) -> tuple[str, dict[int, str]]:
        """Return a phrase's text, and its words by their columns."""
        wording, uses = self._wording, self._uses
        starts = uses["start"].to_numpy()[uses["phrase"].to_numpy() == phrase]
        words = wording.spell(starts, self._lengths[phrase])
        columns = wording.columns[wording.ids[starts[0] : starts[0] + len(words)]]
        text = without_spaces(" ".join(words)).replace("- ", "-").rstrip("-")
        bare = (word.rstrip("-") for word in words)
        return text, dict(zip(columns.tolist(), bare, strict=True))


def _find_uses(wording: Wording) -> Iterator[pd.DataFrame]:
    """Yield, length by length, where the well-formed runs of words stand."""
    ids, classes = wording.ids, wording.classes
    opens, closes = weigh_edges(classes, wording.is_joined, wording.is_tied)
    copies = np.bincount(wording.text_of)[wording.texts]
    starts, runs = np.arange(len(ids)), np.zeros(len(ids), dtype=np.intp)
    for length in range(1, _LONGEST + 1):
        ends = starts + length - 1
        runs = pd.factorize(runs * len(wording.words) + ids[ends])[0]
        # Only a run that recurs can grow into a longer one that does.
        recurs = np.bincount(runs, copies[starts])[runs] >= FEWEST_DOCUMENTS
        is_kept = recurs & ~wording.is_break[ends]
        starts, ends, runs = starts[is_kept], ends[is_kept], runs[is_kept]
        _, first, inverse = np.unique(runs, return_index=True, return_inverse=True)
        patterns = classes[starts[first, None] + np.arange(length)].view(f"U{length}")
        kinds, kind_of = np.unique(patterns.ravel(), return_inverse=True)
        is_formed = np.array(list(map(is_phrase, kinds)), dtype=bool)[kind_of][inverse]
        uses = {"start": starts, "length": length, "run": runs}
        uses |= {"text": wording.texts[starts], "weight": opens[starts] * closes[ends]}
        yield pd.DataFrame(uses)[is_formed]


def _incidence(rows: Any, columns: Any, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=shape).sign()
