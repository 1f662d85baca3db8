"""Tell at the terminal what was found."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sktopic._cli.answers import Answers
from sktopic._cli.changes import compare_with_earlier
from sktopic._cli.files.cells import listed
from sktopic._cli.findings import (
    BLANK,
    NON_ANSWER,
    OTHER,
    WEIGHTLESS,
    Count,
    count_questions,
)
from sktopic._cli.folder.codebook import Codebook
from sktopic._cli.messages import tell
from sktopic._cli.results import REPORT, TOPICS, WORKBOOK
from sktopic._cli.run import Run
from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._analysis.topics import shorten

_MASKED = {"e-mail": "e-mail addresses", "number": "phone and other long numbers"}
_NAME_WIDTH, _LINE_WIDTH = 36, 98
#: Any more lines, and the largest topics would scroll out of sight.
_MOST_LINES, _FEWEST_LINES, _MOST_CHANGES = 30, 12, 5


def tell_of_masks(analysis: Shareable) -> None:
    """Say how many personal details and rare words the shared files leave out."""
    counts = analysis.count_details()
    counts["rare word"] = int(np.sum(~analysis.topics.is_shown))
    found = [
        f"{_MASKED.get(kind, f'{kind}s')} ({n:,})" for kind, n in (+counts).items()
    ]
    if found:
        tell(f"Masked for {REPORT} and {TOPICS}: {', '.join(found)}. See --no-mask.")


def tell_of_edits(earlier: Codebook, codebook: Codebook) -> None:
    """Say what an update has taken in."""
    pairs = list(zip(earlier.themes, codebook.themes, strict=False))
    n_added = len(codebook.themes) - len(earlier.themes)
    n_merged = len(earlier.groups) + n_added - len(codebook.groups)
    counts = {
        "names": sum(old.name != new.name for old, new in pairs),
        "merges": max(n_merged, 0),
        "parents": sum(old.parent != new.parent for old, new in pairs),
        "hidden or shown": sum(old.hide != new.hide for old, new in pairs),
        "new themes": n_added,
        "corrections": _n_changed(earlier.corrections, codebook.corrections),
        "checks": _n_changed(earlier.checks, codebook.checks),
        "sheets with added columns": _n_changed(earlier.notes, codebook.notes),
    }
    found = ", ".join(f"{kind} ({n:,})" for kind, n in counts.items() if n)
    tell(f"Taken in: {found}." if found else f"{WORKBOOK} has no new edit.")


def _n_changed(old: dict[Any, Any], new: dict[Any, Any]) -> int:
    return sum(old.get(row) != new.get(row) for row in {*old, *new})


def sum_up(run: Run, folder: Path) -> None:
    """Print the sizes of the topics, what is new, and what to do next."""
    analysis, themes = run.analysis, run.codebook.themes
    print_topics(analysis, run.answers, run.topics["words"], run.checked)
    _print_changes(run)
    if run.proposals:
        print(f"Proposed as new themes, and not counted until accepted in {WORKBOOK}:")
        for number, rows in run.proposals.items():
            print(f"{len(rows):>17,}  {analysis.mask(themes[number].name)}")
        print()
    is_empty = (run.tally.counts == 0) & (run.codebook.command == "fit")
    if run.codebook.is_edited and is_empty.any():
        names = listed(map(repr, analysis.names[is_empty]), 3)
        tell(f"Note: No document has {names}. Correct a few rows to each, or hide it.")
    print(f"Open {folder / REPORT} in a browser. The tables are beside it.")
    print(f"To rename or correct, edit {WORKBOOK} and run: sktopic update {folder}")


def _print_changes(run: Run) -> None:
    """Print the largest changes since the earlier documents that are beyond chance."""
    names, analysis = [*run.analysis.names, OTHER], run.analysis
    for number, table in compare_with_earlier(run).items():
        since = analysis.mask(run.data.earlier.label if run.data.earlier else "")
        since += f", in {run.questions[number].question}" * run.answers.are_stacked
        clear = table[table["is_clear"] == "yes"].head(_MOST_CHANGES)
        print(f"{'Changes' if len(clear) else 'No clear change'} since {since}", end="")
        print(":" if len(clear) else ".")
        for column, then, now in clear[["earlier_share", "mention_share"]].itertuples():
            print(f"{then:>7.1%} to {now:>6.1%}  {shorten(names[column], _NAME_WIDTH)}")
        print()


def print_topics(
    analysis: Shareable,
    answers: Answers,
    words: pd.Series | None = None,
    check: Callable[[Tally], pd.DataFrame | None] = lambda _: None,
) -> None:
    """Print the largest topics of each question, and what their shares are of."""
    unit = "answer" if analysis.cut is None else "passage"
    n_lines = max(_MOST_LINES // len(answers.questions), _FEWEST_LINES)
    for count in count_questions(analysis, answers):
        print()
        if answers.are_stacked:
            print(shorten(count.question, _LINE_WIDTH))
        checked = check(count.tally)
        if len(count.tally):
            print_sizes(count.tally, analysis.names, words, unit, n_lines, checked)
            print()
        _print_total(count, unit, is_weighted=answers.weights is not None)
        if checked is not None:
            n_checks = checked["n_checked"].max()
            print(
                f"Checked shares rest on {_counted(n_checks, 'check')}. Their 95% "
                "intervals allow for errors of coding."
            )
    print()


def print_sizes(
    tally: Tally,
    names: pd.Series,
    words: pd.Series | None,
    unit: str,
    n_lines: int,
    checked: pd.DataFrame | None = None,
) -> None:
    """Print a line for each of the largest topics, and one for Other."""
    tally, last = tally.with_other(), "Words"
    cells = [""] * (len(names) + 1) if words is None else [*words, ""]
    if checked is not None:
        last, ends = "Checked share", checked[["estimate", "low", "high"]].to_numpy()
        cells = [f"{s:.1%} ({low:.1%} to {high:.1%})" for s, low, high in ends]
    rows = pd.DataFrame(
        {
            "share": np.nan_to_num(tally.shares),
            "n": tally.counts,
            "name": [shorten(name, _NAME_WIDTH) for name in [*names, OTHER]],
            "words": cells,
        }
    ).sort_values("share", ascending=False, kind="stable")
    is_other = rows.index == len(names)
    # A line that stands for one topic might as well show it.
    n_topics = len(names) if len(names) < n_lines else n_lines - 2
    shown = rows[is_other | (np.cumsum(~is_other) <= n_topics)]
    width = max(map(len, ["Topic", *shown["name"]]))

    def line(share: str, count: str, name: str, rest: str) -> None:
        rest = "" if words is None else shorten(rest, _LINE_WIDTH - 21 - width)
        print(f"{share:>6}  {count:>9}  {name:{width}}  {rest}".rstrip())

    line("Share", f"{unit.title()}s", "Topic", last)
    for share, n, name, own in shown.itertuples(index=False):
        line(f"{share:.1%}", f"{n:,}", name, own)
    if n_topics < len(names):
        line("", "", f"and {len(names) - n_topics} smaller topics", "")


def _print_total(count: Count, unit: str, *, is_weighted: bool) -> None:
    tally, kinds = count.tally, count.kinds
    total = (
        f"Shares are of {_counted(len(tally), unit)}" if len(tally) else "No answers"
    )
    if (tally.marks.sum(axis=1) > 1).any():
        total += ", which can mention several topics"
    apart = {
        BLANK: f"{kinds[BLANK]:,} blank",
        NON_ANSWER: _counted(kinds[NON_ANSWER], NON_ANSWER),
        WEIGHTLESS: f"{kinds[WEIGHTLESS]:,} of {WEIGHTLESS}",
    }
    left_out = ", ".join(text for kind, text in apart.items() if kinds[kind])
    print(f"{total}. Not counted: {left_out}." if left_out else f"{total}.")
    if is_weighted and len(tally):
        print(
            f"Shares are weighted, and counts are not. Unweighted size: "
            f"{len(tally):,}. Effective size: {tally.effective_size:,.0f}."
        )


def _counted(n: int, noun: str) -> str:
    return f"{n:,} {noun}" if n == 1 else f"{n:,} {noun}s"
