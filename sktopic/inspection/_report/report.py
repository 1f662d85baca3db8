"""Gather the parts of the report, for its templates and for its scripts."""

from collections.abc import Sequence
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
from sktopic.inspection._report.contents import Contents
from sktopic.inspection._report.divisions import read_divisions
from sktopic.inspection._report.earlier import add_proposals, compare_rounds
from sktopic.inspection._report.families import Families
from sktopic.inspection._report.findings import Findings
from sktopic.inspection._report.groups import title_of
from sktopic.inspection._report.inputs import Checks, Earlier, Proposal
from sktopic.inspection._report.outcome import Drivers, add_choices, count_decimals
from sktopic.inspection._report.page import render
from sktopic.inspection._report.questions import read_questions
from sktopic.inspection._report.selections import Selections
from sktopic.inspection._report.sizes import Sizes
from sktopic.inspection._report.themes import OTHER, Themes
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
    proposals = add_proposals(proposed, selections)

    # Where nothing is quoted, a rare word could still give away a name.
    is_private = not (excerpt_length and (n_examples or document_map))
    length = excerpt_length if analysis.texts and not is_private else 0
    contents = Contents(
        analysis,
        sizes,
        selections,
        findings,
        length=length,
        is_private=is_private,
        has_map=document_map,
        random_state=random_state,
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
    }
    warn_of_few_texts(parts)
    doubts = [*getattr(analysis.topics.step.model, "_doubts_", ()), *gathered()]
    names = dict.fromkeys(name for values in divisions.tables for name in values)
    html = render(
        lambda n_texts: data | contents.for_script(n_texts),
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
        n_sources=has_sources and len(np.unique(clusters[is_answered])),
        **_count_documents(analysis, tally),
        themes=themes,
        sizes=sizes,
        cards=cards,
        **_quote(analysis, n_examples, length if n_examples else 0),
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
        n_hidden=max(np.sum(~analysis.topics.is_visible) - len(proposed), 0),
        has_map=document_map,
    )
    write_atomically(path, html)


def _count_documents(analysis: Shareable, tally: Tally) -> dict[str, int]:
    """Return the numbers that tell a reader what has been counted, and what not."""
    parts, answered = analysis.parts, np.unique(tally.owners)
    return {
        "n_answered": len(answered),
        "n_blank": parts.is_blank.sum(),
        "n_weightless": np.sum(~parts.is_blank) - len(tally),
        "n_copies": len(answered) - len(np.unique(analysis.voices[answered])),
        "n_assigned": np.sum(parts.top != UNASSIGNED),
    }


def _quote(analysis: Shareable, n_examples: int, length: int) -> dict[str, Any]:
    """Return the quotes that a reader sees even without scripts."""
    return {
        "examples": quotes.quote_examples(analysis, n_examples, length)
        if length
        else {},
        "non_answers": quotes.quote_non_answers(analysis, 3, length) if length else [],
        "campaigns": quotes.quote_campaigns(analysis, 3, length),
    }
