"""What the report says of each theme."""

from typing import Any

import numpy as np
import pandas as pd

from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._analysis.periods import THIN
from sktopic.inspection._naming.words import FEWEST_DOCUMENTS
from sktopic.inspection._report.families import Families
from sktopic.inspection._report.quotes import are_hidden
from sktopic.inspection._report.sizes import Sizes
from sktopic.inspection._report.themes import OTHER, key_of
from sktopic.inspection._views.colors import topic_colors

_GREY = "#9aa4b2"


def describe_cards(
    analysis: Analysis,
    table: pd.DataFrame,
    sizes: Sizes,
    families: Families | None,
    n_words: int,
) -> dict[str, dict[str, Any]]:
    """Return what is known of each theme, in the order of the ``sizes``.

    For a topic, that includes its row of ``topic_table``.
    """
    topics, words, themes = analysis.topics, analysis.topics.vocabulary(), sizes.themes
    table = table.assign(
        number=table.index,
        unstable=table.get("unstable", False),
        description=[topics.descriptions.get(number, "") for number in table.index],
        unused=table["unused"] & (sizes.tally.counts[: len(table)] < THIN),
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
        closest=[
            list(map(key_of, families.closest(number) if families else []))
            for number in table.index
        ],
        color=topic_colors(table.index),
    )
    cards = table.set_axis(themes.fine).to_dict("index")
    cards[OTHER] = {"color": _GREY, "words": _other_words(analysis, 2 * n_words)}
    for key, own in themes.under.items():
        cards[key] = {"color": cards[sizes.ranked(own)[0]]["color"]}
    return {
        key: cards[key] | {"name": themes.names[key], "size": size}
        for key, size in sizes.of.items()
    }


def _other_words(analysis: Analysis, n: int) -> list[str]:
    """Return the words that most of the different texts of no theme hold."""
    parts, words = analysis.parts, analysis.topics.vocabulary()
    is_other = ~(parts.marks.any(axis=1) | parts.is_blank | are_hidden(parts))
    rows = np.unique(parts.copies[is_other])
    counts = parts.matrix[rows].sign().sum(axis=0) * analysis.topics.is_shown
    columns = np.argsort(-counts, kind="stable")[:n]
    return [words[column] for column in columns if counts[column] >= FEWEST_DOCUMENTS]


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
