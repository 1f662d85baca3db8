"""``sktopic fit`` and ``sktopic apply``."""

from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sktopic import inspection
from sktopic._cli import columns
from sktopic._cli.dates import as_dates
from sktopic._cli.files import is_folder_of_texts, read_table
from sktopic._cli.messages import tell
from sktopic._cli.models import build_model, load_model, save_model, tell_of_sample
from sktopic._cli.results import DOCUMENTS, MODEL_FILE, REPORT, RESULTS, TOPICS, writing
from sktopic._cli.spreadsheets import write_table
from sktopic._data.dates import as_periods
from sktopic._text.cleaning import encodable
from sktopic.inspection._analysis.analysis import UNASSIGNED, NoKnownWordError
from sktopic.inspection._analysis.shareable import Shareable
from sktopic.inspection._analysis.topics import N_TOP_WORDS, shorten
from sktopic.inspection._report.report import write_report
from sktopic.inspection._views.map import FEWEST_DOCUMENTS
from sktopic.inspection._views.tables import describe_documents, describe_topics

_MASKED = {"e-mail": "e-mail addresses", "number": "phone and other long numbers"}
_DECIMALS = 4
_NAME_WIDTH, _LINE_WIDTH = 36, 98
#: Any more lines, and the largest topics would scroll out of sight.
_MOST_LINES = 30


def fit(options: Namespace) -> None:
    """Read a table, fit a model, analyse the texts by it, and write the results."""
    with writing(options.out, RESULTS, options.input, force=options.force) as draft:
        table, texts, text_columns = _read(options, options.text)
        comparisons = _comparisons(options, table)

        model = build_model(options, texts)
        tell("Finding topics ...")
        reading = model._fit_reading(texts)
        tell_of_sample(model)

        analysis = Shareable(model, texts, reading=reading, mask=options.mask)
        topics = describe_topics(analysis, N_TOP_WORDS)
        documents = describe_documents(analysis)
        _tell_of_masks(analysis)

        _write_report(analysis, topics, comparisons, options, draft)
        _write_topics(topics, draft)
        _write_documents(table, documents, draft)
        save_model(model, draft, text_columns, topics["name"])
    _print_topics(topics["name"], documents, topics["words"])
    print(f"Open {options.out / REPORT} in a browser. The tables are beside it.")


def apply(options: Namespace) -> None:
    """Write the topics of new documents, by an earlier model."""
    if (options.out / MODEL_FILE).exists():
        raise ValueError(f"{options.out} holds a fit's results. Choose another --out.")
    with writing(options.out, [DOCUMENTS], options.input, force=options.force) as draft:
        model, fitted_columns, names = load_model(options.fitted, options.device)
        table, texts, _ = _read(options, options.text or fitted_columns)
        tell("Reading their topics ...")
        documents = _new_documents(inspection.EditedTopics(model, names=names), texts)
        _write_documents(table, documents, draft)
    # A model that was saved from Python has no fixed names.
    found = documents.groupby("topic")["name"].first().to_dict()
    _print_topics(pd.Series(names or found, dtype=object), documents)
    print(f"Each document's topics are in {options.out / DOCUMENTS}.")


