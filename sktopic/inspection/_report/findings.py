"""Rank what stands out by the number of documents that it concerns."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import chain
from typing import Any

import pandas as pd

from sktopic.inspection._report.comparisons import Comparison
from sktopic.inspection._report.earlier import Round
from sktopic.inspection._report.groups import Groups
from sktopic.inspection._report.questions import Question

_IN_SUMMARY, _IN_A_VIEW = 6, 12
_OF_EACH_KIND, _MOST_PER_GROUP = 2, 2
#: A topic speaks for its broad theme if it makes this much of that one's finding.
_MOST_OF_IT = 0.6


@dataclass(frozen=True, eq=False)
class Finding:
    """One sentence of the page."""

    #: "group", "change" or "earlier".
    kind: str
    question: Question
    #: The figures. All have a ``theme``, a ``sign``, a ``query`` for the texts, and
    #: ``n_concerned``: how many mentions there are above or below the expected.
    facts: dict[str, Any]

    @property
    def parent(self) -> str | None:
        """The broad theme that its theme is a part of."""
        return self.question.sizes.themes.parent.get(self.facts["theme"])

    @property
    def group(self) -> int | None:
        """The number of the group that it is about."""
        return self.facts.get("id", getattr(self.facts.get("group"), "number", None))

    @property
    def subject(self) -> tuple[Any, ...]:
        """What it says, but for the theme."""
        return self.kind, self.question, self.group, self.facts["sign"]


class Findings:
    """All that stands out. Each list is ranked."""

    def __init__(self, comparisons: list[Comparison], rounds: list[Round]) -> None:
        differences = _find_differences(comparisons)
        #: Every spike, dip, step and trend.
        self.changes = ranked(
            [Finding("change", c.question, f) for c in comparisons for f in c.changes]
        )
        since = [
            Finding("earlier", own.question, row)
            for own in rounds
            for row in own.rows.values()
            if row["sign"]
        ]
        self.differences = _choose(differences, _IN_A_VIEW)
        # No kind of finding may crowd another out.
        kinds = differences, self.changes, since
        firsts = [finding for own in kinds for finding in _choose(own, _OF_EACH_KIND)]
        rest = [f for f in _choose([*chain(*kinds)], _IN_SUMMARY) if f not in firsts]
        self.summary = ranked([*firsts, *rest][:_IN_SUMMARY])
        shown = [f for f in self.summary if f.kind == "change"]
        #: The changes that get a chart, with those of the summary among them.
        self.charted = ranked(
            [*dict.fromkeys(shown + _choose(self.changes, _IN_A_VIEW))]
        )
        self.of_theme = defaultdict[str, list[Finding]](list)
        for finding in ranked([*chain(*kinds)]):
            self.of_theme[finding.facts["theme"]].append(finding)


def _find_differences(comparisons: list[Comparison]) -> list[Finding]:
    """Return every clear gap between groups."""
    found = []
    for own in comparisons:
        joint = _joint_themes(own)
        for groups in own.groups:
            cells = groups.cells[groups.cells["sign"] != 0]
            cells = cells.assign(is_joint=cells["theme"].isin(joint))
            if groups.is_combined:
                cells = cells[cells["is_joint"]]
            cells = cells.assign(is_outdone=cells["is_joint"] != groups.is_combined)
            found += [
                Finding("group", own.question, c) for c in cells.to_dict("records")
            ]
    return ranked(found)


def ranked(findings: list[Finding]) -> list[Finding]:
    """Put the findings first that concern the most documents."""
    return sorted(findings, key=lambda finding: -finding.facts["n_concerned"])


def _choose(findings: list[Finding], n: int) -> list[Finding]:
    """Return the first few that do not repeat each other."""
    findings = _at_one_level(ranked(findings))
    # What the dates or the mix of groups could explain only fills a place left over.
    findings.sort(key=lambda finding: bool(finding.facts.get("is_confounded")))
    # More of a theme in one group is less of it in another, and says the same.
    has_excess = {_cause(f) for f in findings if f.facts["sign"] > 0}
    chosen, seen, per_group = list[Finding](), set(), Counter[Any]()
    for finding in findings:
        if finding.kind == "group":
            is_mirror = finding.facts["sign"] < 0 and _cause(finding) in has_excess
            if is_mirror or _cause(finding) in seen or finding.facts["is_outdone"]:
                continue
        # One event in one group moves the shares of many themes.
        place = finding.kind, finding.group
        if finding.group is None or per_group[place] < _MOST_PER_GROUP:
            chosen.append(finding)
            seen.add(_cause(finding))
            per_group[place] += 1
    return ranked(chosen[:n])


def _cause(finding: Finding) -> tuple[Any, ...]:
    """Return the column of groups and the broad theme that a finding is about."""
    theme = finding.parent or finding.facts["theme"]
    return finding.kind, finding.question, finding.facts.get("title"), theme


def _at_one_level(findings: list[Finding]) -> list[Finding]:
    """Of a broad theme and its topics with one finding, keep the level that has it."""
    largest = {
        (f.subject, f.parent): f.facts["n_concerned"] for f in reversed(findings)
    }
    kept = {
        f: (f.subject, f.facts["theme"])
        for f in findings
        if largest.get((f.subject, f.facts["theme"]), -1)
        < _MOST_OF_IT * f.facts["n_concerned"]
    }
    covered = set(kept.values())
    return [f for f in kept if (f.subject, f.parent) not in covered]


def _joint_themes(comparison: Comparison) -> set[str]:
    """Return the themes of which one combination explains more than all its columns.

    For any other theme, the combinations would only repeat what the columns say.
    """

    def strongest(groups: Groups, *, clear_only: bool) -> pd.Series:
        cells = groups.cells
        is_taken = (cells["sign"] != 0) | (not clear_only)
        return cells["strength"].where(is_taken, 0).groupby(cells["theme"]).max()

    if not (comparison.groups and comparison.groups[-1].is_combined):
        return set()
    *columns, combined = comparison.groups
    alone = sum(strongest(groups, clear_only=False) for groups in columns)
    together = strongest(combined, clear_only=True)
    return set(together.index[together > alone])
