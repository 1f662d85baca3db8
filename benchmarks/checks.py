"""Whether the intervals of checked counts hold the share that people have coded."""

import numpy as np
import pandas as pd
from coding import CORPORA, predict
from harness import Row, collect, grid, show
from scipy import stats

from sktopic.inspection import checked_counts

N_CHECKED, N_DRAWS = 200, 200
RARE = 0.01


def coverage(corpus: str, design: str, seed: int) -> Row:
    """Check random rows many times, and set each interval against the truth."""
    (predicted, codes), rng = predict(corpus, seed), np.random.default_rng(seed)
    truth = codes.str.join("|").str.get_dummies()
    weights, by = pd.Series(1.0, codes.index), pd.Series("all", codes.index)
    if design == "weights":
        # They go with the codes, as those of a survey do.
        of_codes = rng.lognormal(0, 0.5, truth.shape[1])[truth.to_numpy().argmax(1)]
        weights *= of_codes * rng.lognormal(0, 0.5, len(codes))
    if design == "groups":
        by[:] = rng.choice(["a", "b", "c"], len(by), p=[0.6, 0.3, 0.1])
    shares = truth.mul(weights, axis=0).groupby(by).sum()
    shares = shares.div(weights.groupby(by).sum(), axis=0).stack()

    tables = []
    for _ in range(N_DRAWS):
        rows = rng.choice(codes.index, N_CHECKED, replace=False)
        checked = codes.where(codes.index.isin(rows))
        table = checked_counts(predicted, checked, by=by, weights=weights)
        # A code that neither the model nor the checks have has no row.
        table = table.set_index(["group", "code"])
        n_found = truth.loc[rows].groupby(by).sum().stack()
        tables.append(table.assign(truth=shares, n_found=n_found).reset_index())
    # People have no code "Other".
    table = pd.concat(tables, ignore_index=True).dropna(subset="truth")

    holds = table["truth"].between(table["low"], table["high"])
    by_code = holds.groupby(table["code"])
    is_faultless = table[["precision", "recall"]].fillna(1).min(axis=1) == 1
    errors = table[["predicted", "estimate"]].sub(table["truth"], axis=0).abs()
    row = {
        "all": holds.mean(),
        "rare": holds[table["truth"] < RARE].mean(),
        "common": holds[table["truth"] >= 5 * RARE].mean(),
        "no error seen": holds[is_faultless].mean(),
        "worst code": by_code.mean()[by_code.size() >= N_DRAWS].min(),
        "worst predicted": errors["predicted"].groupby(table["code"]).mean().max(),
        "worst estimate": errors["estimate"].groupby(table["code"]).mean().max(),
    }
    if design != "weights":
        widths = (table["high"] - table["low"]).groupby(table["code"]).mean()
        alone = wilson_width(table["n_found"], table["n_checked"])
        ratios = widths / alone.groupby(table["code"]).mean()
        row |= {"width over Wilson's": ratios.mean(), "widest": ratios.max()}
    return row


def wilson_width(n_found: pd.Series, n: pd.Series) -> pd.Series:
    """Return the width of Wilson's interval from the checked rows alone."""
    z = stats.norm.ppf(0.975)
    return 2 * z * np.sqrt(n_found * (1 - n_found / n) + z**2 / 4) / (n + z**2)


if __name__ == "__main__":
    cases = grid(corpus=CORPORA, design=["plain", "weights", "groups"])
    show("Coverage", collect("checks", coverage, cases, timed=False, n_seeds=1))
