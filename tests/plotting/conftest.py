import matplotlib
import pytest
from matplotlib import pyplot

from tests.inspection.known import map_by_pca

matplotlib.use("agg")


@pytest.fixture(autouse=True)
def _quick_map_and_closed_figures(monkeypatch):
    map_by_pca(monkeypatch)
    yield
    pyplot.close("all")
