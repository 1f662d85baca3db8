"""The command's third step: name the topics, and count the answers about each."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic._cli.answers import Answers
from sktopic._cli.files.cells import one_line
from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._analysis.tally import Tally

OTHER, BLANK, NON_ANSWER, WEIGHTLESS = "Other", "blank", "non-answer", "weight 0"
#: What stands between the names of a row's topics.
BAR = " | "


def name_key(name: str) -> str:
    """Return what two names share that a person, or a pivot table, takes for one."""
    return one_line(unicodedata.normalize("NFKC", name)).casefold()


def distinct(names: pd.Series, taken: Iterable[str] = (OTHER,)) -> pd.Series:
    """Return the names without a bar, and with the topic's number where one repeats."""
    names, keys = names.str.replace("|", "/").map(one_line), {*map(name_key, taken)}
    for number in names.index:
        while name_key(names[number]) in keys:
            names[number] += f" (topic {number})"
        keys.add(name_key(names[number]))
    return names


class Named(Shareable):
    """An analysis whose topics a spreadsheet can tell apart by their names."""

    @cached_property
    def names(self) -> pd.Series:
        """The visible topics' names, all different, by number."""
        return distinct(self.naming.of_topics)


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
    is_empty = np.array([not text.strip() for text in answers.texts])
    kinds = {
        BLANK: is_empty & analysis.is_blank,
        NON_ANSWER: analysis.is_blank,
        WEIGHTLESS: np.array(answers.weights is not None and answers.weights == 0),
        "topics": analysis.marks.any(axis=1),
    }
    return np.select([*kinds.values()], [*kinds], OTHER)
