import pytest

from tests.inspection.known import map_by_pca


@pytest.fixture(autouse=True)
def _quick_map(monkeypatch):
    map_by_pca(monkeypatch)
