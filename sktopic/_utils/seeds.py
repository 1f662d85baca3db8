"""Seeds for generators that are private to one call."""

import numpy as np
from sklearn.utils import check_random_state


def draw_seeds(random_state: int | np.random.RandomState | None, n: int) -> list[int]:
    """Return ``n`` seeds."""
    # For None, scikit-learn would draw from numpy's global generator.
    if random_state is None:
        random_state = np.random.RandomState()
    return check_random_state(random_state).randint(2**31 - 1, size=n).tolist()
