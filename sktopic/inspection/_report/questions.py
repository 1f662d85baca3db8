"""Count the answers to each question by themselves."""

from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic._utils.advice import Advice
from sktopic.inspection._analysis.columns import read_column
from sktopic.inspection._analysis.groups import show_group
from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._analysis.topics import shorten
from sktopic.inspection._report.selections import Select, Selections
from sktopic.inspection._report.sizes import Sizes
from sktopic.inspection._report.themes import Themes

_MOST_QUESTIONS = 30
_TEXT_LENGTH, _LABEL_LENGTH = 300, 60
#: Of a beginning that several questions share, a label keeps the last few words.
_LEAD = 2


@dataclass(eq=False)
class Question:
    """The answers to one question, or all documents if there are no questions."""

    #: Its wording, and enough of that to tell it from the others.
    text: str
    label: str
    sizes: Sizes
    n_blank: int
    #: Gives the query for those of its answers that are in some ``Choice``s.
    select: Select


def read_questions(
    analysis: Shareable,
    questions: Any,
    tally: Tally,
    themes: Themes,
    selections: Selections,
) -> list[Question]:
    """Return the questions in the order of their first documents, or of categories."""
    codes, texts = np.zeros(len(analysis), np.intp), [""]
    if questions is not None:
        column = read_column(analysis, questions, "questions")
        codes, labels = pd.factorize(
            column, isinstance(column.dtype, pd.CategoricalDtype)
        )
        _check(codes[tally.owners], len(labels))
        texts = [analysis.mask(show_group(label)) for label in labels] or texts
    owners = np.arange(len(analysis)) if analysis.cut is None else analysis.cut.owners
    blank, found = codes[owners[analysis.parts.is_blank]], []
    for code, (text, label) in enumerate(zip(texts, _labels(texts), strict=True)):
        select: Select = selections.query
        if len(texts) > 1:
            own = selections.add("question", label, np.flatnonzero(codes == code))
            select = partial(select, own)
        sizes = Sizes(tally[codes[tally.owners] == code], themes)
        n_blank = int(np.sum(blank == code))
        found.append(
            Question(shorten(text, _TEXT_LENGTH), label, sizes, n_blank, select)
        )
    return found


def _check(codes: NDArray[np.intp], n_questions: int) -> None:
    if n_missing := np.count_nonzero(codes < 0):
        raise ValueError(
            f"questions is missing for {n_missing} answers. Drop them, or label them."
        )
    if n_questions > _MOST_QUESTIONS:
        raise ValueError(
            Advice(
                f"There are {n_questions} different questions, but a report shows at "
                f"most {_MOST_QUESTIONS}.",
                python="Pass the labels as by if they are groups, or write several "
                "reports.",
                command="Pass fewer columns of text.",
            )
        )


def _labels(texts: list[str]) -> list[str]:
    """Return short labels that differ. Questions often begin alike."""
    labels = [shorten(text, _LABEL_LENGTH) for text in texts]
    for label in {label for label in labels if labels.count(label) > 1}:
        rows = [row for row, other in enumerate(labels) if other == label]
        wordings = [texts[row].split() for row in rows]
        places = enumerate(zip_longest(*wordings))
        first = next((n for n, words in places if len(set(words)) > 1), 0)
        for row, words in zip(rows, wordings, strict=True):
            if first > _LEAD:
                rest = " ".join(words[first - _LEAD :])
                labels[row] = shorten(f"…{rest}", _LABEL_LENGTH)
    return [
        f"{label} ({position})" if labels.count(label) > 1 else label
        for position, label in enumerate(labels, 1)
    ]
