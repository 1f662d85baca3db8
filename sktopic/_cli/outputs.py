"""The command's last step: write the tables and the report."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sktopic._cli.messages import tell
from sktopic._cli.results import DOCUMENTS, REPORT, TOPICS
from sktopic._cli.spreadsheets import write_table
from sktopic._text.cleaning import encodable
from sktopic.inspection._analysis.analysis import UNASSIGNED
from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._report import report
from sktopic.inspection._views.map import FEWEST_DOCUMENTS

_DECIMALS = 4


def write_documents(table: pd.DataFrame, documents: pd.DataFrame, folder: Path) -> None:
    """Write the input's columns as they were, and then each row's topics."""
    results = documents.round(_DECIMALS)
    # Then a pivot table counts the same documents as topics.csv does.
    main = ["topic", "name", "share"]
    results[main] = results[main].where(results["assigned"])
    results = results[list(dict.fromkeys([*main, "assigned", *results]))]

    def free(name: str) -> str:
        return free(f"sktopic_{name}") if name in table else name

    if taken := [name for name in results if name in table]:
        tell(f"The input has a column {taken[0]!r}, so ours is {free(taken[0])!r}.")
    joined = pd.concat([table, results.rename(columns=free)], axis=1)
    write_table(joined, folder / DOCUMENTS)


def write_topics(topics: pd.DataFrame, folder: Path) -> None:
    """Write the table of the topics, the largest first."""
    by_size = topics.sort_values("prevalence", ascending=False, kind="stable")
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
