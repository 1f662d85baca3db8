import sys
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.text import Text
from scipy.cluster.hierarchy import fcluster
from sklearn.decomposition import NMF
from sklearn.exceptions import NotFittedError
from sklearn.manifold import trustworthiness
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.model_selection import GridSearchCV

from sktopic import ContrastTM, ProdLDA, TopicVec
from sktopic.datasets import make_topic_corpus, make_two_level_corpus
from sktopic.inspection import EditedTopics, topic_tree
from sktopic.metrics import alignment_matrix
from sktopic.plotting import (
    AlignmentDisplay,
    DendrogramDisplay,
    DocumentMapDisplay,
    EffectsDisplay,
    LossCurveDisplay,
    MetricCurveDisplay,
    PrevalenceDisplay,
    SearchHeatmapDisplay,
    TopWordsDisplay,
)
from tests.helpers import run_python
from tests.inspection.known import model_of, nmf_pipeline, true_model

FORMULA = r"_$\nosuch{$"


def prevalence_by(values, **options):
    def draw(model, corpus):
        by = np.resize(values, len(corpus.data))
        return PrevalenceDisplay.from_estimator(
            model, corpus.data, by, mixtures=corpus.mixtures, n_resamples=9, **options
        )

    return draw


def prevalence_by_pairs(model, corpus):
    by = [np.resize(values, len(corpus.data)) for values in ([FORMULA, "b"], [1, 2, 3])]
    return PrevalenceDisplay.from_estimator(model, corpus.data, by, n_resamples=9)


def effects_of(formula, **options):
    def draw(model, corpus):
        rows = np.arange(len(corpus.data))
        data = {"side": np.where(rows % 2, FORMULA, "b"), "year": 1950 + rows % 70}
        return EffectsDisplay.from_estimator(
            model, corpus.data, formula, data, mixtures=corpus.mixtures, **options
        )

    return draw


TOPIC_PLOTS = {
    "words": lambda model, _: TopWordsDisplay.from_estimator(model, n_words=3),
    "lines": prevalence_by(pd.date_range("2020-01-01", periods=9, freq="MS")),
    "curves": effects_of("side * s(year)", by="side"),
    "effects": effects_of("side + year"),
    "map": lambda model, corpus: DocumentMapDisplay.from_estimator(
        model, corpus.data, mixtures=corpus.mixtures, random_state=0
    ),
    "intervals": prevalence_by([FORMULA, "b"]),
    "heatmap": prevalence_by([FORMULA, *"abcdefg"]),
    "pairs": prevalence_by_pairs,
    "tree": lambda model, _: DendrogramDisplay.from_estimator(model),
    "alignment": lambda model, _: AlignmentDisplay.from_estimators(model, model),
}


