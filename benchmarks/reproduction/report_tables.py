"""The tables of docs/reproduction.md, made from the results."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from reproduction import models
from reproduction.protocol import read
from reproduction.topics import REDUCED
from reproduction.vectors import CORPORA, MODELS
from sktopic.inspection import align_topics

_NAMES = {"npmi": "NPMI", "accuracy": "accuracy"}
#: The measures of each corpus. ``gn`` has no labels.
_COLUMNS = [*product(("20ng", "m10"), _NAMES), ("gn", "npmi")]
#: A score that is further below the paper's is marked.
_SHORTFALL = 0.03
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


def published() -> pd.DataFrame:
    """Tables III and VI, with the paper's figures in brackets."""
    ours, paper = _scores("published"), _PAPER.set_index(["corpus", "model"])

    def cell(corpus: str, model: str, measure: str) -> str:
        own, theirs = (table.at[(corpus, model), measure] for table in (ours, paper))
        text = f"**{_text(own)}**" if theirs - own > _SHORTFALL else _text(own)
        return text if np.isnan(theirs) else f"{text} ({_text(theirs)})"

    columns = {
        f"`{corpus}` {_NAMES[measure]}": [cell(corpus, m, measure) for m in models.ROWS]
        for corpus, measure in _COLUMNS
    }
    return pd.DataFrame(columns, pd.Index(models.ROWS, name="Model"))


def training_time() -> pd.DataFrame:
    """Table VII: how much longer a fit takes with negatives."""
    runs = read("accuracy-published").query("corpus == '20ng'")
    seconds = {
        "Here": runs.groupby("model")["cpu_seconds"].mean(),
        "Paper": _PAPER.query("corpus == '20ng'").set_index("model")["seconds"],
    }
    times = pd.DataFrame(seconds).T
    longer = {name: times[f"{name}-Neg"] / times[name] - 1 for name in models.BACKBONES}
    return pd.DataFrame(longer).map(_text, form=".0%").rename_axis("Negatives add")


def shortfalls() -> pd.DataFrame:
    """Return the further fits of the rows that are furthest below the paper's."""
    table = read("shortfalls").pivot_table(
        "score",
        ["corpus", "model", "measure"],
        "check",
        lambda scores: ", ".join(map(_text, scores)),
    )
    names = {"seed": "Another seed", "code": "Other code", "topics": "Another count"}
    table.index = pd.Index(
        [f"{model}, `{corpus}` {_NAMES[key]}" for corpus, model, key in table.index],
        name="Score",
    )
    return table[list(names)].rename(columns=names)


def defaults() -> pd.DataFrame:
    """Tables III and VI with our defaults, less the NPMI that the benchmarks have."""
    scores = _scores("default")
    scores.loc[pd.IndexSlice[:, ["GSM", "NMF", "LDA"]], "npmi"] = np.nan
    columns = {
        f"`{corpus}` {_NAMES[measure]}": scores.loc[corpus, measure].map(_text)
        for corpus, measure in _COLUMNS
        if (corpus, measure) != ("20ng", "npmi")
    }
    rows = models.BACKBONES + models.UNPAIRED + models.FURTHER
    return pd.DataFrame(columns).loc[rows].rename_axis("Model")


def _interval(differences: pd.Series) -> str:
    """Return the mean of paired differences, and half of its 95% t interval."""
    half = stats.t.ppf(0.975, len(differences) - 1) * differences.sem()
    return f"{_text(differences.mean(), '+.3f')} ± {half:.3f}"


def ablation() -> pd.DataFrame:
    """Return the paired differences in NPMI."""
    rows = {}
    for (settings, corpus), runs in read("ablation").groupby(
        ["settings", "corpus"], sort=False
    ):
        scores = runs.pivot_table(
            "npmi", "seed", ["topic_dropout", "negative_sampling"]
        )
        dropout, neither = scores[0.2, False], scores[0.0, False]
        rows[f"`{corpus}`, {settings}"] = {
            "Removing dropout adds": _interval(neither - dropout),
            "Negatives add, with dropout": _interval(scores[0.2, True] - dropout),
            "Negatives add, without": _interval(scores[0.0, True] - neither),
        }
    return pd.DataFrame(rows).T.rename_axis("NPMI")


def larger_weights() -> pd.DataFrame:
    """Return the paired differences from the default model without negatives."""
    plain = read("ablation").query(
        "settings == 'default' and topic_dropout == 0 and not negative_sampling"
    )
    keys = ["corpus", "seed"]
    weighted = read("weights").set_index([*keys, "negative_weight"])["npmi"]
    gains = weighted - plain.set_index(keys)["npmi"]
    table = gains.groupby(["negative_weight", "corpus"]).agg(_interval).unstack()
    return table.rename(columns="`{}`".format).rename_axis("λ")


def aligned_topics() -> pd.DataFrame:
    """Tables IV, V and VIII: each model's partner of GPTopic's first topic."""
    runs = read("topics").query("corpus == '20ng'").set_index("model")
    anchors = [words.split() for words in _GPTOPIC]
    table = pd.DataFrame({"**GPTopic**": _GPTOPIC})
    for model in REDUCED:
        topics = runs.loc[model, "words"].str.split().tolist()
        pairs = align_topics(anchors, topics).dropna().sort_values("first")
        table[model] = [" ".join(topics[partner]) for partner in pairs["second"]]
    return table.iloc[0].rename_axis("Model").to_frame("Top words")


def clusters() -> pd.DataFrame:
    """Figures 5a and 5b of Shamanta et al."""
    medians = read("clusters").groupby(["model", "corpus"]).median()
    cells = medians["ari"].map(_text) + ", " + medians["nmi"].map(_text)
    table = cells.unstack().loc[list(MODELS), list(CORPORA)]
    return table.rename(columns="`{}`".format).rename_axis("ARI, NMI")
