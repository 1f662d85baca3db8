"""Turn the codes' scores into probabilities that hold on documents left out."""

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import expit, logsumexp, softmax

from sktopic._models.contrast.clusters import Floats
from sktopic._models.contrast.coding.examples import Flags, Pieces

# The coefficients that few coded documents leave in place, if codes exclude each other
# and if not, and how strongly.
_USUAL = {True: np.array([3.5, 1.2]), False: np.array([6.0, 3.0, 2.0, -3.5])}
_PRIOR = 0.1
#: Scores are like probabilities, but for noise of about this size around 0.
_NOISE = 0.05


def evidence(pieces: Pieces, scores: Floats, is_single: bool) -> Floats:
    """Return what the odds rest on, of shape (documents, codes, coefficients).

    ``scores`` are the pieces'. With ``is_single``, a document has one code.
    """
    means = np.add.reduceat(scores, pieces.starts) / np.bincount(pieces.owners)[:, None]
    if is_single:
        return np.dstack([means, np.log(np.logaddexp(0, means / _NOISE))])
    best = pieces.highest(scores)
    behind = best - best.max(axis=1, keepdims=True)
    return np.dstack([best, behind, means, np.ones_like(best)])


def probabilities(terms: Floats, coefficients: Floats, is_single: bool) -> Floats:
    """Return each document's probability of each code, from its ``evidence``."""
    logits = terms @ coefficients
    return softmax(logits, axis=1) if is_single else expit(logits)


def calibrate(terms: list[Floats], marks: list[Flags], is_single: bool) -> Floats:
    """Return the likeliest coefficients, from the evidence on each fold left out."""
    usual = _USUAL[is_single]
    if not terms:
        return usual.copy()
    X, y = np.vstack(terms).astype(np.float64), np.vstack(marks)

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        logits, away = X @ coefficients, coefficients - usual
        totals = logsumexp(logits, axis=1) if is_single else np.logaddexp(0, logits)
        errors = probabilities(X, coefficients, is_single) - y
        value = totals.sum() - logits[y].sum() + _PRIOR * away @ away / 2
        return value, np.tensordot(errors, X) + _PRIOR * away

    # A higher score must never make a code less likely.
    lows = [0.5, 0] if is_single else [0.5, 0, 0, -np.inf]
    return minimize(loss, usual, jac=True, bounds=Bounds(lows)).x
