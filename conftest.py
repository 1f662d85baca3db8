"""For the tests and the docstrings' examples alike."""

from collections.abc import Iterator

import matplotlib
import pytest
from matplotlib import pyplot

from tests.inspection.known import map_by_pca

matplotlib.use("agg")


@pytest.fixture(autouse=True)
def _quick_map_in_docstrings(
    request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch
) -> None:
    # Each process that uses UMAP first compiles it for a minute.
    if isinstance(request.node, pytest.DoctestItem):
        map_by_pca(monkeypatch)


@pytest.fixture(autouse=True)
def _closed_figures() -> Iterator[None]:
    yield
    pyplot.close("all")
