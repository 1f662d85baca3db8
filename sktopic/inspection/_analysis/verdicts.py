"""Let a model that has learned from people's codes overrule what its shares suggest."""

from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from sktopic._data.cut import Cut
from sktopic._data.reading import Reading, Verdict, Verdicts
from sktopic.inspection._analysis.assignment import Assignment
from sktopic.inspection._analysis.mentions import Mentions
from sktopic.inspection._analysis.topics import Topics

if TYPE_CHECKING:
    from sktopic.inspection._analysis.analysis import Analysis


def read_verdicts(topics: Topics, X: Any, reading: Reading | None) -> Verdicts | None:
    """Return the verdicts on the topics that remain after merging, if there are any."""
    step, model = topics.step, topics.step.model
    if reading is None and getattr(model, "_has_verdicts", False):
        is_own_input = sparse.issparse(X) and step.vectorizer
        # Embeddings that came beside X have given the mixtures, and are not at hand.
        if (
            model.embedding_columns is not None
            or not model.embedding_size_
            or (model.embedding_model_ and not is_own_input)
        ):
            reading = model._reading(X if is_own_input else step.model_input(X))
    if reading is None or (own := reading.verdicts) is None:
        return None
    groups = topics.edits.members.values()
    return np.column_stack([own[:, group].max(axis=1) for group in groups])


def overrule(assignment: Assignment, analysis: "Analysis") -> Assignment:
    """Assign the documents that have a topic, and none that lacks all."""
    if analysis.verdicts is None:
        return assignment
    (fits, is_assigned, is_stock), best = assignment, analysis.verdicts.max(axis=1)
    has_any = (best > Verdict.OPEN) & ~analysis.is_blank
    now = np.where(best == Verdict.OPEN, is_assigned, has_any)
    # The words' fit did not decide for these, and would only contradict the verdict.
    fits = np.where(now == is_assigned, fits, np.nan)
    return Assignment(fits, now, is_stock & ~now)


def overrule_mentions(
    mentions: Mentions, analysis: "Analysis", cut: Cut | None
) -> Mentions:
    """Drop the topics that a document lacks, and add those that it has."""
    if analysis.verdicts is None:
        return mentions
    verdicts = analysis.verdicts[:, analysis.topics.is_visible]
    is_kept = verdicts[mentions.rows, mentions.columns] != Verdict.LACKS
    kept = np.array(mentions)[:, is_kept]
    is_missing = (verdicts > Verdict.OPEN) & analysis.is_counted[:, None]
    is_missing[kept[0], kept[3]] = False
    added = [
        (row, *_span(analysis, cut, row, column), column)
        for row, column in np.argwhere(is_missing)
    ]
    entries = np.hstack([kept, np.array(added, np.intp).reshape(-1, 4).T])
    return Mentions(*entries[:, np.lexsort(entries[::-1])])


def _span(analysis: "Analysis", cut: Cut | None, row: int, column: int) -> list[int]:
    """Return the clause that is nearest to a topic, or else the whole text."""
    if cut is None or analysis.clauses is None:
        return [0, len(analysis.written[row]) if analysis.written else 0]
    first, last = np.searchsorted(cut.owners, [row, row + 1])
    best = first + np.nan_to_num(analysis.clauses.shares[first:last, column]).argmax()
    return [cut.table["start"].iat[best], cut.table["end"].iat[best]]
