"""Tell at the terminal what was found."""

import numpy as np
import pandas as pd

from sktopic._cli.messages import tell
from sktopic._cli.results import REPORT, TOPICS
from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._analysis.topics import shorten

_MASKED = {"e-mail": "e-mail addresses", "number": "phone and other long numbers"}
_NAME_WIDTH, _LINE_WIDTH = 36, 98
#: Any more lines, and the largest topics would scroll out of sight.
_MOST_LINES = 30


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
    names: pd.Series, documents: pd.DataFrame, words: pd.Series | None = None
) -> None:
    """Print the largest topics, and how many documents have none."""
    assigned = documents[documents["assigned"]]
    shares = assigned[[f"topic_{n}" for n in names.index]].mean().set_axis(names.index)
    counts = assigned["topic"].value_counts()
    shares = shares.fillna(0).sort_values(ascending=False, kind="stable")
    # A line that sums up one topic might as well show it.
    n_shown = len(shares) if len(shares) <= _MOST_LINES else _MOST_LINES - 1
    shown, others = shares.iloc[:n_shown], shares.iloc[n_shown:]
    names = names[shown.index].map(lambda name: shorten(name, _NAME_WIDTH))
    width = max(map(len, ["Topic", *names]))

    def line(share: str, count: str, name: str, rest: str) -> None:
        rest = "" if words is None else shorten(rest, _LINE_WIDTH - 21 - width)
        print(f"{share:>6}  {count:>9}  {name:{width}}  {rest}".rstrip())

    print()
    line("Share", "Documents", "Topic", "Words")
    # Whole percents would not tell many small topics apart.
    percent = "{:.1%}" if len(others) or shown.min() < 0.02 else "{:.0%}"
    for n, share in shown.items():
        own = "" if words is None else words[n]
        line(percent.format(share), f"{counts.get(n, 0):,}", names[n], own)
    if len(others):
        count = f"{counts.reindex(others.index, fill_value=0).sum():,}"
        line(percent.format(others.sum()), count, f"{len(others)} smaller topics", "")
    n_unassigned = len(documents) - len(assigned)
    print(f"\nUnassigned: {n_unassigned:,} of {len(documents):,} documents.")
