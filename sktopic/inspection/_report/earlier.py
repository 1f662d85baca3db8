"""Set the answers against those of an earlier round."""

from collections.abc import Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._report.inputs import Earlier, Proposal
from sktopic.inspection._report.questions import Question
from sktopic.inspection._report.selections import Choice, Selections
from sktopic.inspection._report.sizes import Sizes
from sktopic.inspection._statistics.gaps import find_gaps


class Round(NamedTuple):
    """One question's answers then, and each theme's change since."""

    question: Question
    then: Sizes
    rows: dict[str, dict[str, Any]]


def compare_rounds(
    questions: list[Question], earlier: Earlier, clusters: NDArray[np.intp]
) -> list[Round]:
    """Return a comparison for each question that both rounds have answers to."""
    rounds = []
    for position, question in enumerate(questions):
        old, now = earlier.tally, question.sizes
        if earlier.questions is not None:
            old = old[earlier.questions == position]
        if not (len(old) and now.total):
            continue
        then = Sizes(old, now.themes)
        signs = find_signs(now.tally, then.tally, clusters, len(questions))
        new = set(
            compress(now.themes.fine, [] if earlier.is_new is None else earlier.is_new)
        )
        rows = {}
        for key, sign in zip(now.themes.keys, signs.tolist(), strict=True):
            is_new = set(now.themes.under.get(key, [key])) <= new
            rows[key] = {
                "theme": key,
                "query": question.select(),
                "now": now.of[key],
                "then": then.of[key],
                "is_new": is_new,
                # A theme that could not be found then has not grown.
                "sign": 0 if is_new else sign,
                "n_concerned": abs(now.of[key].share - then.of[key].share) * now.total,
            }
        rounds.append(Round(question, then, rows))
    return rounds


def add_proposals(
    proposed: Sequence[Proposal], selections: Selections
) -> list[tuple[Proposal, Choice]]:
    """Give each proposed theme a list of its texts."""
    choices = [
        selections.add("new", new.name, new.rows, key=number, is_shown=False)
        for number, new in enumerate(proposed)
    ]
    for choice in choices:
        selections.query(choice)
    return list(zip(proposed, choices, strict=True))


def find_signs(
    now: Tally, then: Tally, clusters: NDArray[np.intp], n_calls: int
) -> NDArray[np.intp]:
    """Return the sign of each clear change. Each old document is its own source."""
    both = Tally(
        np.r_[now.owners, len(clusters) + then.owners],
        np.vstack([now.marks, then.marks]),
        np.r_[now.weights, then.weights],
    )
    documents = np.unique(both.owners)
    sets = pd.Series((documents >= len(clusters)).astype(np.intp), documents)
    sources = np.r_[clusters, clusters.max() + 1 + np.arange(then.owners.max() + 1)]
    return find_gaps(both, sets, [([0], [1])], sources, None, n_calls).sign[0]
