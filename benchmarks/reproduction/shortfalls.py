"""A second look at the published models that score well below the paper's."""

from harness import Row, grid, record

from reproduction import protocol, tables

_EXPERIMENTS = {"npmi": tables.coherence, "accuracy": tables.classification}
#: The rows of the reduced grid that fall furthest short.
CASES = [
    {"measure": "npmi", "corpus": "gn", "model": "ZeroShotTM"},
    {"measure": "accuracy", "corpus": "m10", "model": "ETM"},
    {"measure": "accuracy", "corpus": "m10", "model": "GSM"},
    {"measure": "npmi", "corpus": "m10", "model": "GSM"},
]


def score(measure: str, corpus: str, model: str, seed: int, code: str) -> Row:
    """Fit sktopic's model, or its namesake in plain.py."""
    name = f"Plain {model}" if code == "plain" else model
    n_topics = tables.N_TOPICS[corpus]
    scores = _EXPERIMENTS[measure]("published", corpus, n_topics, seed, name)
    return {"score": scores[measure]}


def main() -> None:
    """Run what is missing."""
    full = protocol.wants_full_grid(__doc__)
    seeds = range(protocol.N_SEEDS if full else 2)
    # The tables already have the first seed of ours.
    ours = grid(seed=seeds[1:], code=["sktopic"])
    plain = grid(seed=seeds, code=["plain"])
    runs = [
        case | fit
        for case in CASES
        for fit in (plain + ours if case["model"] in ("ETM", "GSM") else ours)
    ]
    record(protocol.RESULTS / "shortfalls.csv", score, runs)


if __name__ == "__main__":
    main()
