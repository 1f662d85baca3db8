"""Write small files, and read them as the command does."""

import csv
import gzip
from pathlib import Path

import openpyxl

from sktopic._cli.arguments import build_parser
from sktopic._cli.files.table import read_table

ROWS = [
    ["id", "Why, exactly?", "price"],
    ["007", 'It said "no"; twice, café\nand again', "1,5"],
    ["12345678901234567890", "", "2,5"],
    ["1e3", "NA", ""],
]


def read(name, *options):
    table = read_table(Path(name), build_parser().parse_args(["fit", name, *options]))
    return [table.columns.tolist(), *table.to_numpy().tolist()]


def write(name, rows=ROWS, separator=",", **options):
    if name.endswith(".xlsx"):
        workbook = openpyxl.Workbook()
        for row in rows:
            workbook.active.append(row)
        workbook.save(name)
        return name
    opener = gzip.open if name.endswith(".gz") else open
    with opener(name, "wt", **{"encoding": "utf-8"} | options) as file:
        csv.writer(file, delimiter=separator, lineterminator="\n").writerows(rows)
    return name


def write_text(name, text):
    Path(name).write_text(text, "utf-8")
    return name
