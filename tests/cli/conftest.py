import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from sktopic._cli.main import main


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(empty_folder, capsys):
    """Run the command in an empty folder, and return its status and its output.

    ``fit`` uses words alone, which needs no download, unless ``encoder=True``.
    """

    def call(line, *more, encoder=False):
        arguments = [*line.split(), *map(str, more)]
        if arguments[:1] == ["fit"] and not encoder:
            arguments.insert(1, "--embedding-model=none")
        try:
            status = main(arguments)
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return call


@pytest.fixture(scope="session")
def survey(planted):
    return pd.DataFrame(
        {
            "id": [f"{n:03}" for n in range(150)],
            "body": planted.data[:150],
            "region": np.where(planted.target[:150] == 2, "EU", "NA"),
            "created": [f"{13 + n % 9}/0{1 + n % 5}/2024" for n in range(150)],
        }
    )


@pytest.fixture(scope="session")
def fitted(survey, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fitted")
    table = survey.assign(body=survey["body"].mask(survey.index == 3, ""))
    table.to_csv(folder / "in.csv", index=False)
    options = ["--by", "region", "--date", "created", "--out", f"{folder}/out"]
    assert main(["fit", f"{folder}/in.csv", "--embedding-model=none", *options]) == 0
    return folder / "out"


@pytest.fixture
def topics(fitted, empty_folder):
    """A copy of the fitted folder, to edit."""
    return Path(shutil.copytree(fitted, "topics"))
