"""Read and edit a folder's workbook as a person would, with another library."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import openpyxl
import pandas as pd
import pytest


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def contents(folder):
    return {p.name: p.read_bytes() for p in Path(folder).iterdir() if p.is_file()}


def sheet(folder, name):
    path = Path(folder, "topics.xlsx")
    return pd.read_excel(
        path, name, engine="openpyxl", dtype=object, keep_default_na=False
    )


class Editor:
    def __init__(self, path):
        self.book = openpyxl.load_workbook(path)

    def headings(self, name):
        return [cell.value for cell in self.book[name][1]]

    def put(self, name, key, /, **cells):
        """Fill cells of the row that starts with ``key``. Return the last place."""
        page = self.book[name]
        row = next(row for row in page.iter_rows(min_row=2) if row[0].value == key)
        for heading, value in cells.items():
            if heading not in self.headings(name):
                page.cell(1, page.max_column + 1, heading)
            cell = page.cell(row[0].row, self.headings(name).index(heading) + 1)
            cell.value = value
            if isinstance(value, str):
                cell.data_type = "s"
        return f"{name}!{cell.coordinate}"

    def add_theme(self, name, topic=None, parent=None):
        self.book["Themes"].append([topic, name, parent])

    def reverse(self, name):
        page = self.book[name]
        rows = list(page.iter_rows(min_row=2, values_only=True))
        page.delete_rows(2, len(rows))
        for number, row in enumerate(reversed(rows), 2):
            for column, value in enumerate(row, 1):
                page.cell(number, column).value = value


@contextmanager
def editing(folder):
    editor = Editor(path := Path(folder, "topics.xlsx"))
    yield editor
    editor.book.save(path)


def save_with_libreoffice(folder, scratch):
    if not (soffice := shutil.which("soffice")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Install LibreOffice.")
    path = Path(folder, "topics.xlsx")
    profile = f"-env:UserInstallation={(scratch / 'profile').as_uri()}"
    convert = "--headless", "--convert-to", "xlsx", "--outdir", scratch, path
    subprocess.run([soffice, profile, *convert], check=True, capture_output=True)
    assert (scratch / path.name).read_bytes() != path.read_bytes()
    shutil.move(scratch / path.name, path)
