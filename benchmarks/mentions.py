"""How well the mentions agree with all the codes that people gave an answer.

``python benchmarks/mentions.py quality`` prints the first table alone.
"""

import sys
from unittest.mock import patch

import numpy as np
import pandas as pd
from corpora import load_coded, load_reviews
from harness import Row, collect, grid, seconds, show
from sklearn.metrics import f1_score
from themes import ENCODER, build, score

from sktopic import ContrastTM
from sktopic.inspection import document_table, mention_table

MODELS = ["ContrastTM", "ContrastTM, words only"]


def quality(corpus: str, model: str, seed: int) -> Row:
    """Give each topic its documents' commonest code, and each document its topics'."""
    texts, codes = (column[:3000] for column in load_coded(corpus))
    fitted = build(model, seed).fit(texts)
    table = mention_table(fitted, texts)
    marks = pd.crosstab(table["document"], table["topic"])
    marks = marks.reindex(range(len(texts)), fill_value=0).to_numpy() > 0
    truth = codes.str.get_dummies("|").to_numpy()
    code_of = np.eye(truth.shape[1])[(marks.T @ truth).argmax(axis=1)]
    is_coded = truth.any(axis=1)
    predicted = (marks @ code_of > 0)[is_coded]
    return {
        "micro-F1": f1_score(truth[is_coded], predicted, average="micro"),
        "topics": fitted.n_components_,
        "with one theme": np.mean(marks.sum(axis=1) == 1),
        "with several": np.mean(marks.sum(axis=1) > 1),
    }


def single(corpus: str, seed: int) -> Row:
    """See that texts about one thing keep one theme."""
    texts, codes = load_coded(corpus)
    model = build("ContrastTM", seed)
    accuracy = score(codes, model.fit_transform(texts).argmax(axis=1))["accuracy"]
    n_themes = mention_table(model, texts).groupby("document")["topic"].nunique()
    return {"accuracy": accuracy, "with one theme": np.sum(n_themes == 1) / len(texts)}


def unassigned(model: str, seed: int) -> Row:
    """Compare the reviews of each rating, without the blank ones."""
    texts, stars = load_reviews()
    fitted = build(model, seed).fit(texts)
    is_assigned = document_table(fitted, texts)["assigned"]
    return (~is_assigned).groupby(stars).mean().add_suffix(" stars").to_dict()


def speed(corpus: str, mentions: bool, seed: int) -> Row:
    """Time a fit from raw text and a table, with clauses or with whole texts."""
    texts, model = load_coded(corpus)[0], ContrastTM("auto", embedding_model=ENCODER)
    model.fit(load_coded("clinc150")[0][::10])  # It loads the encoder and the kernels.
    if mentions:
        return {"fit": seconds(model.fit, texts)} | {
            "table": seconds(mention_table, model, texts)
        }
    with patch("sktopic._data.readers.words.lists_subjects", return_value=False):
        return {"fit": seconds(model.fit, texts)} | {
            "table": seconds(document_table, model, texts)
        }


def main(names: list[str]) -> None:
    """Print these tables, or all."""
    lists = ["anes-candidates", "laptops"]
    tables = {
        "quality": (quality, grid(corpus=lists, model=MODELS)),
        "single": (single, grid(corpus=["banking77"])),
        "unassigned": (unassigned, grid(model=MODELS)),
        "speed": (speed, grid(corpus=[*lists, "banking77"], mentions=[False, True])),
    }
    for name in names or tables:
        timed = name == "speed"
        rows = collect(
            f"mentions-{name}", *tables[name], timed=timed, n_seeds=1 if timed else 3
        )
        show(name.capitalize(), rows)


if __name__ == "__main__":
    main(sys.argv[1:])
