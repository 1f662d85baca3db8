"""Choose the few differences and changes that the summary and the cards name."""

from collections.abc import Callable
from itertools import chain
from typing import Any

import pandas as pd

from sktopic.inspection._report.groups import Groups, Records
from sktopic.inspection._report.questions import Question

#: How many findings one comparison gives, and several together.
_OF_ONE, _OF_SEVERAL = 4, 6
_MOST_PER_GROUP = 2

Findings = list[tuple[Question, Any]]


def differences(questions: list[Question]) -> Findings:
    """Return the widest gaps between groups, from all questions and columns in turn."""
    lists = []
    for question in questions:
        joint = _joint_topics(question)
        for groups in question.comparisons:
            cells = groups.cells
            is_own = cells["topic"].isin(joint) == groups.is_combined
            lists.append([(question, cell) for cell in _widest(cells[is_own])])
    return _in_turn(lists, lambda _, cell: cell["gap"])


def trends(questions: list[Question]) -> Findings:
    """Return the topics that changed most, from all questions in turn."""
    lists = [
        [(question, topic) for topic in question.timeline.findings(_OF_ONE)]
        for question in questions
        if question.timeline
    ]
    return _in_turn(lists, lambda asked, topic: asked.timeline.changes[topic]["range"])


def leading_groups(question: Question) -> dict[int, Records]:
    """Return the groups in which each topic is clearly commoner than in the others."""
    joint = _joint_topics(question)
    return {
        topic: [
            cell
            for groups in question.comparisons
            if topic in joint or not groups.is_combined
            for cell in groups.leading_groups(topic)
        ]
        for topic in question.sizes.of
    }


def charted_topics(questions: list[Question]) -> list[set[int]]:
    """Return the topics to chart for each question: those it leads, or that change."""
    dated = [question for question in questions if question.has_changes]
    charted = [set(q.timeline.changes if q.timeline else ()) for q in questions]
    for topic in dated[0].sizes.of if dated else ():
        counts = [question.sizes.of[topic].n for question in dated]
        charted[dated[counts.index(max(counts))].position].add(topic)
    return charted


def _joint_topics(question: Question) -> set[int]:
    """Return the topics of which one combination explains more than all its columns.

    For any other topic, the combinations would only repeat what the columns say.
    """

    def strongest(groups: Groups, *, clear_only: bool) -> pd.Series:
        cells = groups.cells
        is_taken = (cells["sign"] != 0) | (not clear_only)
        return cells["strength"].where(is_taken, 0).groupby(cells["topic"]).max()

    if not (question.comparisons and question.comparisons[-1].is_combined):
        return set()
    *columns, combined = question.comparisons
    alone = sum(strongest(groups, clear_only=False) for groups in columns)
    together = strongest(combined, clear_only=True)
    return set(together.index[together > alone])


def _widest(cells: pd.DataFrame) -> Records:
    """Return the widest gaps of different topics, with the excesses first."""
    clear = cells[cells["sign"] != 0].sort_values(["sign", "gap"], ascending=False)
    clear = clear.drop_duplicates("topic").groupby("id").head(_MOST_PER_GROUP)
    return clear.head(_OF_ONE).to_dict("records")


def _in_turn(lists: list[Findings], size: Callable[[Any, Any], float]) -> Findings:
    """Take the first of each list, then the second, and keep the lists' order."""
    turns = [
        (turn, -size(*finding), place)
        for place, (turn, finding) in enumerate(chain(*map(enumerate, lists)))
    ]
    chosen = {place for *_, place in sorted(turns)[:_OF_SEVERAL]}
    return [finding for place, finding in enumerate(chain(*lists)) if place in chosen]
