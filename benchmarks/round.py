"""Run the command's whole round, with a corpus's own codes in place of a person's."""

import os
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import openpyxl
import pandas as pd
from harness import Row, collect, grid, show

CODED = Path(os.environ.get("SKTOPIC_DATA", ""), "coded").resolve()
CORPORA = "banking77-train", "clinc150", "anes-problems"
N_FIRST, N_LATER = 3000, 1000
#: How many codes only the later rows have, and the fewest and the most rows of each.
N_WITHHELD, FEWEST, MOST = 4, 25, 40


def sktopic(folder: Path, line: str) -> float:
    """Run the command, and return its CPU seconds."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [sys.executable, "-m", "sktopic", *line.split()]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def edit(folder: Path) -> None:
    """Name each theme for its commonest code, add the others, and code both samples."""
    documents = pd.read_csv(folder / "documents.csv")
    codes = documents["label"].set_axis(documents.index + 2)
    names = documents.groupby("topic")["label"].agg(lambda own: own.mode()[0])
    book = openpyxl.load_workbook(folder / "topics.xlsx")
    for topic, name, *_ in book["Themes"].iter_rows(min_row=2):
        name.value = names.get(topic.value, name.value)
    used = set()
    for sheet in ("Review", "Check"):
        for row, *_, cell in book[sheet].iter_rows(min_row=2):
            cell.value = codes[row.value]
            used.add(cell.value)
    for code in sorted(used - {*names}):
        book["Themes"].append([None, code])
    book.save(folder / "topics.xlsx")


def go_round(corpus: str, seed: int) -> Row:
    """Fit, edit and update. Then apply, to later rows with some codes that are new."""
    table = pd.read_csv(CODED / f"{corpus}.tsv.gz", sep="\t")[["text", "label"]]
    is_single = ~table["label"].str.contains("|", regex=False)
    table = table[is_single].sample(frac=1, random_state=seed)
    sizes = table["label"].value_counts().sort_index()
    codes = sizes.index[sizes.between(FEWEST, len(table) / 20)]
    new = np.random.default_rng(seed).choice(codes, N_WITHHELD, replace=False)
    known = table[~table["label"].isin(new)]
    n_first = min(N_FIRST, len(known) * 3 // 4)
    withheld = table.drop(known.index).groupby("label").head(MOST)
    later = known[n_first:][:N_LATER], withheld
    with TemporaryDirectory() as name:
        folder = Path(name)
        known[:n_first].to_csv(folder / "first.csv", index=False)
        pd.concat(later).to_csv(folder / "later.csv", index=False)
        fit = sktopic(folder, "fit first.csv --text text")
        edit(folder / "topics")
        update = sktopic(folder, "update topics")
        apply = sktopic(folder, "apply topics later.csv")
        first, scored, topics = (
            pd.read_csv(folder / f"{path}.csv")
            for path in ("topics/documents", "scored/documents", "topics/topics")
        )
    shares = first["label"].value_counts(normalize=True).reindex(topics["name"])
    is_covered = shares.fillna(0).to_numpy() >= topics["low"]
    is_covered &= shares.fillna(0).to_numpy() <= topics["high"]
    is_new, is_marked = scored["label"].isin(new), ~scored["assigned"]
    is_proposed = scored.reindex(columns=["proposed"])["proposed"].notna()
    return {
        "fit, s": fit,
        "update, s": update,
        "apply, s": apply,
        "accuracy": np.mean(first["name"] == first["label"]),
        "covered": is_covered.mean(),
        "later accuracy": np.mean((scored["name"] == scored["label"])[~is_new]),
        "new, marked": is_marked[is_new].mean(),
        "new, proposed": is_proposed[is_new].mean(),
        "known, marked": is_marked[~is_new].mean(),
    }


if __name__ == "__main__":
    show(
        "The round",
        collect("round", go_round, grid(corpus=CORPORA), timed=False, n_seeds=1),
    )
