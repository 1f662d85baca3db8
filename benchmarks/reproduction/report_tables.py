"""The tables of docs/reproduction.md, made from the results."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from reproduction import models
from reproduction.protocol import read
from reproduction.topics import ANCHOR, REDUCED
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
#: Each picks a theme of Tables IV and V: the anchor's topic with most of these words.
_THEMES = ["currency bank money", "orbit launch satellite", "writer poet novel"]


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
    runs = read("coherence-published").query("corpus == '20ng' and n_components == 20")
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


def _topics(corpus: str, model: str) -> list[list[str]]:
    rows = read("topics").set_index(["corpus", "model"]).sort_index()
    return rows.loc[(corpus, model)].sort_values("topic")["words"].str.split().tolist()


def _partners(first: list[list[str]], second: list[list[str]]) -> list[str]:
    """Return the words of the partner of each of the first topics."""
    pairs = align_topics(first, second).dropna(subset="first").sort_values("first")
    return [" ".join(second[partner]) for partner in pairs["second"]]


def aligned_topics() -> pd.DataFrame:
    """Tables IV and V."""
    anchor = _topics("wiki", ANCHOR)
    chosen = [
        np.argmax([len({*theme.split()} & {*words}) for words in anchor])
        for theme in _THEMES
    ]
    partners = {name: _partners(anchor, _topics("wiki", name)) for name in REDUCED}
    table = pd.DataFrame(partners).loc[chosen].stack().droplevel(0)
    return table.rename_axis("Model").to_frame("Top words")


def gptopic() -> pd.DataFrame:
    """Table VIII."""
    ours = _partners([words.split() for words in _GPTOPIC], _topics("20ng", ANCHOR))
    return pd.DataFrame({f"Our {ANCHOR}": ours}, pd.Index(_GPTOPIC, name="GPTopic"))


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
