"""Time the command on the two tables, as a first run and as a later one."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import Row, collect, grid, seconds, show

TABLES = Path(os.environ.get("SKTOPIC_DATA", ""), "tables").resolve()
OPTIONS = {
    "reviews.tsv.gz": "--by variation --date date",
    "speeches.csv.gz": "--by party --date year --source president",
}


def fit(table: str, seed: int) -> Row:
    """Run with an empty cache of compiled kernels, and then again.

    The first run on a machine also downloads the encoder.
    """
    with TemporaryDirectory() as folder:
        cache = {"NUMBA_CACHE_DIR": folder}

        def run(*arguments: str) -> float:
            command = [sys.executable, "-m", "sktopic", *arguments]
            options = {
                "cwd": folder,
                "env": os.environ | cache,
                "capture_output": True,
            }
            return seconds(subprocess.run, command, check=True, **options)

        arguments = "fit", str(TABLES / table), "--force", *OPTIONS[table].split()
        return {
            "first": run(*arguments),
            "later": run(*arguments),
            "words alone": run(*arguments, "--embedding-model=none", "--out=words"),
            "apply": run("apply", "topics", str(TABLES / table)),
            "help": run("--help"),
            "report MB": Path(folder, "topics/report.html").stat().st_size / 1e6,
        }


if __name__ == "__main__":
    show("Seconds", collect("command", fit, grid(table=OPTIONS), timed=True))
