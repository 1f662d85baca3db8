"""Whether later texts of a theme that the fit never saw are told from known ones."""

import numpy as np
import pandas as pd
from corpora import load_coded
from harness import Row, collect, grid, show
from mentions import MODELS
from themes import build

from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.new_themes import find_new_themes

N_WITHHELD = 8


def marked(corpus: str, model: str, seed: int) -> Row:
    """Fit on two thirds without some codes, and give the rest with one at a time."""
    (texts, codes), rng = load_coded(corpus), np.random.default_rng(seed)
    texts, truth = np.array(texts, dtype=object), codes.str.get_dummies("|") > 0
    sizes = codes.value_counts().reindex(truth.columns)
    withheld = rng.choice(sizes.index[sizes.between(25, 120)], N_WITHHELD, False)
    is_known = ~truth[withheld].any(axis=1).to_numpy()
    is_later = rng.random(len(texts)) < 1 / 3
    fitted = build(model, seed)
    earlier = Analysis(fitted.fit(old := texts[is_known & ~is_later]), old)

    rows = []
    for code in [*withheld, None]:
        own = (is_known & is_later) | (codes == code).to_numpy()
        later, is_new = Analysis(fitted, texts[own]), ~is_known[own]
        labels = find_new_themes(earlier, later)
        is_other = ~later.is_counted & ~later.is_blank
        is_marked = is_other | (np.bincount(later.owners_of_pieces, labels >= 0) > 0)
        row = {"false themes": labels.max() + 1}
        if code:
            row = {
                "new, unassigned": is_other[is_new].mean(),
                "new, marked": is_marked[is_new].mean(),
                "known, unassigned": is_other[~is_new].mean(),
                "known, marked": is_marked[~is_new].mean(),
            }
        rows.append(row)
    return pd.DataFrame(rows).mean().to_dict()


if __name__ == "__main__":
    corpora = ["banking77", "clinc150", "anes-problems", "bills"]
    cases = grid(corpus=corpora, model=MODELS)
    show("Shares", collect("new-themes", marked, cases, timed=False, n_seeds=1))
