"""Shared by the tests. Every public topic model found here gets the contract suite."""

import inspect
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

import sktopic
from sktopic._base import BaseTopicModel
from sktopic.datasets import load_octis_corpus

MODELS = [
    member
    for _, member in inspect.getmembers(sktopic, inspect.isclass)
    if issubclass(member, BaseTopicModel)
]
STRATEGIES = [(model, name) for model in MODELS for name in model._strategies]
VARIANTS = [(model, False) for model in MODELS] + STRATEGIES


def variant_id(variant):
    return f"{variant[0].__name__}-{variant[1] or 'vanilla'}"


def real_corpus(name):
    folder = Path(os.environ.get("SKTOPIC_DATA", ""), name)
    if not os.environ.get("SKTOPIC_DATA") or not folder.is_dir():
        pytest.skip(f"SKTOPIC_DATA does not hold {name}")
    return load_octis_corpus(folder)


def match_topics(found, planted):
    """Return each planted topic's partner, and the partner's share of its words."""
    overlap = np.array(
        [[len(set(a) & set(b)) / len(a) for a in found] for b in planted]
    )
    rows, partners = linear_sum_assignment(overlap, maximize=True)
    return partners, overlap[rows, partners]


def weights(model):
    return {
        name: value.cpu().numpy()
        for name, value in model.net_.module_.state_dict().items()
    }


def same_weights(first, second):
    first, second = weights(first), weights(second)
    return all(np.array_equal(first[name], second[name]) for name in first)


def fitted_attributes(estimator):
    return [name for name in vars(estimator) if name.endswith("_")]


def run_python(*args, cwd=None, **env):
    result = subprocess.run(
        [sys.executable, *args],
        cwd=cwd,
        env={**os.environ, **env},
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stderr
    return result
