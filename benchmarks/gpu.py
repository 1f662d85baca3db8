"""The time of a default fit of 20ng on a GPU, beside that on the CPU."""

import corpora
import numpy as np
import torch
from entries import CONTEXTUAL, ENTRIES, OURS
from harness import Row, collect, seconds, show


def measure(model: str, seed: int) -> Row:
    """Fit on each device. A fit ends by copying its topics back, so it is complete."""
    X, row = corpora.load("20ng").counts, {}
    # Random embeddings take the time that real ones do.
    noise = np.random.default_rng(seed).normal(size=(X.shape[0], 384))
    side = {"embeddings": noise} if model in CONTEXTUAL else {}
    for device in ("cpu", "cuda"):
        params = {"device": device, "random_state": seed}
        ENTRIES[model](20, max_iter=1, **params).fit(X, **side)
        row[device] = seconds(ENTRIES[model](20, **params).fit, X, **side)
    return row | {"times faster": row["cpu"] / row["cuda"]}


def main() -> None:
    """Print the table."""
    if not torch.cuda.is_available():
        raise SystemExit("No CUDA device was found. Install a CUDA build of torch.")
    table = collect("cuda", measure, ({"model": name} for name in OURS), timed=True)
    show(f"Seconds, with {torch.cuda.get_device_name()}", table)


if __name__ == "__main__":
    main()