def _read(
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
    return table, texts.str.cat(more, sep="\n\n") if more else texts, names


def _tell_of_masks(analysis: Shareable) -> None:
    counts = analysis.count_details()
    counts["rare word"] = int(np.sum(~analysis.topics.is_shown))
    found = [
        f"{_MASKED.get(kind, f'{kind}s')} ({n:,})" for kind, n in (+counts).items()
    ]
    if found:
        tell(f"Masked for {REPORT} and {TOPICS}: {', '.join(found)}. See --no-mask.")


def _new_documents(named: inspection.EditedTopics, texts: pd.Series) -> pd.DataFrame:
    """Return ``document_table``, also for a batch in which the model knows no word."""
    with suppress(NoKnownWordError):
        return inspection.document_table(named, texts)
    tell("Note: The model knows no word of these documents. Check --text.")
    sample = inspection.document_table(
        named, [" ".join(inspection.top_words(named)[0])]
    )
    return sample.reindex(texts.index).assign(n_words=0, assigned=False)


def _comparisons(options: Namespace, table: pd.DataFrame) -> dict[str, Any]:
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
        found["dates"] = as_dates(dates, options.date_format)
        found["freq"] = options.period
        as_periods(found["dates"].dropna(), options.period)
    elif options.period or options.date_format:
        raise ValueError("--period and --date-format need a column. Pass --date too.")
    if found and not options.source:
        tell("Each row counts as one voice. If authors have several, pass --source.")
    return found


def _write_documents(
    table: pd.DataFrame, documents: pd.DataFrame, folder: Path
) -> None:
    """Write the input's columns as they were, and then each row's topics."""
    results = documents.round(_DECIMALS)
    # Then a pivot table counts the same documents as topics.csv does.
    main = ["topic", "name", "share"]
    results[main] = results[main].where(results["assigned"])
    results = results[list(dict.fromkeys([*main, "assigned", *results]))]

    def free(name: str) -> str:
        return free(f"sktopic_{name}") if name in table else name

    if taken := [name for name in results if name in table]:
        tell(f"The input has a column {taken[0]!r}, so ours is {free(taken[0])!r}.")
    joined = pd.concat([table, results.rename(columns=free)], axis=1)
    write_table(joined, folder / DOCUMENTS)


def _write_topics(topics: pd.DataFrame, folder: Path) -> None:
    by_size = topics.sort_values("prevalence", ascending=False, kind="stable")
    write_table(by_size.round(_DECIMALS).reset_index(), folder / TOPICS)


def _write_report(
    analysis: Shareable,
    topics: pd.DataFrame,
    comparisons: dict[str, Any],
    options: Namespace,
    folder: Path,
) -> None:
    tell("Writing the report ...")
    title = options.title or analysis.mask(f"Topics in {options.input.resolve().name}")
    write_report(
        analysis,
        topics,
        folder / REPORT,
        title=encodable(title),
        excerpt_length=options.excerpt_length,
        document_map=bool(
            np.sum(analysis.parts.nearest != UNASSIGNED) >= FEWEST_DOCUMENTS
        ),
        **comparisons,
    )


def _print_topics(
    names: pd.Series, documents: pd.DataFrame, words: pd.Series | None = None
) -> None:
    assigned = documents[documents["assigned"]]
    shares = assigned[[f"topic_{n}" for n in names.index]].mean().set_axis(names.index)
    counts = assigned["topic"].value_counts()
    shares = shares.fillna(0).sort_values(ascending=False, kind="stable")
    # A line that sums up one topic might as well show it.
    n_shown = len(shares) if len(shares) <= _MOST_LINES else _MOST_LINES - 1
    shown, others = shares.iloc[:n_shown], shares.iloc[n_shown:]
    names = names[shown.index].map(lambda name: shorten(name, _NAME_WIDTH))
    width = max(map(len, ["Topic", *names]))

    def line(share: str, count: str, name: str, rest: str) -> None:
        rest = "" if words is None else shorten(rest, _LINE_WIDTH - 21 - width)
        print(f"{share:>6}  {count:>9}  {name:{width}}  {rest}".rstrip())

    print()
    line("Share", "Documents", "Topic", "Words")
    # Whole percents would not tell many small topics apart.
    percent = "{:.1%}" if len(others) or shown.min() < 0.02 else "{:.0%}"
    for n, share in shown.items():
        own = "" if words is None else words[n]
        line(percent.format(share), f"{counts.get(n, 0):,}", names[n], own)
    if len(others):
        count = f"{counts.reindex(others.index, fill_value=0).sum():,}"
        line(percent.format(others.sum()), count, f"{len(others)} smaller topics", "")
    n_unassigned = len(documents) - len(assigned)
    print(f"\nUnassigned: {n_unassigned:,} of {len(documents):,} documents.")
