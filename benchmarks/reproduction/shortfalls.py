"""A second look at the published models that score well below the paper's."""

from harness import Row, grid, record

from reproduction import models, protocol, tables

_EXPERIMENTS = {"npmi": tables.coherence, "accuracy": tables.classification}
#: The rows of the reduced grid that fall furthest short, without their "-Neg" forms.
CASES = [
    *grid(measure=["npmi"], corpus=["gn"], model=["SCHOLAR", "GSM", "ZeroShotTM"]),
    *grid(measure=["npmi"], corpus=["m10"], model=["GSM"]),
    *grid(measure=["accuracy"], corpus=["m10"], model=["ETM", "GSM"]),
]
#: The paper's NPMI is an average over topic counts, and ours is of one.
_OTHER_COUNT = {"gn": 10, "m10": 50}


def score(measure: str, corpus: str, model: str, check: str, seed: int) -> Row:
    """Fit again with another seed, another topic count, or the code of plain.py."""
    name = f"Plain {model}" if check == "code" else model
    n_topics = (_OTHER_COUNT if check == "topics" else tables.N_TOPICS)[corpus]
    scores = _EXPERIMENTS[measure]("published", corpus, n_topics, seed, name)
    return {"score": scores[measure]}


def checks(measure: str, model: str, n_seeds: int) -> list[Row]:
    """List the fits that can explain one row."""
    # The tables already have the first seed.
    runs = grid(check=["seed"], seed=range(1, n_seeds + 1))
    if f"Plain {model}" in models.ON_COUNTS:
        runs += grid(check=["code"], seed=range(n_seeds))
    if measure == "npmi":
        runs += grid(check=["topics"], seed=range(n_seeds))
    return runs


def main() -> None:
    """Run what is missing."""
    n_seeds = protocol.N_SEEDS if protocol.wants_full_grid(__doc__) else 1
    runs = [
        case | check
        for case in CASES
        for check in checks(case["measure"], case["model"], n_seeds)
    ]
    record(protocol.RESULTS / "shortfalls.csv", score, runs)


if __name__ == "__main__":
    main()
