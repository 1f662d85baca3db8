"""Write the plain tables and the report."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sktopic._cli.answers import Answers
from sktopic._cli.changes import earlier_answers
from sktopic._cli.coding import proposed_names
from sktopic._cli.findings import Named, kinds_of_answers
from sktopic._cli.folder.codebook import PROPOSED, Codebook
from sktopic._cli.messages import tell
from sktopic._cli.results import DOCUMENTS, REPORT, TOPICS
from sktopic._cli.run import Run
from sktopic._cli.spreadsheets import defused, write_table
from sktopic._text.cleaning import encodable
from sktopic.inspection._analysis.analysis import UNASSIGNED
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._report import report
from sktopic.inspection._report.inputs import Proposal
from sktopic.inspection._views.map import FEWEST_DOCUMENTS
from sktopic.inspection._views.tables import describe_documents, mentioned_names

_DECIMALS = 4
_CHECKED = ["estimate", "low", "high", "precision", "recall"]


def write_documents(
    analysis: Named, answers: Answers, codebook: Codebook, folder: Path
) -> None:
    """Write the input's columns as they were, and then each question's topics."""
    table, results = answers.table, describe_documents(analysis).round(_DECIMALS)
    main = ["topic", "name", "share"]
    results.loc[~results["assigned"].to_numpy(), main] = None
    # A name that topics.csv gives an apostrophe has it behind a bar too.
    results["topics"] = mentioned_names(analysis, analysis.names.map(defused)).array
    more: dict[str, Any] = {"counted_as": kinds_of_answers(analysis, answers)}
    if codebook.numbers_with(PROPOSED):
        more["proposed"] = (
            pd.Series(proposed_names(analysis, codebook)).map(defused).array
        )
    results, leading = results.assign(**more), [*main, "assigned", "topics", *more]

    # Every question's topics come before the many columns of shares.
    parts = [
        part.iloc[own]
        .set_axis(table.index)
        .set_axis([answers.heading(name, question) for name in part], axis=1)
        for part in (results[leading], results.drop(columns=leading))
        for question, own in answers.positions.items()
    ]
    joined = pd.concat([table, *parts], axis=1)
    for name in joined.columns[table.shape[1] :]:
        if (taken := name.removeprefix("sktopic_")) != name and taken in table:
            tell(f"The input has a column {taken!r}, so ours is {name!r}.")
            break
    write_table(joined, folder / DOCUMENTS)


def sizes_of_topics(run: Run) -> pd.DataFrame:
    """Return the sizes by topic, in all and by question. The last row, -1, is Other."""

    def sizes_in(tally: Tally) -> pd.DataFrame:
        whole = tally.with_other()
        sizes = pd.DataFrame(
            {"n_mentions": whole.counts, "mention_share": whole.shares}
        )
        sizes["n_answers"] = len(tally)
        checked = run.checked(tally)
        return sizes if checked is None else sizes.join(checked[_CHECKED])

    questions = run.questions if run.answers.are_stacked else []
    parts = [sizes_in(own.tally).add_prefix(f"{own.question}_") for own in questions]
    table = pd.concat([sizes_in(run.tally), *parts], axis=1)
    return table.set_axis([*run.analysis.topics.numbers, -1])


def write_topics(run: Run, folder: Path) -> None:
    """Write the topics, the largest first, with their sizes before all else."""
    topics = run.topics
    parts = [topics[["name"]], sizes_of_topics(run)[:-1].set_axis(topics.index)]
    if "parent" in topics:
        _, places = np.unique(topics["parent"], return_inverse=True)
        parents = run.tally.merged(places)
        sizes = {"parent_mentions": parents.counts, "parent_share": parents.shares}
        parts.append(pd.DataFrame(sizes).iloc[places].set_axis(topics.index))
    rest = topics.drop(columns=["name", "n_mentions"], errors="ignore")
    table = pd.concat([*parts, rest], axis=1)
    by_size = table.sort_values("mention_share", ascending=False, kind="stable")
    write_table(by_size.round(_DECIMALS).reset_index(), folder / TOPICS)


def write_report(run: Run, folder: Path) -> None:
    """Write the report, with a map if enough documents have a topic."""
    analysis, settings = run.analysis, run.data.settings
    report.write_report(
        analysis,
        run.topics,
        folder / REPORT,
        title=encodable(settings.title or analysis.mask(f"Topics in {settings.label}")),
        excerpt_length=settings.excerpt_length,
        document_map=bool(
            np.sum(analysis.parts.nearest != UNASSIGNED) >= FEWEST_DOCUMENTS
        ),
        checks=run.checks,
        earlier=earlier_answers(run),
        proposed=[
            Proposal(analysis.mask(run.codebook.themes[n].name), run.words_of(n), rows)
            for n, rows in run.proposals.items()
            if len(rows)
        ],
        **run.comparisons,
    )
