"""How long to train, in what batches, and at what rate."""

import math

_WARM_UP = 0.2


def auto_batch_size(n_documents: int) -> int:
    """Return a batch size that gives small corpora several updates an epoch."""
    if n_documents < 2_000:
        return 64
    return 256 if n_documents < 200_000 else 1024


def auto_epochs(n_batches: int, init: str) -> int:
    """Return the epochs that make about 500 updates, or 1,500 from a random start.

    Small corpora overfit sooner, and stop after 30 epochs if they had 150 updates.
    """
    epochs = max(min(500 / n_batches, 30), 150 / n_batches)
    return max(math.ceil(epochs * (3 if init == "random" else 1)), 2)


def one_cycle(progress: float) -> float:
    """Return the share of the peak rate: a linear rise, then a cosine fall."""
    if progress < _WARM_UP:
        return progress / _WARM_UP
    return (1 + math.cos(math.pi * (progress - _WARM_UP) / (1 - _WARM_UP))) / 2
