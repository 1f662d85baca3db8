"""The results are whole whatever happens, and safe to open in a spreadsheet."""

import csv
import os
import signal
import stat
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from sktopic._cli.results import RESULTS, writing
from sktopic._cli.spreadsheets import write_table
from sktopic._utils.drafts import clear_drafts
from sktopic._utils.files import write_atomically

OLD = dict.fromkeys(RESULTS[:3], "old") | {"mine.txt": "mine"}
NEW = OLD | dict.fromkeys(RESULTS, "new")
CHANGES = "mkdir", "rename", "replace", "link", "symlink", "unlink", "rmdir", "fsync"
needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs os.fork")


def write(folder):
    with writing(folder, RESULTS, Path("absent"), force=True) as draft:
        for name in RESULTS:
            (draft / name).write_text("new")


def visible(folder):
    files = [p for p in folder.iterdir() if p.is_file() and p.name[0] != "."]
    return {path.name: path.read_text() for path in files}


def filled(folder):
    folder.mkdir()
    for name, text in OLD.items():
        (folder / name).write_text(text)
    return folder


def is_stopped(call, step, stop):
    """Run ``call`` in a process that gets a signal after so many changes of files."""
    if pid := os.fork():
        return os.waitpid(pid, 0)[1] != 0
    steps = count()

    def watch(change):
        def watched(*args, **kwargs):
            result = change(*args, **kwargs)
            if next(steps) == step:
                signal.raise_signal(stop)
            return result

        return watched

    for name in CHANGES:
        setattr(os, name, watch(getattr(os, name)))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with suppress(BaseException):
        call()
    os._exit(next(steps) > step)


def refuse(*args, **kwargs):
    raise PermissionError(1, "Not here")


@needs_fork
@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
@pytest.mark.parametrize("has_links", [True, False])
def test_a_stop_at_any_step_leaves_whole_results(
    tmp_path, monkeypatch, stop, has_links
):
    if not has_links:
        for name in ("symlink", "link"):
            monkeypatch.setattr(os, name, refuse)
    seen = []
    for step in count():
        folder = filled(tmp_path / str(step))
        if not is_stopped(lambda f=folder: write(f), step, getattr(signal, stop)):
            break
        left = visible(folder)
        is_whole = has_links or stop == "SIGINT"
        assert left in (OLD, NEW) or not is_whole, step

        with pytest.raises(ValueError, match="--force"):
            writing(folder, RESULTS, Path("absent"), force=False).__enter__()
        seen.append(visible(folder))
        assert seen[-1] in ([left] if is_whole else [OLD, NEW]), step
        assert {path.name for path in folder.iterdir()} == {*seen[-1]}
        assert not any(path.is_symlink() for path in folder.iterdir())
    assert (seen[0], seen[-1], visible(folder)) == (OLD, NEW, NEW)


@needs_fork
@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_file_that_is_saved_after_a_kill_stays(tmp_path):
    for step in count(0, 3):
        folder = filled(tmp_path / str(step))
        if not is_stopped(lambda f=folder: write(f), step, signal.SIGKILL):
            break
        for old in folder.glob(".*/old"):
            os.utime(old, (0, old.stat().st_mtime - 60))
        (folder / "saved").write_text("edited")
        (folder / "saved").replace(folder / "topics.csv")
        clear_drafts(folder)
        assert visible(folder)["topics.csv"] == "edited", step


@needs_fork
@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_the_next_save_removes_a_killed_one(tmp_path):
    path = tmp_path / "model"
    for step in count():
        path.write_text("old")
        if not is_stopped(lambda: write_atomically(path, b"new"), step, signal.SIGKILL):
            break
        assert path.read_text() in ("old", "new")
        write_atomically(path, b"newer")
        assert list(tmp_path.iterdir()) == [path]
    assert step > 3


def test_only_abandoned_drafts_are_removed(tmp_path):
    for name in (".draft-k3_x9a0b/documents.csv", ".draft-chapter1/mine.txt"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).touch()
    with writing(tmp_path, RESULTS, Path("absent"), force=True) as running:
        (running / RESULTS[0]).write_text("later")
        write(tmp_path)
    assert visible(tmp_path)[RESULTS[0]] == "later"
    assert {path.name for path in tmp_path.iterdir()} == {*RESULTS, ".draft-chapter1"}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_results_have_the_permissions_of_any_new_file(tmp_path):
    def mode(path):
        return stat.S_IMODE(path.stat().st_mode)

    (folder := tmp_path / "folder").mkdir()
    (file := tmp_path / "file").touch()
    with writing(folder, ["a"], Path("absent"), force=False) as draft:
        # On Windows, a file takes its permissions from where it is made.
        above = [path for path in (draft, *draft.parents) if folder in path.parents]
        assert set(map(mode, above)) == {mode(folder)}
        (draft / "a").touch()
    assert mode(folder / "a") == mode(file)


def written(cells, path, separator=","):
    write_table(pd.DataFrame({"a": cells, "=b": cells}, dtype=object), path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=separator))


def test_formulas_stay_text_and_ordinary_cells_stay(tmp_path):
    formulas = ["=1+1", "+49 30 1-2", "-A1", "@SUM(1)", "\t=1", "- slow", "-1+1", "＝1"]
    formulas += ["\0=1+1"]
    plain = ["-5", "-0,5", "-.5", "-1,234.50", "-1 234,5", "+5%", "-$3", "-1e-3", "-"]
    plain += ["a=b", "007", "", "@bob", "@bob thanks!", "1;-2;3", "a;\nb", "'=1"]
    header, *rows = written(formulas + plain, tmp_path / "a.csv")
    assert header == ["a", "'=b"]
    assert [row[0] for row in rows] == [f"'{cell}" for cell in formulas] + plain


@given(
    st.lists(
        st.lists(
            st.sampled_from(
                [*';;,"\n\r\t a1', *["=F(1)", "＝F(1)", "+F(1)", "-1+F(1)", "@F(1)"]]
            ),
            max_size=6,
        ).map("".join),
        min_size=1,
    )
)
@example(["nice sound;=F(1);ok", "a\n=F(1)", 'a;"=F(1)"', "a;", "a;\n -1+F(1)"])
def test_no_cell_is_a_formula_at_either_separator(tmp_path_factory, cells):
    path = tmp_path_factory.getbasetemp() / "cells.csv"
    for separator in ",;":
        read = [cell for row in written(cells, path, separator) for cell in row]
        assert not [cell for cell in read if cell.lstrip().startswith((*"=＝+-@",))]
    assert [row[0].replace("'", "") for row in written(cells, path)[1:]] == cells
