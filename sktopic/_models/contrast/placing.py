"""Turn documents into the forms that their topics depend on."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from scipy import sparse
from sklearn.preprocessing import normalize

from sktopic._data.corpus import Corpus
from sktopic._data.weighting import Weighting
from sktopic._models.contrast.clusters import Floats
from sktopic._models.contrast.lens import Lens
from sktopic._models.contrast.space import Space
from sktopic._nn.batch import Batch


class Placed(NamedTuple):
    """Documents, with their vectors."""

    counts: sparse.csr_array
    weighted: Corpus
    places: Floats
    #: How much each speaks of each seeded theme, if there are any.
    hints: Any
    lens: Lens | None

    @property
    def points(self) -> Floats:
        """The unit vectors by which codes pass from one text to another."""
        return self.lens.for_codes(self.places) if self.lens else self.places

    def with_words(self, n_words: int) -> Self:
        """Return the documents without the words that a model has gained since."""
        if n_words == self.counts.shape[1]:
            return self
        weighted = replace(self.weighted, matrix=self.weighted.matrix[:, :n_words])
        return self._replace(counts=self.counts[:, :n_words], weighted=weighted)

    def cosines(self, vectors: Floats) -> Floats:
        """Return the cosines between the documents and these unit vectors."""
        return (self.places @ vectors.astype(self.places.dtype).T).astype(np.float64)


@dataclass(frozen=True, eq=False)
class Placer:
    """A trained space, and how documents get into it."""

    space: Space
    weighting: Weighting
    codebook: Any
    #: For fine topics.
    lens: Lens | None = None

    def __call__(self, corpus: Corpus, dtype: torch.dtype = torch.float32) -> Placed:
        """Weigh and place documents as they were read."""
        weighted = self.weighting.weigh(corpus)
        hints = self.codebook and self.codebook.hints(weighted)
        places = self.places(weighted, dtype)
        return Placed(self.counts(corpus), weighted, places, hints, self.lens)

    def points(self, corpus: Corpus, dtype: torch.dtype = torch.float32) -> Floats:
        """Return ``Placed.points`` of any number of documents as they were read."""
        return np.vstack([self(chunk, dtype).points for chunk in corpus.chunks(2**12)])

    def places(self, weighted: Corpus, dtype: torch.dtype = torch.float32) -> Floats:
        """Return the unit vectors of weighted documents."""
        places = self.space.embed(self.batch(weighted, dtype)).numpy(force=True)
        return self.lens(places, weighted.side.get("spelling")) if self.lens else places

    def batch(self, weighted: Corpus, dtype: torch.dtype = torch.float32) -> Batch:
        """Return what the space reads of weighted documents, on its device."""
        # The values are weighted already, and copying the idf would slow one row down.
        own = replace(weighted.without_side("spelling"), idf=None)
        return Batch.of(own, self.space.mean.device, dtype)

    def counts(self, corpus: Corpus) -> sparse.csr_array:
        """Return counts, or scale a row of tf-idf to sum to its number of words."""
        if self.weighting.takes_counts:
            return corpus.matrix
        lengths = np.diff(corpus.matrix.indptr)
        counts = normalize(corpus.matrix, norm="l1")
        counts.data *= np.repeat(lengths, lengths)
        return counts
