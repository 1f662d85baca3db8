"""Tell at the terminal what was found."""

import numpy as np
import pandas as pd

from sktopic._cli.answers import Answers
from sktopic._cli.findings import (
    BLANK,
    NON_ANSWER,
    OTHER,
    WEIGHTLESS,
    Count,
    count_questions,
)
from sktopic._cli.messages import tell
from sktopic._cli.results import REPORT, TOPICS
from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._analysis.topics import shorten

_MASKED = {"e-mail": "e-mail addresses", "number": "phone and other long numbers"}
_NAME_WIDTH, _LINE_WIDTH = 36, 98
#: Any more lines, and the largest topics would scroll out of sight.
_MOST_LINES, _FEWEST_LINES = 30, 12


def tell_of_masks(analysis: Shareable) -> None:
    """Say how many personal details and rare words the shared files leave out."""
    counts = analysis.count_details()
    counts["rare word"] = int(np.sum(~analysis.topics.is_shown))
    found = [
        f"{_MASKED.get(kind, f'{kind}s')} ({n:,})" for kind, n in (+counts).items()
    ]
    if found:
        tell(f"Masked for {REPORT} and {TOPICS}: {', '.join(found)}. See --no-mask.")


def print_topics(
    analysis: Shareable, answers: Answers, words: pd.Series | None = None
) -> None:
    """Print the largest topics of each question, and what their shares are of."""
    unit = "answer" if analysis.cut is None else "passage"
    n_lines = max(_MOST_LINES // len(answers.questions), _FEWEST_LINES)
    for count in count_questions(analysis, answers):
        print()
        if answers.are_stacked:
            print(shorten(count.question, _LINE_WIDTH))
        if len(count.tally):
            print_sizes(count.tally, analysis.names, words, unit, n_lines)
            print()
        _print_total(count, unit, is_weighted=answers.weights is not None)
    print()


def print_sizes(
    tally: Tally, names: pd.Series, words: pd.Series | None, unit: str, n_lines: int
) -> None:
    """Print a line for each of the largest topics, and one for Other."""
    tally = tally.with_other()
    rows = pd.DataFrame(
        {
            "share": np.nan_to_num(tally.shares),
            "n": tally.counts,
            "name": [shorten(name, _NAME_WIDTH) for name in [*names, OTHER]],
            "words": "" if words is None else [*words, ""],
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

    line("Share", f"{unit.title()}s", "Topic", "Words")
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
