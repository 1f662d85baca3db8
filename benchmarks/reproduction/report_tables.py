"""The tables of docs/reproduction.md, made from the results."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from reproduction import models
from reproduction.protocol import read
from reproduction.topics import REDUCED
from reproduction.vectors import CORPORA, MODELS
from sktopic.inspection import align_topics

_NAMES = {"npmi": "NPMI", "c_v": "C_V", "irbo": "IRBO", "accuracy": "Accuracy"}
_PAPER = pd.read_csv(Path(__file__).with_name("adhya-2024.csv"))
#: Table VIII of Adhya et al.
_GPTOPIC = [
    "armenian turkish israeli jewish account argue genocide attack arab greek",
    "encryption clipper phone escrow wait security ticket secure stock agency",
    "monitor modem kind port vga learn mhz mode height serial",
    "player profit hit guilty goal motor baseball illegal playoff period",
]


def _text(value: float, form: str = ".3f") -> str:
    text = format(value, form.replace(".", "z."))  # No negative zero
    return "" if np.isnan(value) else text.replace("-", "\u2212")


def _scores(settings: str) -> pd.DataFrame:
    """Return medians over seeds, averaged over topic counts, as the paper does."""
    keys = ["corpus", "model"]
    accuracy = read(f"accuracy-{settings}").groupby(keys)["accuracy"].median()
    runs = read(f"coherence-{settings}").drop(columns="settings")
    medians = runs.groupby([*keys, "n_components"]).median()
    return medians.groupby(keys).mean().join(accuracy)


def _beside_paper(corpus: str) -> pd.DataFrame:
    ours = _scores("published").loc[corpus].reindex(models.ROWS)
    paper = _PAPER.set_index(["corpus", "model"]).loc[corpus]
    columns = {
        name: ours[key].map(_text)
        + paper[key].map(lambda value: "" if np.isnan(value) else f" ({_text(value)})")
        for key, name in _NAMES.items()
        if ours[key].notna().any()
    }
    return pd.DataFrame(columns).loc[models.ROWS].rename_axis("Model")


def published_20ng() -> pd.DataFrame:
    """Tables III and VI."""
    return _beside_paper("20ng")


def published_m10() -> pd.DataFrame:
    """Tables III and VI."""
    return _beside_paper("m10")


def published_gn() -> pd.DataFrame:
    """Table III."""
    return _beside_paper("gn")


def training_time() -> pd.DataFrame:
    """Table VII."""
    runs = read("coherence-published").drop(columns="cpu_seconds")
    runs = runs.merge(read("accuracy-published")).query("corpus == '20ng'")
    ours = runs.groupby("model")[["cpu_seconds", "npmi"]].mean()
    paper = _PAPER.query("corpus == '20ng'").set_index("model")
    paper = paper[["seconds", "npmi_at_20_topics"]].set_axis(ours.columns, axis=1)

    def summary(table: pd.DataFrame) -> pd.DataFrame:
        plain = table.loc[models.BACKBONES]
        other = table.loc[plain.index + "-Neg"].set_axis(plain.index)
        longer = other["cpu_seconds"] / plain["cpu_seconds"] - 1
        return pd.DataFrame(
            {
                "Seconds": plain["cpu_seconds"].map("{:.0f}".format),
                "Negatives add, in time": longer.apply(_text, form=".0%"),
                "In NPMI": (other["npmi"] - plain["npmi"]).apply(_text, form="+.3f"),
            }
        )

    return (summary(ours) + " (" + summary(paper) + ")").rename_axis("Model")


def shortfalls() -> pd.DataFrame:
    """Return the published rows that are over 0.03 below the paper's."""
    measures, keys = ["npmi", "accuracy"], ["corpus", "model", "measure"]
    ours = _scores("published")[measures].stack().rename_axis(keys)
    paper = _PAPER.set_index(keys[:2])[measures].stack().rename_axis(keys)
    table = pd.DataFrame({"Paper": paper, "Ours": ours})
    table = table[table["Paper"] - table["Ours"] > 0.03].map(_text)
    again = read("shortfalls").pivot_table(
        "score", keys, "check", lambda scores: ", ".join(map(_text, scores))
    )
    names = {"seed": "Another seed", "code": "Other code", "topics": "Another count"}
    table = table.join(again[list(names)].rename(columns=names))
    table = table.rename(index="`{}`".format, level=0).rename(index=_NAMES, level=2)
    return table.rename_axis(["Corpus", "Model", "Measure"])


