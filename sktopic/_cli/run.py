"""One run's documents, codebook and analysis, and the figures that rest on them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sktopic._cli.answers import Answers
from sktopic._cli.coding import as_marks, documents_of
from sktopic._cli.findings import Count, Named, count_questions
from sktopic._cli.folder.codebook import PROPOSED, Codebook
from sktopic._cli.folder.counts import Counts
from sktopic._cli.folder.data import Data
from sktopic.inspection._analysis.groups import read_clusters
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._analysis.topics import N_TOP_WORDS
from sktopic.inspection._report.inputs import Checks
from sktopic.inspection._statistics.checks import checked_shares
from sktopic.inspection._views.tables import describe_topics

#: So many answers are drawn for the sheet Check, but at most this share of all.
_N_CHECKED, _MOST_CHECKED = 200, 0.4


@dataclass(frozen=True, eq=False)
class Run:
    """What the tables, the workbook, the report and the terminal all show."""

    data: Data
    codebook: Codebook
    analysis: Named
    #: The groups, dates and so on of each document, as the report takes them.
    comparisons: dict[str, Any]

    @classmethod
    def first(
        cls,
        data: Data,
        codebook: Codebook,
        analysis: Named,
        comparisons: dict[str, Any],
    ) -> Self:
        """Begin a folder's work: draw the answers to check, once and for all."""
        run = cls(data, codebook, analysis, comparisons)
        data.identify([theme.name for theme in codebook.themes])
        # Sizes of passages cannot be checked against the themes of whole documents.
        if analysis.cut is None:
            n = min(_N_CHECKED, int(_MOST_CHECKED * len(run.tally)))
            data.sample = np.random.default_rng(0).permutation(run.tally.owners)[:n]
        return run

    @property
    def answers(self) -> Answers:
        """The documents."""
        return self.data.answers

    @cached_property
    def topics(self) -> pd.DataFrame:
        """The table of ``topic_table``."""
        table = describe_topics(self.analysis, N_TOP_WORDS)
        # A new theme that no correction has used has no words of its own.
        sizes, members = self.analysis.topics.sizes, self.analysis.topics.members
        is_unused = [np.allclose(sizes[group], 0) for group in members.values()]
        table.loc[is_unused, "words"] = ""
        return table

    def words_of(self, number: int) -> list[str]:
        """Return a topic's first words that can be shown, also if it is hidden."""
        topics = self.analysis.topics
        columns = topics.shown_columns(
            topics.step.model.components_[number], N_TOP_WORDS
        )
        return [topics.vocabulary()[column] for column in columns]

    @cached_property
    def tally(self) -> Tally:
        """The answers to all questions."""
        return Tally.of(self.analysis, self.answers.weights)

    @cached_property
    def questions(self) -> list[Count]:
        """The answers to each question."""
        return list(count_questions(self.analysis, self.answers))

    @cached_property
    def clusters(self) -> NDArray[np.intp]:
        """The number of each document's source."""
        return read_clusters(self.analysis, self.comparisons.get("groups"))

    @cached_property
    def counts(self) -> Counts:
        """What a later run is compared with."""
        label, members = self.data.settings.label, self.analysis.topics.members
        questions = [*self.answers.positions]
        return Counts(label, self.tally, [*members.values()], questions, self.clusters)

    @cached_property
    def proposals(self) -> dict[int, NDArray[np.intp]]:
        """The counted documents of each proposed theme, the surest first."""
        found = {
            number: documents_of(self.analysis, self.codebook, number)
            for number in self.codebook.numbers_with(PROPOSED)
        }
        return {n: rows[np.isin(rows, self.tally.owners)] for n, rows in found.items()}

    @cached_property
    def checks(self) -> Checks | None:
        """The checks' marks, and which documents are checks, and which corrected."""
        rows, codebook = np.arange(len(self.analysis)), self.codebook
        is_settled = np.isin(rows, list(codebook.corrections))
        is_checked = np.isin(rows, list(codebook.checks)) & ~is_settled
        if not is_checked[self.tally.owners].any():
            return None
        return Checks(as_marks(self.analysis, codebook.checks), is_checked, is_settled)

    def checked(self, tally: Tally) -> pd.DataFrame | None:
        """Return the corrected share of each topic and of Other, if any are checked."""
        if self.checks is None or not self.checks.is_checked[tally.owners].any():
            return None
        truth, is_checked, is_settled = (
            np.asarray(a)[tally.owners] for a in self.checks
        )
        return checked_shares(
            tally.with_other(),
            np.c_[truth, ~truth.any(axis=1)],
            is_checked,
            is_settled=is_settled,
            clusters=self.clusters,
        )
