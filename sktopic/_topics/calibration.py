"""Turn an encoder's mixtures into the topics' shares of a document's words.

A flexible decoder can read mixtures on any scale, and the prior keeps them flat and
even. They then tell documents apart, but say little of how large a theme is.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import softmax
from sklearn.preprocessing import normalize

from sktopic._topics.shares import assign_words

Floats = NDArray[np.float64]

# The share of words that belong to no topic. Without it, each stray word would count
# for some topic, and small themes would gain at the cost of large ones.
_STRAY = 0.04
# In a stream, the earlier estimate counts as at most this many documents.
_MEMORY = 2_000


@dataclass(frozen=True, eq=False)
class Calibration:
    """Map mixtures to ``softmax(exp(log_scale) * log(mixtures) + shift)``."""

    log_scale: float
    shift: Floats
    #: How many documents the estimate rests on.
    n_documents: int = 0

    def __call__(self, mixtures: Floats) -> Floats:
        """Return calibrated mixtures."""
        return softmax(np.exp(self.log_scale) * _log(mixtures) + self.shift, axis=1)

    def refit(self, counts: sparse.csr_array, mixtures: Floats, topics: Floats) -> Self:
        """Return the map under which mixing ``topics`` best explains the documents.

        At the optimum, a topic's mean share is the share of words that it accounts for.
        """
        n_topics, n_words = topics.shape
        # In this order of memory, no step of the search has to copy them.
        topics = np.asfortranarray((1 - _STRAY) * topics + _STRAY / n_words)
        shares, logits = normalize(counts, norm="l1"), _log(mixtures)
        start = np.append(self.log_scale, self.shift)
        # Staying near the start keeps a few documents from overturning the estimate.
        inertia = (1 + min(self.n_documents, _MEMORY)) / n_topics

        def objective(point: Floats) -> tuple[float, Floats]:
            scaled = np.exp(point[0]) * logits
            calibrated = softmax(scaled + point[1:], axis=1)
            claimed, loss = assign_words(shares, topics, calibrated, n_steps=1)
            excess, move = calibrated - claimed, point - start
            slope = np.append((excess * scaled).sum(), excess.sum(axis=0))
            loss += inertia * (move @ move) / 2
            return loss / len(logits), (slope + inertia * move) / len(logits)

        bounds = [(-3, 3), *[(None, None)] * n_topics]
        best = minimize(objective, start, jac=True, bounds=bounds, tol=1e-6).x
        return type(self)(best[0], best[1:], self.n_documents + len(logits))


def _log(mixtures: Floats) -> Floats:
    return np.log(mixtures + 1e-300)
