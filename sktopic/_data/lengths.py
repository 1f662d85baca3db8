"""How long documents are, and what to do about very long ones."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from sktopic._data.validation import are_counts
from sktopic._utils.doubts import doubt

# A corpus is few, long documents if there are at most this many, of this median length.
_FEW, _LONG = 1_000, 500
_ENOUGH_TO_TELL, _NEVER_LONG = 20, 15.0


def document_lengths(matrix: sparse.csr_array, *, counted: bool) -> NDArray[np.float64]:
    """Return each row's number of words. Weighted rows tell only the different ones."""
    return (matrix.sum(axis=1) if counted else np.diff(matrix.indptr)).astype(float)


def usual_and_long(lengths: NDArray[np.float64]) -> tuple[float | None, float | None]:
    """Return the median length, and that above which a document is unlike these."""
    if len(lengths) < _ENOUGH_TO_TELL:
        return None, None
    median, high = np.quantile(lengths, [0.5, 0.99]).tolist()
    return median, max(4 * median, 1.5 * high, _NEVER_LONG)


def advise_passages(matrix: sparse.csr_array) -> None:
    """Warn if the topics of these documents would be their authors or their times."""
    if matrix.shape[0] > _FEW:
        return
    median = np.median(document_lengths(matrix, counted=are_counts(matrix)))
    if median >= _LONG:
        doubt(
            f"These {matrix.shape[0]} documents are long, with a median of "
            f"{median:,.0f} counted words. Each may touch every theme, and the topics "
            "then tell authors or periods apart. To find themes, fit "
            "sktopic.Passages(model) on the texts, which cuts them into passages.",
            stacklevel=3,
            shared="The documents are so long that the topics may tell authors or "
            "periods apart, and not themes.",
        )
