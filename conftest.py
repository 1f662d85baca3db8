"""For the tests and the docstrings' examples alike."""

from collections.abc import Generator, Iterator
from doctest import UnexpectedException
from importlib.util import find_spec
from typing import Any

import matplotlib
import pytest
import torch
from matplotlib import pyplot

from sktopic.datasets import _fetchers
from sktopic.datasets._download import load_local
from tests import helpers

matplotlib.use("agg")

_SLOW_TIMEOUT = 900


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Mark the models' examples, which are whole fits, and give slow tests longer."""
    for item in items:
        if item.nodeid.startswith("sktopic/_models/"):
            item.add_marker(pytest.mark.slow)
        if item.get_closest_marker("slow"):
            item.add_marker(pytest.mark.timeout(_SLOW_TIMEOUT))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, object, object]:
    """Hold a test to its marks. A fixture would come too late for wider fixtures."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(helpers, "IS_SLOW", bool(item.get_closest_marker("slow")))
        if not item.get_closest_marker("cuda"):
            patch.setattr(torch.cuda, "is_available", lambda: False)
            patch.setenv("CUDA_VISIBLE_DEVICES", "")
        if not find_spec("gensim") and item.path.name != "test_fetchers.py":
            patch.setattr(_fetchers, "fetch", _local_copy)
        return (yield)


def _local_copy(source: Any, *args: Any, **kwargs: Any) -> Any:
    return load_local(source.name) or pytest.skip(f"{source.name} needs a download")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call() -> Generator[None, object, object]:
    """Skip what needs gensim, where there is none."""
    try:
        return (yield)
    except (AssertionError, ImportError, UnexpectedException) as error:
        # Doctests and scikit-learn's checks wrap the error.
        is_doctest = isinstance(error, UnexpectedException)
        cause = error.exc_info[1] if is_doctest else error.__cause__ or error
        if getattr(cause, "name", None) == "gensim" and not find_spec("gensim"):
            pytest.skip("gensim is not installed")
        raise


@pytest.fixture(autouse=True)
def _closed_figures() -> Iterator[None]:
    yield
    pyplot.close("all")
