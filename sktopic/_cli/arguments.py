"""The command's options. This imports no library, so that --help answers at once."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from collections.abc import Callable
from pathlib import Path

import sktopic

MODELS = [
    name
    for name in sktopic._CLASS_MODULES
    if not name.endswith(("Classifier", "Passages", "Vectorizer"))
]
_PERIODS = {
    "hour": "h",
    "day": "D",
    "week": "W",
    "month": "M",
    "quarter": "Q",
    "year": "Y",
}


def build_parser() -> ArgumentParser:
    """Return the parser of ``sktopic fit``, ``update`` and ``apply``."""
    parser = ArgumentParser(
        prog="sktopic",
        description="Find the topics in a table of texts, and write a report.",
        epilog="Example: sktopic fit reviews.csv --by product --date created",
    )
    parser.add_argument("--version", action="version", version=sktopic.__version__)
    commands = parser.add_subparsers(dest="command", title="commands")

    fit = commands.add_parser(
        "fit",
        help="find topics, and write a report",
        description="Find topics, and write report.html, the workbook topics.xlsx, "
        "topics.csv, documents.csv and model.safetensors.",
    )
    _add_files(fit, out="topics", join="only a title and its body are joined")
    _add_report_options(fit)
    _add_model_options(fit)
    _add_device(fit)
    _add_reading_options(fit)

    update = commands.add_parser(
        "update",
        help="take in the edits made in topics.xlsx",
        description="Take in the edits made in a folder's topics.xlsx, learn from the "
        "corrections, and write its results again. Options stay as they were unless "
        "they are given.",
    )
    update.add_argument("folder", type=_path, help="a folder that fit or apply wrote")
    _add_report_options(update)
    _add_device(update)

    apply = commands.add_parser(
        "apply",
        help="give new documents the topics of an earlier fit",
        description="Give new documents the topics of an earlier fit, as they were "
        "edited. Write the same files as fit, with a comparison of new and old and "
        "any new themes. Options that name columns stay as they were.",
    )
    apply.add_argument("fitted", type=_path, help="a folder that fit or apply wrote")
    _add_files(apply, out="scored", join="as in the fit")
    apply.add_argument(
        "--documents-only",
        action="store_true",
        help="write only documents.csv, which is faster",
    )
    _add_report_options(apply)
    _add_device(apply)
    _add_reading_options(apply)
    return parser


def _add_files(parser: ArgumentParser, out: str, join: str) -> None:
    add = parser.add_argument
    add(
        "input",
        type=_path,
        help="a CSV, TSV, Excel, Parquet, JSON, SPSS or Stata file, or a folder of "
        "text, PDF or Word files",
    )
    add(
        "--text",
        action="append",
        metavar="COLUMN",
        help="the column of texts, unless it is obvious; give it again for each "
        "further open question, or for a title and its body",
    )
    add(
        "--join",
        action=BooleanOptionalAction,
        help="make one text of several --text columns, or count each as a question of "
        f"its own; default: {join}",
    )
    add("--weight", metavar="COLUMN", help="each row's sampling weight, for all shares")
    add("--out", type=_path, default=out, metavar="FOLDER", help=f"default: {out}")
    add("--force", action="store_true", help="replace earlier results in that folder")


def _add_report_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the report").add_argument
    add(
        "--by",
        action="append",
        metavar="COLUMN",
        help="compare these groups, or ticked boxes such as 'Email, Chat'; given "
        "twice, each column and their combinations",
    )
    add("--date", metavar="COLUMN", help="show changes over these dates or years")
    add(
        "--date-format",
        metavar="FORMAT",
        help="such as %%d/%%m/%%Y; or seconds, milliseconds or excel for timestamps",
    )
    add(
        "--period",
        type=lambda text: _PERIODS.get(text.lower().removesuffix("s"), text),
        help=f"{', '.join(_PERIODS)}, or a multiple such as 5Y; default: automatic",
    )
    add(
        "--source",
        metavar="COLUMN",
        help="the author or respondent, if each has several documents",
    )
    add(
        "--outcome",
        metavar="COLUMN",
        help="a rating, or a yes or no such as churned: show which topics go with it",
    )
    add("--title", help="default: from the file's name")
    add(
        "--excerpt-length",
        type=_at_least(0),
        metavar="N",
        help="the most characters of a quote; 0 quotes nothing; default: 300",
    )
    add(
        "--no-mask",
        dest="mask",
        action="store_false",
        default=None,
        help="show addresses, numbers and rare words in the report and topics.csv",
    )


def _add_model_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("the topics").add_argument
    add(
        "--topics",
        type=_at_least(2, "auto", "broad"),
        default="auto",
        metavar="N",
        help="their number, auto for every theme, or broad for an overview; "
        "default: auto",
    )
    add(
        "--seeds",
        type=_path,
        metavar="FILE",
        help="your own themes, in lines such as 'Billing: invoice, refund', or JSON",
    )
    add(
        "--language",
        default="auto",
        metavar="NAME",
        help="of the texts, for stop words and the encoder: one, several with commas, "
        "or none; default: detected",
    )
    add(
        "--model",
        type=lambda text: {name.lower(): name for name in MODELS}.get(
            text.lower(), text
        ),
        choices=MODELS,
        default="ContrastTM",
        metavar="NAME",
        help=f"{', '.join(MODELS)}; default: ContrastTM",
    )
    add(
        "--embedding-model",
        metavar="NAME",
        help="the encoder that reads the texts: a sentence-transformers model, auto "
        "to download one that suits them, or none for words alone; default: auto",
    )
    add(
        "--embedding-sample",
        type=_at_least(1, "auto", "all"),
        metavar="N",
        help="how many tokens of a large table the encoder reads, or all for every "
        "text; default: auto",
    )


def _add_device(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--device",
        default="auto",
        metavar="NAME",
        help="cpu, cuda, or a numbered GPU such as cuda:1; default: a GPU if one works",
    )


def _add_reading_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file").add_argument
    add("--encoding", metavar="NAME", help="such as cp1252; default: detected")
    add(
        "--skip-rows",
        type=_at_least(0),
        metavar="N",
        help="how many rows stand above the header; default: detected",
    )
    add(
        "--header-rows",
        type=_at_least(0),
        metavar="N",
        help="how many rows name the columns; with 0 they are called 1, 2, ...; "
        "default: detected",
    )
    add("--sheet", metavar="NAME", help="of a workbook; default: the first table")
    add(
        "--separator",
        type=_separator,
        metavar="CHARACTER",
        help="between the cells; default: a comma, a semicolon, a tab or |",
    )
    add(
        "--plain-quotes",
        action="store_true",
        help="quotation marks are part of the text, and enclose no cell",
    )
    add(
        "--trust-rows",
        action="store_true",
        help="every row below the header is a document: a short one lacks only its "
        "last cells, quotes enclose whole texts, and none holds totals",
    )


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _at_least(least: int, *words: str) -> Callable[[str], int | str]:
    def convert(text: str) -> int | str:
        if text.lower() in words:
            return text.lower()
        if not (text.isdecimal() and int(text) >= least):
            others = f", nor {' or '.join(words)}" if words else ""
            raise ArgumentTypeError(
                f"{text!r} is no whole number of {least} or more{others}"
            )
        return int(text)

    return convert


def _separator(text: str) -> str:
    if text in ("tab", r"\t"):
        return "\t"
    if len(text) != 1:
        raise ArgumentTypeError(f"{text!r} is neither one character nor 'tab'")
    return text
