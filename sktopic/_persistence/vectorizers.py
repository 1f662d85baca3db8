"""The state of a vectorizer, as plain data."""

from dataclasses import fields
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from sktopic._persistence.slots import Slots
from sktopic._text.analyzer import Analyzer
from sktopic._text.lemmas import Lemmas
from sktopic._text.negation import Negation
from sktopic._text.own_text import Form
from sktopic._text.splitting import Splitter
from sktopic._text.vectorize import set_vocabulary
from sktopic._text.vectorizer import TopicVectorizer
from sktopic._utils.values import NotDataError

VECTORIZERS = {
    cls.__name__: cls for cls in (TopicVectorizer, CountVectorizer, TfidfVectorizer)
}
#: The public attributes of a fitted vectorizer.
VECTORIZER_ATTRIBUTES = {
    "vocabulary_",
    "fixed_vocabulary_",
    "languages_",
    "phrases_",
    "stop_words_",
    "common_words_",
    "min_df_",
    "max_df_",
}


def describe_vectorizer(vectorizer: Any, slots: Slots, prefix: str) -> Any:
    """Return its class, parameters and learned state. Slots get the ``prefix``."""
    if vectorizer is None:
        return None
    if type(vectorizer) not in VECTORIZERS.values():
        raise NotDataError(type(vectorizer).__name__)
    params = vectorizer.get_params(deep=False)
    learned: Any = None
    if "dtype" in params:
        params["dtype"] = np.dtype(params["dtype"])
    if hasattr(vectorizer, "vocabulary_"):
        learned = {"words": list(vectorizer.get_feature_names_out())}
        if isinstance(vectorizer, TopicVectorizer):
            learned |= _describe_rules(vectorizer, slots, prefix)
        else:
            learned["idf"] = getattr(vectorizer, "idf_", None)
    return {
        "class": type(vectorizer).__name__,
        "params": slots.leave_code_out(params, prefix),
        "learned": learned,
    }


def restore_vectorizer(state: Any) -> Any:
    """Return the vectorizer that ``describe_vectorizer`` described."""
    if state is None:
        return None
    params, learned = dict(state["params"]), state["learned"]
    if "dtype" in params:
        params["dtype"] = params["dtype"].type
    vectorizer = VECTORIZERS[state["class"]](**params)
    if learned and isinstance(vectorizer, TopicVectorizer):
        _restore_rules(vectorizer, learned)
    elif learned:
        set_vocabulary(vectorizer, learned["words"], learned["idf"])
    return vectorizer


def _describe_rules(vectorizer: Any, slots: Slots, prefix: str) -> dict[str, Any]:
    analyzer, splitter = vectorizer._analyzer_, vectorizer._analyzer_.splitter
    splitting = {
        field.name: getattr(splitter, field.name) for field in fields(splitter)
    }
    listed = vectorizer.stop_words_.union(vectorizer.vocabulary_)
    return {
        "splitting": slots.leave_code_out(splitting, prefix),
        "form": analyzer.form and analyzer.form.as_data(),
        "passages": analyzer.passages,
        "whole_words": analyzer.whole_words - listed,
        "stop_runs": analyzer.stop_runs,
        "negation": analyzer.negation and vars(analyzer.negation),
        "lemmas": analyzer.lemmas and vars(analyzer.lemmas),
        "phrases": vectorizer.phrases_,
        "kept_words": vectorizer._kept_,
        "stop_words": vectorizer.stop_words_,
        "common_words": vectorizer.common_words_,
        "min_df": vectorizer.min_df_,
        "max_df": vectorizer.max_df_,
        "rates": vectorizer._rates_,
        "language_shares": list(vectorizer._shares_.items()),
    }


def _restore_rules(vectorizer: Any, learned: dict[str, Any]) -> None:
    vectorizer.vocabulary_ = {word: i for i, word in enumerate(learned["words"])}
    negation, lemmas = learned["negation"], learned["lemmas"]
    vectorizer._analyzer_ = Analyzer(
        Splitter(**learned["splitting"]),
        learned["passages"],
        learned["phrases"],
        learned["stop_words"].union(learned["words"], learned["whole_words"]),
        learned["stop_runs"],
        negation and Negation(**negation),
        lemmas and Lemmas(**lemmas),
        Form.from_data(form) if (form := learned.get("form")) else None,
    )
    vectorizer.phrases_, vectorizer._kept_ = learned["phrases"], learned["kept_words"]
    vectorizer.stop_words_ = learned["stop_words"]
    vectorizer.common_words_ = learned["common_words"]
    vectorizer.min_df_, vectorizer.max_df_ = learned["min_df"], learned["max_df"]
    vectorizer._rates_ = learned["rates"]
    vectorizer.languages_ = vectorizer._analyzer_.splitter.languages
    vectorizer._shares_ = dict(learned.get("language_shares", ()))