def _defaults(*keys: str) -> pd.DataFrame:
    scores = _scores("default")
    columns = {
        f"`{corpus}` {_NAMES[key]}": scores.loc[corpus, key].map(_text)
        for corpus in ("20ng", "m10", "gn", "wiki")
        for key in keys
        if scores.loc[corpus, key].notna().any()
    }
    return pd.DataFrame(columns).loc[models.ROWS + models.FURTHER].rename_axis("Model")


def default_npmi_and_accuracy() -> pd.DataFrame:
    """Tables III and VI, with our defaults."""
    return _defaults("npmi", "accuracy")


def default_c_v_and_irbo() -> pd.DataFrame:
    """Table III, with our defaults."""
    return _defaults("c_v", "irbo")


def _interval(differences: pd.Series) -> str:
    """Return the mean of paired differences, and half of its 95% t interval."""
    if differences.isna().all():
        return ""
    half = stats.t.ppf(0.975, len(differences) - 1) * differences.sem()
    return f"{_text(differences.mean(), '+.3f')} ± {half:.3f}"


def _effects(metric: str) -> pd.DataFrame:
    runs = read("ablation").dropna(subset=metric)
    rows = {}
    for (settings, corpus), cell in runs.groupby(["settings", "corpus"], sort=False):
        scores = cell.pivot_table(
            metric, "seed", ["topic_dropout", "negative_sampling"]
        )
        dropout, neither = scores[0.2, False], scores[0.0, False]
        rows[settings, f"`{corpus}`"] = {
            "With dropout": _text(dropout.mean()),
            "Removing dropout adds": _interval(neither - dropout),
            "Negatives add, with dropout": _interval(scores[0.2, True] - dropout),
            "Negatives add, without": _interval(scores[0.0, True] - neither),
        }
    return pd.DataFrame(rows).T.rename_axis(["Settings", "Corpus"])


def ablation_npmi() -> pd.DataFrame:
    """Return the paired differences in NPMI."""
    return _effects("npmi")


def ablation_accuracy() -> pd.DataFrame:
    """Return the paired differences in accuracy."""
    return _effects("accuracy")


def larger_weights() -> pd.DataFrame:
    """Return the paired differences from the default model without negatives."""
    plain = read("ablation").query(
        "settings == 'default' and topic_dropout == 0 and not negative_sampling"
    )
    keys, metrics = ["corpus", "seed"], ["npmi", "accuracy"]
    weighted = read("weights").set_index([*keys, "negative_weight"])[metrics]
    gains = weighted - plain.set_index(keys)[metrics]
    table = gains.groupby(["corpus", "negative_weight"]).agg(_interval)
    table = table.rename(index="`{}`".format, level="corpus").rename(columns=_NAMES)
    return table.rename_axis(["Corpus", "λ"])


def aligned_topics() -> pd.DataFrame:
    """Tables IV, V and VIII: each model's partners of GPTopic's topics."""
    runs = read("topics").query("corpus == '20ng'").set_index("model")
    anchors = [words.split() for words in _GPTOPIC]
    table = pd.DataFrame({"**GPTopic**": _GPTOPIC})
    for model in REDUCED:
        topics = runs.loc[model, "words"].str.split().tolist()
        pairs = align_topics(anchors, topics).dropna().sort_values("first")
        table[model] = [" ".join(topics[partner]) for partner in pairs["second"]]
    return table.stack().droplevel(0).rename_axis("Model").to_frame("Top words")


def clusters() -> pd.DataFrame:
    """Figures 5 to 7 of Shamanta et al."""
    medians = read("clusters").groupby(["corpus", "model"]).median()
    medians = medians.reindex(pd.MultiIndex.from_product([CORPORA, MODELS]))
    names = {"ari": "ARI", "nmi": "NMI", "dunn": "Dunn", "silhouette": "Silhouette"}
    table = medians[list(names)].map(_text).rename(columns=names)
    table["Enriched topics"] = medians["enriched"].apply(_text, form=".0f")
    return table.rename(index="`{}`".format, level=0).rename_axis(["Corpus", "Model"])


def tag_agreement() -> pd.DataFrame:
    """Figure 7 of Shamanta et al., at one tag for each document."""
    names = {
        "same_topic": "Pairs in one topic that share a tag",
        "different_topic": "Pairs in two topics that share none",
    }
    runs = read("clusters").query("corpus == 'ohsumed'")
    medians = runs.groupby("model")[list(names)].median().loc[list(MODELS)]
    return medians.map(_text).rename(columns=names).rename_axis("Model")
