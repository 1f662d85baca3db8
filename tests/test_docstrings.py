import ast
import inspect

import pytest
from numpydoc.docscrape import NumpyDocString

import sktopic
from sktopic import datasets, inspection, metrics, model_selection, plotting
from tests.helpers import MODELS, fit


def public_callables():
    for module in (sktopic, datasets, inspection, metrics, model_selection, plotting):
        for name in module.__all__:
            member = getattr(module, name)
            if inspect.isfunction(member) or inspect.isclass(member):
                yield pytest.param(member, id=name)
            if inspect.isclass(member):
                for method_name, method in inspect.getmembers(
                    member, inspect.isroutine
                ):
                    if method_name[0] != "_" and method.__module__.startswith(
                        "sktopic"
                    ):
                        yield pytest.param(method, id=f"{name}.{method_name}")


def documented(member, section):
    entries = NumpyDocString(inspect.getdoc(member))[section]
    return [name.strip("*") for entry in entries for name in entry.name.split(", ")]


@pytest.mark.parametrize("member", list(public_callables()))
def test_parameters_are_documented_in_order(member):
    expected = [name for name in inspect.signature(member).parameters if name != "self"]
    assert documented(member, "Parameters") == expected


@pytest.mark.parametrize("member", [p for p in public_callables() if "." not in p.id])
def test_there_is_an_example(member):
    assert ">>>" in "".join(NumpyDocString(inspect.getdoc(member))["Examples"])


@pytest.mark.parametrize("estimator", [*MODELS, sktopic.TopicVectorizer])
def test_attributes_are_documented(estimator, planted):
    quick = {"max_iter": 1} if estimator in MODELS else {}
    X = planted.counts[:20] if quick else planted.data[:20]
    fitted = vars(fit(estimator(**quick), X))
    public = {name for name in fitted if name.endswith("_") and name[0] != "_"}
    assert public <= set(documented(estimator, "Attributes"))


@pytest.mark.parametrize("model", MODELS)
def test_defaults_are_documented(model):
    for entry in NumpyDocString(inspect.getdoc(model))["Parameters"]:
        default = ast.literal_eval(entry.type.partition("default=")[2])
        assert default == getattr(model(), entry.name)
        assert entry.desc
