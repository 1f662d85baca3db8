"""Turn the state in a file of format 2 into the current one.

That format gained keys over time, so its earlier files lack some. ContrastTM had broad
topics alone, and kept their centres among its weights.
"""

from itertools import filterfalse
from os import PathLike
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
import pandas as pd

from sktopic._data.categories import tidy_label
from sktopic._embeddings.cache import HIDDEN, digest_of_files, file_names, model_version
from sktopic._text.splitting import Splitter

State = dict[str, Any]


def from_format_2(state: State) -> State:
    """Return the current state of a model, of ``Passages`` or of a vectorizer."""
    if "learned" in state:
        return _vectorizer(state)
    if "inner" in state:
        params = state["params"]
        return state | {
            "inner": from_format_2(state["inner"]),
            "params": params | {"estimator": _with_vectorizer(params["estimator"])},
        }
    unweighted = {"sublinear": False, "usual_length": None, "long_length": None}
    return state | {
        "params": _with_vectorizer(state["params"]),
        "changed_params": _with_vectorizer(state["changed_params"]),
        "weighting": unweighted | state["weighting"],
        "input": _input(state["input"]),
        **(_topics(state) if state.get("usage") else {"topics": None}),
    }


def _topics(state: State) -> State:
    """Return ContrastTM's topics, and the weights without them."""
    weights = dict(state["weights"])
    vectors, log_sizes = (weights.pop(name).numpy() for name in ("topics", "log_sizes"))
    centres = {
        "vectors": vectors,
        "log_sizes": log_sizes,
        "parents": np.arange(len(vectors)),
        "stability": np.full(len(vectors), np.nan),
        "lens": None,
    }
    topics = {
        "centres": centres,
        "usage": state["usage"],
        "steering": state.get("steering"),
        "splits": state.get("splits", ()),
    }
    return {"weights": weights, "topics": topics}


def _input(old: State) -> State:
    covariates = {
        kind: list(map(_covariate, columns))
        for kind, columns in old["covariates"].items()
    }
    return _with_vectorizer(old) | {
        "covariates": covariates,
        "tags": _tidied(old["tags"]),
        "embedder": old["embedder"] and _embedder(old["embedder"]),
        "is_spelled": False,
        "by_clause": False,
        "codebook": old.get("codebook"),
    }


def _covariate(old: State) -> State:
    if old["categories"] is None:
        return old
    return old | {"categories": pd.Index(_tidied(old["categories"]), dtype=object)}


def _tidied(labels: Any) -> list[Any]:
    """Spell labels as input is now read. Of two that become one, the tidy one stays."""
    taken, tidied = set(labels), []
    for label in labels:
        tidy = tidy_label(label) or ("" if isinstance(label, str) else label)
        tidied.append(label if tidy in taken else tidy)
        taken.add(tidy)
    return tidied


def _embedder(old: State) -> State:
    embedder, source = {"prefix": "", "revision": None} | old, old["source"]
    # A stranger's file can name any folder, and only that of a model is worth reading.
    if isinstance(source, str | PathLike) and any(
        Path(source, name).is_file() for name in ("modules.json", "config.json")
    ):
        # A digest could cover hidden files too, and Windows sorted paths without case.
        names = file_names(Path(source))
        if any(
            old["version"] == digest_of_files(Path(source), files)
            for order in (names, sorted(names, key=PureWindowsPath))
            for files in (filterfalse(HIDDEN.search, order), order)
        ):
            embedder["version"] = model_version(source)
    return embedder


def _with_vectorizer(old: State) -> State:
    vectorizer = old.get("vectorizer")
    return old | {"vectorizer": _vectorizer(vectorizer)} if vectorizer else old


def _vectorizer(old: State) -> State:
    if old["class"] != "TopicVectorizer" or not old["learned"]:
        return old
    learned = {
        "whole_words": frozenset(),
        "stop_runs": (),
        "negation": None,
        "lemmas": None,
    } | old["learned"]
    if learned.get("rates") is None:
        learned["rates"] = np.zeros(len(learned["words"]))
    learned["splitting"] = splitting = dict(learned["splitting"])
    # Its words in scripts without spaces are what stood between punctuation.
    splitting["breaks_words"] = False
    if splitting.pop("edition", 1) == 1:
        learned |= _respelled(learned)
    return old | {"learned": learned}


def _respelled(learned: State) -> State:
    """Count each word as the first rules spelled it, which kept every mark.

    Those knew no language and no lemmas. Of two words that are now spelled alike, one
    gets the counts of both.
    """
    splitting = learned["splitting"]
    spell = Splitter(splitting["lowercase"], breaks_words=False).spell
    # The parts of phrases come last, so that no word loses its column to one.
    words = [*learned["words"], *(part for pair in learned["phrases"] for part in pair)]
    forms = {spell(word): word for word in reversed(words)}
    taken = learned["stop_words"].union(learned["common_words"], words)
    forms = {new: old for new, old in forms.items() if new not in taken}
    kept = frozenset(map(spell, splitting["keep_words"]))
    return {
        "splitting": splitting | {"keep_words": kept},
        "whole_words": frozenset(forms),
        "lemmas": {"fixed": frozenset(), "forms": forms} if forms else None,
    }
