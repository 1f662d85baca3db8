"""Whether names describe their topics, long texts keep themes, and intervals hold."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from corpora import N_TOPICS, REVIEWS, fetch, is_available
from harness import Row, collect, grid, show
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.pipeline import make_pipeline

import sktopic
from sktopic import ContrastTM, Passages, TopicVectorizer
from sktopic.datasets import fetch_speeches
from sktopic.inspection import document_table, top_words, topic_effects, topic_table

N_DRAWS = 200


def build(name: str, n_topics: int, seed: int) -> Any:
    """Return an unfitted model that takes text."""
    if name == "NMF":
        nmf = NMF(n_topics, random_state=seed)
        return make_pipeline(TopicVectorizer(), TfidfTransformer(), nmf)
    return getattr(sktopic, name)(n_topics, random_state=seed)


def names(corpus: str, model: str, seed: int) -> Row:
    """Score the first three words, and the names, as marks of their topics."""
    if corpus == "reviews":
        texts = pd.read_csv(REVIEWS, sep="\t")["verified_reviews"].fillna("").tolist()
    else:
        texts = fetch(corpus).data
    fitted = build(model, N_TOPICS.get(corpus, 12), seed).fit(texts)
    vectorizer = fitted[0] if model == "NMF" else fitted.vectorizer_
    counts = vectorizer.transform(texts).tocsc()
    table = topic_table(fitted, texts)
    tops = document_table(fitted, texts)["topic"].fillna(-1).to_numpy()

    def f1(topic: int, words: list[str]) -> float:
        columns = [vectorizer.vocabulary_[word.replace(" ", "_")] for word in words]
        holds = counts[:, columns].getnnz(axis=1) > 0
        return 2 * np.sum(holds & (tops == topic)) / (holds.sum() + sum(tops == topic))

    used = table.index[~table["unused"]]
    first = [f1(t, top_words(fitted, 3)[t]) for t in used]
    named = [f1(t, table.at[t, "name"].split(", ")) for t in used]
    return {
        "first words, mean": np.mean(first),
        "name, mean": np.mean(named),
        "first words, worst": min(first),
        "name, worst": min(named),
        "vague": table["vague"].sum(),
    }


def speech_passages() -> tuple[Any, pd.DataFrame]:
    """Return a model of the speeches' passages, and those with all their columns."""
    speeches = fetch_speeches().frame
    model = Passages(ContrastTM(15, random_state=0)).fit(speeches["text"])
    passages = model.transform_passages(speeches["text"])
    passages = passages.join(speeches.drop(columns="text"), on="document")
    return model.estimator_, passages


def whole_speeches(model: str, seed: int) -> Row:
    """Compare whole speeches with their passages, as text and as a matrix."""
    (_, passages), texts = speech_passages(), fetch_speeches().data
    fitted = build(model, 15, seed).fit(passages["text"].tolist())
    shares = pd.DataFrame(fitted.transform(passages["text"].tolist()))
    means = shares.groupby(passages["document"].to_numpy()).mean().to_numpy()
    forms = {"text": texts, "matrix": fitted.vectorizer_.transform(texts)}
    return {
        name: np.abs(fitted.transform(X) - means).max(axis=1).mean()
        for name, X in forms.items()
    }


def made_up_party(dealt_by: str, groups: str, seed: int) -> Row:
    """Count the p-values under 0.05 for a party that is dealt at random."""
    (model, passages), rng = speech_passages(), np.random.default_rng(seed)
    units = passages[dealt_by].factorize()[0]
    X = model.vectorizer_.transform(passages["text"])
    mixtures, p_values = passages.filter(like="topic_").to_numpy(), []
    for _ in range(N_DRAWS):
        data = {"party": rng.permutation(np.arange(units.max() + 1) % 2)[units]}
        sources = None if groups == "none" else passages[groups].to_numpy()
        table = topic_effects(
            model, X, "party", data, groups=sources, mixtures=mixtures
        )
        p_values += table["p_value"].tolist()
    return {"under 0.05": np.mean(np.array(p_values) < 0.05)}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    corpora = ["reviews"] * REVIEWS.exists() + ["ohsumed"] * is_available("ohsumed")
    cases = grid(corpus=[*corpora, "20ng-raw"], model=["ContrastTM", "GSM", "NMF"])
    show("F1 of names", collect("names", names, cases, timed=False))
    cases = grid(model=["ContrastTM", "GSM", "ProdLDA", "BAT", "TopicVec"])
    table = collect("whole-speeches", whole_speeches, cases, timed=False, n_seeds=1)
    show("Largest error in a whole speech's shares", table)
    cases = [
        {"dealt_by": "document", "groups": "none"},
        {"dealt_by": "document", "groups": "document"},
        {"dealt_by": "president", "groups": "president"},
    ]
    table = collect("made-up-party", made_up_party, cases, timed=False, n_seeds=1)
    show("A made-up party", table)
