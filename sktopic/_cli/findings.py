"""The command's third step: name the topics, and count the answers about each."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic._cli.answers import Answers
from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._analysis.tally import Tally

OTHER, BLANK, NON_ANSWER, WEIGHTLESS = "Other", "blank", "non-answer", "weight 0"
#: What stands between the names of a row's topics.
BAR = " | "


class Named(Shareable):
    """An analysis whose topics a spreadsheet can tell apart by their names."""

    @cached_property
    def names(self) -> pd.Series:
        """The names without a bar, and with the topic's number where one repeats."""
        names, taken = self.naming.of_topics.str.replace("|", "/"), {OTHER.casefold()}
        for number in names.index:
            while names[number].casefold() in taken:  # A pivot table ignores case.
                names[number] += f" (topic {number})"
            taken.add(names[number].casefold())
        return names


@dataclass(frozen=True, eq=False)
class Count:
    """The answers to one question, and how many more rows gave none."""

    question: str
    tally: Tally
    #: How many documents are of each kind that ``kinds_of_answers`` tells apart.
    kinds: Counter[str]


def count_questions(analysis: Shareable, answers: Answers) -> Iterator[Count]:
    """Yield the count of each question. Of long documents, it tallies passages."""
    tally = Tally.of(analysis, answers.weights)
    kinds = kinds_of_answers(analysis, answers)
    for question, own in answers.positions.items():
        of_question = tally[np.isin(tally.owners, own)]
        yield Count(analysis.mask(question), of_question, Counter(kinds[own].tolist()))


def kinds_of_answers(analysis: Shareable, answers: Answers) -> NDArray[np.str_]:
    """Return what each document is counted as, or why it is not counted."""
    kinds = {
        BLANK: np.array([not text.strip() for text in answers.texts]),
        NON_ANSWER: analysis.is_blank,
        WEIGHTLESS: np.array(answers.weights is not None and answers.weights == 0),
        "topics": analysis.marks.any(axis=1),
    }
    return np.select([*kinds.values()], [*kinds], OTHER)
