"""Turn the state in a file of format 2 into the current one.

There, ContrastTM had broad topics alone, and kept their centres among its weights.
"""

from typing import Any

import numpy as np


def from_format_2(state: dict[str, Any]) -> dict[str, Any]:
    """Return the current state of a model, of ``Passages`` or of a vectorizer."""
    if "inner" in state:
        return state | {"inner": from_format_2(state["inner"])}
    if not state.get("usage"):
        return state
    weights = dict(state["weights"])
    vectors, log_sizes = (weights.pop(name).numpy() for name in ("topics", "log_sizes"))
    centres = {
        "vectors": vectors,
        "log_sizes": log_sizes,
        "parents": np.arange(len(vectors)),
        "stability": np.full(len(vectors), np.nan),
        "lens": None,
    }
    topics = {
        "centres": centres,
        "usage": state["usage"],
        "steering": state.get("steering"),
        "splits": state.get("splits", ()),
    }
    return state | {"weights": weights, "topics": topics}
