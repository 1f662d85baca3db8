"""What the command knows beyond the documents, and the report can show."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._naming.words import Flags


class Checks(NamedTuple):
    """A person's codes for a random sample. Each array has a row for each document."""

    #: Like ``Analysis.marks``. It is read only where ``is_checked``.
    truth: Flags
    is_checked: Flags
    #: Which documents' marks are a person's already.
    is_settled: Flags | None = None


class Earlier(NamedTuple):
    """Older answers, counted on today's visible topics."""

    tally: Tally
    label: str
    #: Each answer's position among today's questions, or -1.
    questions: NDArray[np.intp] | None = None
    #: Which topics did not exist then.
    is_new: Flags | None = None


class Proposal(NamedTuple):
    """A theme that the model lacks. Its name and words are safe to send on."""

    name: str
    words: list[str]
    #: The positions of its documents.
    rows: NDArray[np.intp]
