"""The series that the page draws over time."""

from typing import Any

from sktopic.inspection._report.comparisons import Comparison
from sktopic.inspection._report.findings import Finding


class Charts:
    """A figure of the page names its theme, and its position among the ``series``."""

    def __init__(self, comparisons: list[Comparison], changes: list[Finding]) -> None:
        dated = {c.question: c.timeline for c in comparisons if c.timeline}
        dated = {question: own for question, own in dated.items() if own.is_spread}
        #: Those of the ``changes`` come first.
        self.series: list[dict[str, Any]] = [
            dated[change.question].series_of(change.facts) for change in changes
        ]
        #: For each theme, the question that mentions it most, and that one's series.
        self.of_theme = {}
        for key in next(iter(dated)).sizes.of if dated else ():
            place, question = max(enumerate(dated), key=lambda q: q[1].sizes.of[key].n)
            self.of_theme[key] = question, len(changes) + place
        for question, timeline in dated.items():
            own = {key for key, (most, _) in self.of_theme.items() if most is question}
            self.series.append(timeline.series(own))
