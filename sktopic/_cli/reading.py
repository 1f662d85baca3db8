"""The command's first step: read the texts, and what the report compares."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

import pandas as pd

from sktopic._cli import columns
from sktopic._cli.answers import Answers
from sktopic._cli.files.table import is_folder_of_texts, read_table
from sktopic._cli.folder.data import Data, Settings
from sktopic._cli.messages import in_options, tell
from sktopic._cli.questions import Questions, find_questions
from sktopic._cli.weights import as_weights
from sktopic._data.dates import MOST_PERIODS, as_periods
from sktopic._utils.doubts import doubt, gathered

#: The options that name columns, which ``apply`` takes over from the earlier run.
_COMPARISONS = "by", "source", "date", "outcome"
_HALF_WEIGHTED = (
    "Of the new documents and the earlier ones, only one side is weighted, which can "
    "show as change."
)


def read_data(
    options: Namespace, fitted: Questions | None = None, earlier: Data | None = None
) -> tuple[Data, dict[str, Any]]:
    """Return the input and its comparisons. An earlier run has the two defaults."""
    answers = read_answers(options, fitted)
    label, doubts = options.input.resolve().name, gathered()
    settings = given = Settings(label, is_folder_of_texts(options.input))
    if earlier:
        given = replace(given, excerpt_length=earlier.settings.excerpt_length)
        inherited = _inherited(earlier.settings, options, answers.table)
        given = replace(given, weight=inherited.pop("weight", None))
        settings = replace(given, **inherited)
    given, settings = given.overruled(options), settings.overruled(options)
    if settings.weight:
        column = columns.find_column(answers.table, settings.weight, "--weight")
        answers = answers.weighted(as_weights(column))
    try:
        comparisons = read_comparisons(settings, answers)
    except ValueError as error:
        if settings == given:
            raise
        comparisons = read_comparisons(settings := given, answers)
        tell(f"Note: The earlier comparisons are left out. {in_options(error)}")
    if earlier and bool(earlier.settings.weight) != bool(settings.weight):
        doubts.append(_HALF_WEIGHTED)
        doubt(_HALF_WEIGHTED, stacklevel=1)
    data = Data(answers, settings, doubts, earlier=earlier.counts if earlier else None)
    return data, comparisons


def _inherited(
    earlier: Settings, options: Namespace, table: pd.DataFrame
) -> dict[str, Any]:
    """Return the earlier options that were not given anew, if their columns exist."""
    inherited: dict[str, Any] = {}
    for option in ["weight", *(() if options.documents_only else _COMPARISONS)]:
        if getattr(options, option) or not (value := getattr(earlier, option)):
            continue
        for name in value if option == "by" else [value]:
            try:
                columns.find_column(table, name, option)
            except ValueError:
                tell(f"Note: There is no column {name!r} for --{option}, as before.")
            else:
                tell(f"As before: --{option} {name!r}.")
                inherited[option] = (
                    [*inherited.get("by", []), name] if option == "by" else name
                )
    if "date" in inherited:
        inherited["date_format"] = earlier.date_format
    return inherited


def read_answers(options: Namespace, fitted: Questions | None = None) -> Answers:
    """Return the table and its texts. ``fitted`` has the questions of a saved model."""
    tell(f"Reading {options.input} ...")
    table = read_table(options.input, options)
    if is_folder_of_texts(options.input):
        tell(f"Documents: {len(table):,}.")
        table = table.set_axis(table["file"].tolist())
        cells, questions = table[["text"]], [["text"]]
    else:
        # The header is the first row of documents.csv.
        table = table.set_axis([f"Row {n + 2}" for n in range(len(table))])
        cells, questions = _read_questions(table, options, fitted or [])
    return Answers.of(table, cells, questions)


def _read_questions(
    table: pd.DataFrame, options: Namespace, fitted: Questions
) -> tuple[pd.DataFrame, Questions]:
    """Return the columns of text, and which of them are joined."""
    earlier = [name for question in fitted for name in question]
    found = {
        n: columns.find_column(table, n, "--text") for n in options.text or earlier
    }
    chosen = [*found.values()] or [columns.obvious_texts(table)]
    cells = pd.DataFrame({column.name: columns.as_texts(column) for column in chosen})

    join = options.join
    if join is None and len(earlier) > 1 and len(fitted) in (1, len(earlier)):
        join = len(fitted) == 1
    if join is None and earlier and {*found} == {*earlier}:
        questions = [[str(found[name].name) for name in own] for own in fitted]
    else:
        questions = find_questions(cells, join=join)
    tell(_describe(questions, len(table)))
    if options.header_rows is None and columns.is_sentence(cells.columns[0]):
        tell("Note: If that is a document, and no column's name, pass --header-rows 0.")
    return cells, questions


def _describe(questions: Questions, n_rows: int) -> str:
    """Say what was made of the columns, and how to ask for the other way."""
    *others, last = (" + ".join(map(repr, own)) for own in questions)
    if others:
        return (
            f"Rows: {n_rows:,}, with {', '.join(others)} and {last} as separate "
            "questions. If they are parts of one text, pass --join."
        )
    if len(questions[0]) == 1:
        return f"Documents: {n_rows:,}, in {last}."
    return (
        f"Documents: {n_rows:,}, with {last} joined into one text. If they are "
        "separate questions, pass --no-join."
    )


def read_comparisons(options: Settings, answers: Answers) -> dict[str, Any]:
    """Return what the report needs of each document, checked before the long steps."""
    table = answers.table
    found: dict[str, Any] = {}
    if options.by:
        groups = [columns.find_column(table, name, "--by") for name in options.by]
        found["by"] = pd.DataFrame({g.name: columns.as_groups(g) for g in groups})
    if options.source:
        sources = columns.find_column(table, options.source, "--source")
        found["groups"] = columns.as_sources(sources)
    if options.date:
        dates = columns.find_column(table, options.date, "--date")
        found["dates"] = columns.as_dates(dates, options.date_format)
        _check_periods(found["dates"].dropna(), options.period)
    elif options.period or options.date_format:
        raise ValueError("--period and --date-format need a column. Pass --date too.")
    if options.outcome:
        found["outcome"] = columns.as_outcome(
            columns.find_column(table, options.outcome, "--outcome")
        )
    if found and not options.source:
        tell("Each row counts as one voice. If authors have several, pass --source.")
    if answers.are_stacked:
        found.setdefault("groups", pd.Series(range(len(table)), table.index))
    found = {name: answers.spread(values) for name, values in found.items()}
    if answers.are_stacked:
        labels = [*answers.positions]
        found["questions"] = pd.Categorical(labels * len(table), labels)
    return found | {"freq": options.period, "weights": answers.weights}


def _check_periods(dates: pd.Series, period: str | None) -> None:
    tell(f"The dates run from {dates.min():%d %b %Y} to {dates.max():%d %b %Y}.")
    if period is None or period == "auto":
        return
    if (n_periods := as_periods(dates, period).nunique()) > MOST_PERIODS:
        raise ValueError(
            f"The dates fall into {n_periods:,} periods, but a report shows at "
            f"most {MOST_PERIODS}. Pass a longer --period, or leave it out."
        )