def legible_texts(figure, monkeypatch):
    """Return the texts that are drawn, none of which may touch another or the edge."""
    boxes, draw = {}, Text.draw

    def record(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text().strip():
            boxes[text] = text.get_window_extent(renderer)

    with monkeypatch.context() as patch:
        patch.setattr(Text, "draw", record)
        figure.draw_without_rendering()
    for text, box in boxes.items():
        assert all(figure.bbox.padded(1).contains(*p) for p in box.get_points()), text
    for first, second in combinations(boxes, 2):
        assert not boxes[first].fully_overlaps(boxes[second]), (first, second)
    return [text.get_text() for text in boxes]


def texts(artists):
    return [artist.get_text() for artist in artists]


@pytest.mark.parametrize("plot", TOPIC_PLOTS)
def test_edits_are_drawn_and_stay_text(plot, planted, monkeypatch):
    model = model_of(planted.components, [FORMULA, *planted.vocabulary[1:]])
    names = {0: FORMULA, 2: "A name that is far too long to be written out " * 3}
    edited = EditedTopics(model, names=names, merged=[[0, 3]], hidden=[1])
    drawn = legible_texts(TOPIC_PLOTS[plot](edited, planted).figure_, monkeypatch)
    assert f"0: {FORMULA}" in drawn
    assert {text[0] for text in drawn if text[1:3] == ": "} == {"0", "2"}


@pytest.fixture(scope="module")
def many():
    return make_topic_corpus(1500, 120, words_per_topic=3, random_state=0)


# The plots with a panel for each topic take seconds, and only repeat their panels.
@pytest.mark.slow
@pytest.mark.parametrize("plot", list(TOPIC_PLOTS)[3:])
def test_120_topics_are_legible(plot, many, monkeypatch):
    drawn = legible_texts(
        TOPIC_PLOTS[plot](true_model(many), many).figure_, monkeypatch
    )
    assert len({text for text in drawn if ": " in text}) == 120


def test_map_labels_follow_the_size_of_the_figure(many, monkeypatch):
    display = TOPIC_PLOTS["map"](true_model(many), many)
    display.figure_.set_size_inches(4, 3)
    assert 10 < len(legible_texts(display.figure_, monkeypatch)) < 120


def test_top_words(planted):
    _, axes = pyplot.subplots(1, 2)
    display = TopWordsDisplay.from_estimator(
        true_model(planted), topics=[3, 1], ax=axes
    )
    assert list(display.axes_) == list(axes)
    assert texts(axes[0].texts) == planted.topics[3][:10]
    widths = [bar.get_width() for bar in axes[1].patches]
    assert widths == pytest.approx(planted.components[1, 30:40])
    assert axes[0].yaxis_inverted()
    with pytest.raises(ValueError, match="4 panels, but ax holds 2"):
        display.plot(axes)
    with pytest.raises(ValueError, match=r"any of \[0, 1, 2, 3\]"):
        display.plot(topics=[4])
    assert len(display.plot(axes[0]).figure_.axes) == 5


def test_map_is_a_sample_on_the_callers_index(planted):
    documents = pd.Series(["", *planted.data], index=range(-1, 400))
    display = DocumentMapDisplay.from_estimator(
        true_model(planted), documents, max_documents=100, random_state=0
    )
    table = display.table
    assert len(display.scatter_.get_offsets()) == 100
    assert np.mean(table["topic"] == planted.target[table.index]) > 0.9
    colors = np.unique(display.scatter_.get_facecolors(), axis=0, return_inverse=True)[
        1
    ]
    assert adjusted_rand_score(colors.ravel(), table["topic"]) == 1
    for label in display.labels_:
        under = table[(table[["x", "y"]] == list(label.xy)).all(axis=1)]
        assert label.get_text().startswith(f"{under['topic'].iloc[0]}:")


@pytest.mark.parametrize(("n_documents", "n_topics"), [(36, 3), (600, 12)])
def test_the_map_keeps_neighbours_and_topics_together(n_documents, n_topics):
    corpus = make_topic_corpus(n_documents, n_topics, concentration=0.1, random_state=0)
    first, second = (
        DocumentMapDisplay.from_estimator(
            true_model(corpus), corpus.data, mixtures=corpus.mixtures, random_state=0
        ).table
        for _ in range(2)
    )
    assert first.equals(second)
    points = first[["x", "y"]]
    assert trustworthiness(np.sqrt(corpus.mixtures[first.index]), points) > 0.9
    assert silhouette_score(points, corpus.target[first.index]) > 0.5 / n_topics**0.25


@pytest.mark.slow
def test_extras_load_late():
    code = "import sys, sktopic.plotting; print(*sys.modules)"
    modules = run_python("-c", code).stdout.split()
    assert "sktopic.plotting" in modules
    assert not {"matplotlib", "jinja2", "torch"} & set(modules)


def test_prevalence(planted):
    model, options = true_model(planted), {"mixtures": planted.mixtures}
    means = pd.DataFrame(planted.mixtures).groupby(planted.target).mean().to_numpy()
    display = PrevalenceDisplay.from_estimator(
        model, planted.data, planted.target, **options
    )
    (ax,) = display.axes_
    assert ax.lines[2].get_xdata() == pytest.approx(means[2])
    ends = np.array(ax.collections[2].get_segments())[:, :, 0]
    assert ends == pytest.approx(display.table.loc[8:11, ["low", "high"]].to_numpy())
    image = display.plot(kind="heatmap", topics=[2, 0]).axes_[0].images[0]
    np.testing.assert_allclose(image.get_array(), means.T[[2, 0]])
    with pytest.raises(ValueError, match="Pass one of"):
        display.plot(kind="pie")

    years = 2000 + planted.target
    axes = PrevalenceDisplay.from_estimator(model, planted.data, years, **options).axes_
    assert axes[1].lines[0].get_xdata().tolist() == [2000, 2001, 2002, 2003]
    assert axes[1].lines[0].get_ydata() == pytest.approx(means[:, 1])


def test_counts_are_shown_and_a_thin_period_is_off_the_line(planted):
    years = [2001] * 199 + [2002] * 2 + [2003] * 199
    display = PrevalenceDisplay.from_estimator(true_model(planted), planted.data, years)
    line, hollow = display.axes_[0].lines
    assert (list(line.get_xdata()), list(hollow.get_xdata())) == ([2001, 2003], [2002])
    assert display.axes_[-1].get_xlabel().startswith("n=2 to 199 a period")
    labels = display.plot(kind="heatmap").axes_[0].get_xticklabels()
    assert texts(labels) == ["2001 (n=199)", "2002 (n=2)", "2003 (n=199)"]


def test_a_line_for_each_group_and_a_table_without_counts(planted):
    by = {"side": ["x", "y"] * 200, "year": [2001] * 200 + [2002] * 200}
    display = PrevalenceDisplay.from_estimator(true_model(planted), planted.data, by)
    own = display.table.query("topic == 0 and side == 'y'")
    assert display.axes_[0].lines[1].get_ydata() == pytest.approx(own["share"])
    assert texts(display.axes_[-1].get_legend().get_texts()) == ["x", "y"]
    bare = PrevalenceDisplay(display.table.loc[:, :"high"]).plot(kind="heatmap")
    assert texts(bare.axes_[0].get_xticklabels())[0] == "x, 2001"


def test_effects(planted):
    display = effects_of("side + s(year)")(true_model(planted), planted)
    (ax,), own = display.axes_, display.table.query("term.str.startswith('side')")
    assert ax.lines[0].get_xdata() == pytest.approx(own["estimate"])
    ends = np.array(ax.collections[0].get_segments())[:, :, 0]
    assert ends == pytest.approx(own[["low", "high"]].to_numpy())
    assert len(display.plot(terms=["s(year)[0]", "s(year)[1]"]).axes_) == 2
    with pytest.raises(ValueError, match="Pass a list of any of"):
        display.plot(terms=["year"])


def test_dendrograms(planted):
    related = np.array([[3, 0, 1, 0], [0, 3, 0, 1], [1, 0, 3, 0], [0, 1, 0, 3]])
    model = model_of(related @ planted.components, planted.vocabulary)
    display = DendrogramDisplay.from_estimator(model)
    assert (
        adjusted_rand_score(fcluster(display.linkage, 2, "maxclust"), [0, 1] * 2) == 1
    )

    pairs = [{"t0w00", "t2w00"}, {"t1w00", "t3w00"}]
    drawn = [set(text.split(", ")) for text in texts(display.ax_.texts)]
    assert all(any(pair <= words for words in drawn) for pair in pairs)

    labels = [f"{topic}{'ab'[row % 2]}" for row, topic in enumerate(planted.target)]
    display = DendrogramDisplay.from_estimator(
        true_model(planted), planted.data, labels
    )
    leaves = [text[0] for text in texts(display.ax_.get_yticklabels())]
    assert len(leaves) == 8
    assert leaves[::2] == leaves[1::2]
    with pytest.raises(ValueError, match="both X and labels"):
        DendrogramDisplay.from_estimator(model, planted.data)
    with pytest.raises(ValueError, match="400 documents, but labels has 3"):
        DendrogramDisplay.from_estimator(model, planted.data, labels[:3])
    with pytest.raises(ValueError, match="3 vectors and 2 names"):
        DendrogramDisplay.from_vectors(np.eye(3), "ab")


def test_a_parent_is_named_between_its_branches(monkeypatch):
    corpus = make_two_level_corpus(random_state=0)
    seeds = {name: words[:2] for name, words in zip("ABCD", corpus.topics, strict=True)}
    model = ContrastTM(4, seed_topics=seeds, max_iter=2, random_state=0).fit(
        corpus.data
    )
    ax = DendrogramDisplay.from_tree(topic_tree(model, corpus.data)).ax_
    rows = {t.get_text()[3]: t.get_position()[1] for t in ax.get_yticklabels()}
    assert "0: A (25%)" in legible_texts(ax.figure, monkeypatch)
    parents = [text for text in ax.texts if " + " in text.get_text()]
    assert len(parents) == 2
    for text in parents:
        first, _, second, size = text.get_text().split()
        assert {first, second} in ({"A", "B"}, {"C", "D"})
        assert (size, text.xy[1]) == ("(50%)", (rows[first] + rows[second]) / 2)


def test_partners_lie_on_the_diagonal(planted):
    lists = [planted.topics[topic] for topic in (2, 0, 3)]
    display = AlignmentDisplay.from_estimators(true_model(planted), lists)
    np.testing.assert_allclose(display.image_.get_array(), np.eye(4, 3))
    assert texts(display.ax_.get_yticklabels())[-1].startswith("1:")


def test_alignment_of_topic_vectors(planted):
    with pytest.raises(TypeError, match="Pass a TopicVec"):
        AlignmentDisplay.from_topic_vectors(true_model(planted), planted.data)
    documents = planted.data[:60]
    model = TopicVec(4, max_iter=2, random_state=0).fit(documents)
    display = AlignmentDisplay.from_topic_vectors(model, ["", *documents])
    top = model.transform(documents).argmax(axis=1)
    expected = alignment_matrix(model.topic_vectors_, model.embed(documents), top)
    np.testing.assert_allclose(display.table, expected, atol=1e-5)


def test_loss_terms(planted, monkeypatch):
    model = ProdLDA(4, negative_sampling=True, max_iter=3).fit(planted.counts)
    display = LossCurveDisplay.from_estimator(model)
    drawn = legible_texts(display.figure_, monkeypatch)
    assert {"loss", "reconstruction", "kl", "triplet"} <= set(drawn)
    assert "batch_count" not in drawn
    assert display.axes_[0].lines[0].get_xydata().T.tolist() == [
        [1, 2, 3],
        model.loss_curve_,
    ]
    with pytest.raises(TypeError, match="NMF keeps no history"):
        LossCurveDisplay.from_estimator(true_model(planted))


def test_metric_curve(planted, monkeypatch):
    runs = pd.MultiIndex.from_product(
        [[FORMULA, "b"], [100, 200], [2, 4], [0, 1, 5]],
        names=["model", "vocabulary_size", "n_components", "seed"],
    ).to_frame(index=False)
    runs["npmi"] = runs.eval("vocabulary_size + n_components + seed")
    display = MetricCurveDisplay(runs).plot()
    assert display.lines_[0].get_xydata().tolist() == [[100, 104], [200, 204]]
    band = display.ax_.collections[0].get_paths()[0].vertices
    assert set(band[:, 1]) == {103, 108, 203, 208}
    assert FORMULA in legible_texts(display.figure_, monkeypatch)
    assert display.plot(x="n_components").lines_[0].get_ydata().tolist() == [153, 155]
    with pytest.raises(ValueError, match=r"one of \['npmi'\]"):
        display.plot(metric="c_v")

    display = MetricCurveDisplay.from_estimator(
        nmf_pipeline(), planted.data, n_components=[2, 4], seeds=1
    )
    assert display.lines_[0].get_ydata().argmax() == 1


def test_search_heat_map(monkeypatch):
    class Tunable(NMF):
        def __init__(self, n_masked_topics=1, negative_weight=1, other=None):
            self.n_masked_topics = n_masked_topics
            self.negative_weight = negative_weight
            self.other = other

        def fit(self, X, y=None):
            return self

    def score(model, X, y=None):
        return model.n_masked_topics + model.negative_weight + bool(model.other)

    grid = {
        "n_masked_topics": [10, 2],
        "negative_weight": [0.5, 1],
        "other": [None, "a"],
    }
    search = GridSearchCV(Tunable(), grid, scoring={"s": score}, refit=False, cv=2)
    with pytest.raises(ValueError, match="after calling its fit"):
        SearchHeatmapDisplay.from_estimator(search)
    display = SearchHeatmapDisplay.from_estimator(search.fit(np.eye(2)))
    assert display.image_.get_array().tolist() == [[3.5, 4], [11.5, 12]]
    assert {"10", "0.5", "11.5"} <= set(legible_texts(display.figure_, monkeypatch))
    table = SearchHeatmapDisplay.from_estimator(search, x="other").table
    assert table.loc[2].to_dict() == {"None": 3, "a": 4}
    with pytest.raises(ValueError, match="Pass x and y from"):
        SearchHeatmapDisplay.from_estimator(search, x="weight")


@pytest.mark.parametrize("plot", TOPIC_PLOTS)
def test_errors_say_what_to_do(plot, planted, monkeypatch):
    with pytest.raises(NotFittedError, match="Call 'fit'"):
        TOPIC_PLOTS[plot](nmf_pipeline(), planted)
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    with pytest.raises(ImportError, match=r"pip install 'sktopic\[plot\]'"):
        TOPIC_PLOTS[plot](true_model(planted), planted)
