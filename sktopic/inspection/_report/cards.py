"""What the report says of each topic."""

from typing import Any

import numpy as np
import pandas as pd

from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._views.colors import topic_colors


def describe_cards(
    analysis: Analysis, table: pd.DataFrame, n_words: int
) -> dict[int, dict[str, Any]]:
    """Return the rows of ``topic_table`` and more, by number and from the largest."""
    topics, words = analysis.topics, analysis.topics.vocabulary()
    # The page calls topics by their names alone, so those must differ.
    names = table["name"].where(
        ~table["name"].duplicated(keep=False),
        table["name"] + " (topic " + table.index.astype(str) + ")",
    )
    table = table.assign(
        name=names,
        unstable=table.get("unstable", False),
        description=[topics.descriptions.get(number, "") for number in table.index],
        prevalence=table["prevalence"].fillna(0),
        n_parts=analysis.parts.count(analysis.parts.top),
        n_sent=_largest_campaigns(analysis),
        # NMF gives most words a weight of zero, and those are not the topic's.
        words=[
            [words[c] for c in topics.shown_columns(weights, n_words) if weights[c]]
            for weights in topics.components
        ],
        name_words=[_name_words(analysis, number) for number in table.index],
        is_phrase=[name.is_phrase for name in analysis.naming.automatic.values()],
        members=list(topics.members.values()),
        color=topic_colors(table.index),
    )
    cards = table.sort_values("prevalence", ascending=False, kind="stable")
    return cards.to_dict("index")


def _largest_campaigns(analysis: Analysis) -> list[int]:
    """Return the copies of each topic's most sent text, if a tenth of its documents."""
    sizes = []
    for column, n_documents in enumerate(analysis.count(analysis.top)):
        voices = analysis.voices[analysis.is_campaign & (analysis.top == column)]
        most = int(np.bincount(voices).max(initial=0))
        sizes.append(most if most > 1 and 10 * most >= n_documents else 0)
    return sizes


def _name_words(analysis: Analysis, number: int) -> list[tuple[str, float]]:
    """Return the words of the automatic name, and the share of texts that hold each."""
    name = analysis.naming.automatic[number]
    shares = name.shares(analysis.topics.members[number])
    return list(zip(name.words, shares, strict=True))
