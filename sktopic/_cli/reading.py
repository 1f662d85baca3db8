"""The command's first step: read the texts, and what the report compares."""

from argparse import Namespace
from typing import Any

import pandas as pd

from sktopic._cli import columns
from sktopic._cli.files.table import is_folder_of_texts, read_table
from sktopic._cli.messages import tell
from sktopic._data.dates import MOST_PERIODS, as_periods


def read_texts(
    options: Namespace, names: list[str] | None
) -> tuple[pd.DataFrame, pd.Series, list[str]]:
    """Return the table, its texts, and their columns. Rows get the report's labels."""
    tell(f"Reading {options.input} ...")
    table = read_table(options.input, options)
    if is_folder_of_texts(options.input):
        tell(f"Documents: {len(table):,}.")
        table = table.set_axis(table["file"].tolist())
        return table, table["text"], []

    # The header is the first row of documents.csv.
    table = table.set_axis([f"Row {n + 2}" for n in range(len(table))])
    chosen = [columns.find_column(table, name, "--text") for name in names or ()]
    texts, *more = chosen or [columns.obvious_texts(table)]
    names = [str(column.name) for column in (texts, *more)]
    tell(f"Documents: {len(table):,}, in {' and '.join(map(repr, names))}.")
    if options.header_rows is None and columns.is_sentence(names[0]):
        tell("Note: If that is a document, and no column's name, pass --header-rows 0.")
    texts, *more = map(columns.as_texts, (texts, *more))
    return table, texts.str.cat(more, sep="\n\n") if more else texts, names


def read_comparisons(options: Namespace, table: pd.DataFrame) -> dict[str, Any]:
    """Return the report's groups, dates and sources, checked before the long steps."""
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
        found["freq"] = options.period
        _check_periods(found["dates"].dropna(), options.period)
    elif options.period or options.date_format:
        raise ValueError("--period and --date-format need a column. Pass --date too.")
    if found and not options.source:
        tell("Each row counts as one voice. If authors have several, pass --source.")
    return found


def _check_periods(dates: pd.Series, period: str | None) -> None:
    tell(f"The dates run from {dates.min():%d %b %Y} to {dates.max():%d %b %Y}.")
    if period is None or period == "auto":
        return
    if (n_periods := as_periods(dates, period).nunique()) > MOST_PERIODS:
        raise ValueError(
            f"The dates fall into {n_periods:,} periods, but a report shows at "
            f"most {MOST_PERIODS}. Pass a longer --period, or leave it out."
        )
