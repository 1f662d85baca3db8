"""What the report says of each topic."""

from typing import Any

import numpy as np
import pandas as pd

from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.periods import THIN
from sktopic.inspection._report.sizes import OTHER, Sizes
from sktopic.inspection._views.colors import topic_colors

_OTHER_CARD = {"name": "Other", "color": "#b4bcc8", "members": []}


def describe_cards(
    analysis: Analysis, table: pd.DataFrame, sizes: Sizes, n_words: int
) -> dict[int, dict[str, Any]]:
    """Return the rows of ``topic_table`` and more, in the order of the ``sizes``."""
    topics, words = analysis.topics, analysis.topics.vocabulary()
    # The page calls topics by their names alone, so those must differ.
    names = table["name"]
    is_taken = names.duplicated(keep=False) | (names.str.lower() == "other")
    names = names.mask(is_taken, names + " (topic " + table.index.astype(str) + ")")
    table = table.assign(
        name=names,
        unstable=table.get("unstable", False),
        description=[topics.descriptions.get(number, "") for number in table.index],
        unused=table["unused"] & (sizes.tally.counts[:-1] < THIN),
        is_ever_main=analysis.parts.count(analysis.parts.top) > 0,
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
    cards = table.to_dict("index") | {OTHER: _OTHER_CARD}
    return {number: cards[number] | {"size": size} for number, size in sizes.of.items()}


def _largest_campaigns(analysis: Analysis) -> list[int]:
    """Return the copies of each topic's most sent text, if a tenth of its documents."""
    sizes = []
    for marks in analysis.marks.T:
        voices = analysis.voices[analysis.is_campaign & marks]
        most = int(np.bincount(voices).max(initial=0))
        sizes.append(most if most > 1 and 10 * most >= marks.sum() else 0)
    return sizes


def _name_words(analysis: Analysis, number: int) -> list[tuple[str, float]]:
    """Return the words of the automatic name, and the share of texts that hold each."""
    name = analysis.naming.automatic[number]
    shares = name.shares(analysis.topics.members[number])
    return list(zip(name.words, shares, strict=True))
