"""Let a name show that its topic's documents deny something."""

from typing import TYPE_CHECKING

import numpy as np

from sktopic.inspection._naming.words import FEWEST_DOCUMENTS, Holdings, Name

if TYPE_CHECKING:
    from sktopic.inspection._analysis.topics import Topics

#: A topic denies if this share of its documents holds one of a few denied words.
_MOST, _FEW = 2 / 3, 5


def with_denial(
    name: Name, group: list[int], topics: "Topics", holdings: Holdings
) -> Name:
    """Add the commonest denied word, or "staff" would name praise and complaint."""
    columns = np.flatnonzero(topics.is_denied & topics.is_shown)
    if name.denies or not len(columns):
        return name
    if not name.is_phrase and topics.is_denied[name.columns].any():
        return name
    is_own = holdings.led_by(group)
    if is_own.sum() < FEWEST_DOCUMENTS:
        return name
    columns = columns[np.argsort(-holdings.counts(is_own)[columns], kind="stable")]
    if holdings.match(is_own, columns[:_FEW].tolist()).coverage < _MOST:
        return name
    word = topics.vocabulary()[columns[0]]
    return name._replace(text=f"{name.text}, {word}" if name.words else word)
