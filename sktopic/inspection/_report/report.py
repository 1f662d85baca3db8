"""Gather the parts of the report, for its templates and for its scripts."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import sktopic
from sktopic._utils.doubts import gathered
from sktopic._utils.files import write_atomically
from sktopic.inspection._analysis.analysis import UNASSIGNED
from sktopic.inspection._analysis.columns import read_weights
from sktopic.inspection._analysis.groups import read_clusters
from sktopic.inspection._analysis.outcomes import read_outcome
from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._analysis.tally import Tally
from sktopic.inspection._report import quotes
from sktopic.inspection._report.cards import describe_cards
from sktopic.inspection._report.charts import Charts
from sktopic.inspection._report.checks import correct
from sktopic.inspection._report.comparisons import compare, describe_groups
from sktopic.inspection._report.divisions import read_divisions
from sktopic.inspection._report.dots import Dots
from sktopic.inspection._report.earlier import compare_rounds
from sktopic.inspection._report.families import Families
from sktopic.inspection._report.findings import Findings
from sktopic.inspection._report.groups import title_of
from sktopic.inspection._report.inputs import Checks, Earlier, Proposal
from sktopic.inspection._report.library import Library
from sktopic.inspection._report.outcome import Drivers, add_choices, count_decimals
from sktopic.inspection._report.page import render
from sktopic.inspection._report.questions import read_questions
from sktopic.inspection._report.selections import Selections
from sktopic.inspection._report.sizes import Sizes
from sktopic.inspection._report.themes import OTHER, Themes
from sktopic.inspection._report.words import RULES, word_index
from sktopic.inspection._statistics.flags import warn_of_few_texts


def write_report(
    analysis: Shareable,
    table: pd.DataFrame,
    path: Path,
    *,
    title: str,
    excerpt_length: int,
    document_map: bool,
    by: Any = None,
    dates: Any = None,
    groups: Any = None,
    weights: Any = None,
    questions: Any = None,
    outcome: Any = None,
    checks: Checks | None = None,
    earlier: Earlier | None = None,
    proposed: Sequence[Proposal] = (),
    freq: str | None = None,
    n_words: int = 10,
    n_examples: int = 3,
    random_state: Any = 0,
) -> None:
    """Write the file of :func:`topic_report`. ``table`` is that of the topics."""
    weights = read_weights(analysis, weights)
    tally, parts = Tally.of(analysis, weights), analysis.parts
    is_answered = np.isin(np.arange(len(analysis)), tally.owners)
    families = Families(analysis) if parts.is_counted.any() else None
    themes, selections = Themes(analysis, families), Selections(tally.owners)
    sizes = Sizes(tally, themes)
    cards = describe_cards(analysis, table, sizes, families, n_words)

    asked = read_questions(analysis, questions, tally, themes, selections)
    divisions = read_divisions(analysis, by, dates, freq, is_answered)
    is_compared = any(x is not None for x in (by, dates, outcome, checks, earlier))
    has_sources = groups is not None and is_compared
    clusters = read_clusters(analysis, groups) if has_sources else analysis.voices
    comparisons = compare(analysis, asked, divisions, clusters, selections)
    rounds = compare_rounds(asked, earlier, clusters) if earlier else []
    findings = Findings(comparisons, rounds)
    charts = Charts(comparisons, findings.charted)
    drivers = []
    if outcome is not None:
        outcome = read_outcome(analysis, outcome)
        add_choices(outcome, selections)
        drivers = Drivers.of_each(asked, outcome, clusters)
    proposals = [
        (new, selections.add("new", new.name, new.rows, key=n, is_shown=False))
        for n, new in enumerate(proposed)
    ]
    for _, choice in proposals:
        selections.query(choice)

    # Where nothing is quoted, a rare word could still give away a name.
    is_private = not (excerpt_length and (n_examples or document_map))
    length = excerpt_length if analysis.texts and not is_private else 0
    library = Library(analysis, sizes.tally, selections, length, random_state)
    for finding in [*findings.summary, *findings.charted]:
        column = themes.keys.get_loc(finding.facts["theme"])
        library.sample.favour(finding.facts["query"], column)
    dots = Dots(parts, random_state) if document_map else None
    if dots:
        library.sample.add_map(np.flatnonzero(np.isin(library.rows, dots.points.index)))
    index = cache(
        partial(
            word_index, analysis, library.rows, sizes.tally.marks, is_private=is_private
        )
    )

    whole = "answer" if len(asked) > 1 else "document"
    unit = whole if analysis.cut is None else "passage"
    outcome_name = outcome and (title_of(analysis, [outcome.name]) or "outcome")
    data = {
        "unit": unit,
        "is_weighted": weights is not None,
        "themes": [
            {"key": key, "parent": themes.parent.get(key)}
            | {k: cards[key].get(k) for k in ("name", "color", "members", "size")}
            for key in themes.keys
        ],
        "series": charts.series,
        "outcome": outcome
        and {
            "name": outcome_name,
            "is_share": outcome.is_share,
            "higher_is_better": outcome.higher_is_better,
        },
        "drivers": [own.for_script() for own in drivers],
        "rules": RULES,
    }

    def data_of(n_texts: int) -> dict[str, Any]:
        texts, rows = library.for_script(n_texts)
        return data | {
            "texts": texts,
            "words": [] if texts["is_complete"] else index(),
            "map": dots and dots.for_script(rows),
        }

    warn_of_few_texts(parts)
    doubts = [*getattr(analysis.topics.step.model, "_doubts_", ()), *gathered()]
    names = dict.fromkeys(name for values in divisions.tables for name in values)
    quoted = length if n_examples else 0
    html = render(
        data_of,
        len(tally),
        title=title,
        doubts=list(dict.fromkeys(doubts)),
        version=sktopic.__version__,
        model=type(analysis.topics.step.model).__name__,
        OTHER=OTHER,
        unit=unit,
        whole=whole,
        is_private=is_private,
        is_masked=analysis.is_masked,
        is_weighted=weights is not None,
        n_answered=is_answered.sum(),
        n_blank=parts.is_blank.sum(),
        n_weightless=np.sum(~parts.is_blank) - len(tally),
        n_copies=is_answered.sum() - len(np.unique(analysis.voices[is_answered])),
        n_sources=has_sources and len(np.unique(clusters[is_answered])),
        n_hidden=(~analysis.topics.is_visible).sum(),
        n_assigned=np.sum(parts.top != UNASSIGNED),
        themes=themes,
        sizes=sizes,
        cards=cards,
        examples=quotes.quote_examples(analysis, n_examples, quoted) if quoted else {},
        non_answers=quotes.quote_non_answers(analysis, 3, quoted) if quoted else [],
        campaigns=quotes.quote_campaigns(analysis, 3, quoted),
        tree=families.branches if families and analysis.topics.parents is None else [],
        questions=asked,
        comparisons=comparisons,
        groups=describe_groups(comparisons),
        group_title=title_of(analysis, names) or "group",
        has_columns=len(names) > 1,
        periods=divisions.periods,
        scale=divisions.periods and title_of(analysis, [divisions.periods.name]),
        findings=findings,
        charts=charts,
        outcome=outcome,
        outcome_name=outcome_name,
        outcome_decimals=outcome and count_decimals(outcome),
        drivers=drivers,
        corrected=checks and correct(analysis, sizes, checks, clusters),
        rounds=rounds,
        earlier=earlier and analysis.mask(earlier.label),
        proposals=proposals,
        has_map=document_map,
    )
    write_atomically(path, html)
