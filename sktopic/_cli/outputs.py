"""The command's last step: write the tables and the report."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sktopic._cli.answers import Answers
from sktopic._cli.findings import BAR, count_questions, kinds_of_answers
from sktopic._cli.messages import tell
from sktopic._cli.results import DOCUMENTS, REPORT, TOPICS
from sktopic._cli.spreadsheets import defused, write_table
from sktopic._text.cleaning import encodable
from sktopic.inspection._analysis.analysis import UNASSIGNED
from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._report import report
from sktopic.inspection._views.map import FEWEST_DOCUMENTS

_DECIMALS = 4


def write_documents(
    analysis: Shareable, answers: Answers, documents: pd.DataFrame, folder: Path
) -> None:
    """Write the input's columns as they were, and then each question's topics."""
    table, results = answers.table, documents.round(_DECIMALS)
    main = ["topic", "name", "share"]
    results.loc[~results["assigned"].to_numpy(), main] = None
    # A name that topics.csv gives an apostrophe has it behind a bar too.
    names = analysis.names.map(defused).to_numpy()
    results["topics"] = [BAR.join(names[marks]) for marks in analysis.marks]
    results["counted_as"] = kinds_of_answers(analysis, answers)
    leading = [*main, "assigned", "topics", "counted_as"]

    # Every question's topics come before the many columns of shares.
    results = pd.concat(
        [
            part.iloc[own]
            .set_axis(table.index)
            .add_prefix(f"{question}_" if answers.are_stacked else "")
            for part in (results[leading], results.drop(columns=leading))
            for question, own in answers.positions.items()
        ],
        axis=1,
    )

    def free(name: str) -> str:
        return free(f"sktopic_{name}") if name in table else name

    if taken := [name for name in results if name in table]:
        tell(f"The input has a column {taken[0]!r}, so ours is {free(taken[0])!r}.")
    joined = pd.concat([table, results.rename(columns=free)], axis=1)
    write_table(joined, folder / DOCUMENTS)


def write_topics(
    analysis: Shareable, answers: Answers, topics: pd.DataFrame, folder: Path
) -> None:
    """Write the topics, the largest first, with their sizes before all else."""

    def sizes_in(tally: Tally) -> pd.DataFrame:
        sizes = {"n_mentions": tally.counts, "mention_share": tally.shares}
        return pd.DataFrame(sizes, topics.index).assign(n_answers=len(tally))

    tally = Tally.of(analysis, answers.weights)
    parts = [topics[["name"]], sizes_in(tally)]
    if answers.are_stacked:
        parts += [
            sizes_in(count.tally).add_prefix(f"{count.question}_")
            for count in count_questions(analysis, answers)
        ]
    if "parent" in topics:
        _, places = np.unique(topics["parent"], return_inverse=True)
        parents = tally.merged(places)
        sizes = {"parent_mentions": parents.counts, "parent_share": parents.shares}
        parts.append(pd.DataFrame(sizes).iloc[places].set_axis(topics.index))
    rest = topics.drop(columns=["name", "n_mentions"], errors="ignore")
    table = pd.concat([*parts, rest], axis=1)
    by_size = table.sort_values("mention_share", ascending=False, kind="stable")
    write_table(by_size.round(_DECIMALS).reset_index(), folder / TOPICS)


def write_report(
    analysis: Shareable,
    topics: pd.DataFrame,
    comparisons: dict[str, Any],
    options: Namespace,
    folder: Path,
) -> None:
    """Write the report, with a map if enough documents have a topic."""
    tell("Writing the report ...")
    title = options.title or analysis.mask(f"Topics in {options.input.resolve().name}")
    report.write_report(
        analysis,
        topics,
        folder / REPORT,
        title=encodable(title),
        excerpt_length=options.excerpt_length,
        document_map=bool(
            np.sum(analysis.parts.nearest != UNASSIGNED) >= FEWEST_DOCUMENTS
        ),
        **comparisons,
    )
