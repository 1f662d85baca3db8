"""The demo, and the gallery on samples of its corpora and with shorter fits."""

import re
import runpy
from functools import partial

import pytest
from matplotlib import pyplot
from sklearn.utils import Bunch

import sktopic
from sktopic.inspection import document_table
from tests.helpers import MULTILINGUAL, ROOT, downloaded, gensim, real_corpus


@pytest.fixture
def run(monkeypatch, tmp_path):
    """Run an example, and return its variables. ``GSM={...}`` sets GSM's defaults."""

    def every_fifth_post():
        posts = real_corpus("20ng-raw")
        return Bunch(**{k: posts[k][::5] for k in ("data", "target", "partition")})

    monkeypatch.setattr("sktopic.datasets.fetch_20ng_raw", every_fifth_post)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(pyplot, "show", lambda: pyplot.gcf().canvas.draw())

    def run(name, **defaults):
        for model, params in defaults.items():
            monkeypatch.setattr(
                sktopic, model, partial(getattr(sktopic, model), **params)
            )
        return Bunch(
            **runpy.run_path(f"{ROOT}/examples/{name}.py", run_name="__main__")
        )

    return run


def together(topics, *words):
    return any(set(words) <= set(topic) for topic in topics)


@pytest.mark.slow
def test_demo(tmp_path, monkeypatch, capsys):
    # make check-install runs it in a process of its own.
    gensim()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["sktopic"])
    runpy.run_path(f"{ROOT}/sktopic/__main__.py", run_name="__main__")
    output = capsys.readouterr().out
    assert re.search(r"palestinian.*israeli|israeli.*palestinian", output)
    assert float(re.search(r"NPMI (\S+),", output)[1]) > 0.2


@pytest.mark.parametrize(
    "script", sorted((ROOT / "examples").glob("*.py")), ids=lambda p: p.stem
)
def test_each_example_opens_with_a_question_and_has_a_test(script):
    assert script.read_text(encoding="utf-8").splitlines()[1].endswith("?")
    assert f"test_{script.stem}" in globals()


@pytest.mark.slow
def test_quickstart(run):
    example = run("quickstart")
    assert together(example.model.top_words(), "israeli", "palestinian")
    assert len(example.shares) == 300
    assert "palestinian" in example.report.read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.usefixtures("abridged_speeches")
@pytest.mark.filterwarnings("ignore:Only a few groups carry the curve")
def test_party_over_time(run):
    example = run("party_over_time")
    assert together(example.model.top_words(), "army", "navy")
    trends = example.trends.set_index("topic")
    for word, direction in {"jobs": 1, "treaty": -1}.items():
        topic = example.model.transform([word]).argmax()
        assert (direction * trends.loc[topic, ["estimate", "low", "high"]] > 0).all()
    assert example.display.table["group"].unique().tolist() == [
        "Republican \u2212 Democratic"
    ]


@pytest.mark.slow
def test_codebook(run):
    example = run("codebook")
    both, themes = example.both, example.both["theme"]
    table = document_table(example.extended, both["text"])
    assert table["assigned"].tolist() == (themes != "none").tolist()
    numbers = {
        "late": 0,
        "damaged": 0,
        "billing": 1,
        "battery": 2,
        "sound": 3,
        "update": 4,
    }
    assert (table["topic"] == themes.map(numbers)).mean() > 0.98
    assert set(example.unassigned["theme"]) == {"none", "update"}
    parts = document_table(example.finer, both["text"])["topic"].groupby(themes).mean()
    assert abs(parts["late"] - parts["damaged"]) > 3.6


@pytest.mark.slow
def test_weighted_survey(run):
    example = run("weighted_survey")
    answers, overall = example.answers, example.overall.set_index(["group", "topic"])
    for things, _ in example.THEMES.values():
        own = answers[answers["text"].str.contains("|".join(things))]
        question = own["question"].iloc[0]
        row = overall.loc[
            question, example.model.transform([" ".join(things)]).argmax()
        ]
        assert row["n_mentions"] == pytest.approx(len(own), rel=0.03)
        asked = answers[
            (answers["question"] == question) & (answers["text"].str.len() > 3)
        ]
        share = own["weight"].sum() / asked["weight"].sum()
        assert row["share"] == pytest.approx(share, abs=0.05)
    found = example.effects.query("q_value < 0.01 and estimate > 0")
    assert found["term"].tolist() == ["age[T.Under 40]"]


@pytest.mark.slow
def test_tune_negative_sampling(run):
    results = run("tune_negative_sampling", ContrastTM={"max_iter": 10}).results
    assert results["nmi"].nunique() == len(results) == 9
    # Random words have an NPMI near -0.47 on so few posts.
    assert (results[["npmi", "irbo", "accuracy"]].min() > [-0.05, 0.9, 0.25]).all()


@pytest.mark.slow
def test_bayesian_search(run):
    example = run("bayesian_search", ProdLDA={"batch_size": 512})
    assert len(example.study.trials) == 10
    assert example.runs["npmi"].min() > 0.2


@pytest.mark.slow
def test_classify_documents(run):
    accuracy = run("classify_documents").accuracy
    assert 0.3 < accuracy["ContrastTM"] < accuracy["All words"]


@pytest.mark.slow
def test_compare_families(run):
    brief = {name: {"max_iter": 4} for name in ("GSM", "ProdLDA", "ETM", "NQTM")}
    summary = run("compare_families", **brief).summary
    assert len(summary) == 8
    assert (summary[["npmi", "nmi"]].min() > [0.03, 0.08]).all()


@pytest.mark.slow
def test_document_map(run):
    example = run("document_map", ProdLDA={"max_iter": 5})
    assert all(ax.collections for ax in example.axes)
    assert min(example.silhouettes.values()) > 0.3
    assert together(example.model.top_words(), "clipper", "encryption")


@pytest.mark.slow
def test_number_of_topics(run):
    example = run("number_of_topics", GSM={"max_iter": 6})
    assert example.found == example.n_topics == 6


@pytest.mark.slow
def test_covariates(run):
    words = run("covariates").model.covariate_words(10)
    assert {"mac", "apple"} <= set(words["owner=Mac"])
    assert {"ide", "dos", "pc"} & set(words["owner=PC"])


@pytest.mark.slow
def test_topic_vectors(run):
    example = run("topic_vectors", TopicVec={"max_iter": 12})
    assert "space" in example.model.top_words()[example.topic]
    assert example.posts["group"].iloc[example.document] == "sci.space"


@pytest.mark.slow
def test_streaming(run):
    example = run("streaming")
    assert together(example.loaded.top_words(), "god", "jesus")
    assert example.loaded.n_iter_ == example.model.n_iter_ + 1


@pytest.mark.slow
@pytest.mark.xdist_group("downloads")
def test_cross_lingual(run, lee, monkeypatch):
    downloaded(MULTILINGUAL)
    leads = [" ".join(article.split()[:40]) for article in lee]
    monkeypatch.setattr("sktopic.datasets.load_lee", lambda: Bunch(data=leads))
    example = run("cross_lingual")
    english, italian, german = (
        example.model.transform(language).argmax(axis=1).tolist()
        for language in zip(*example.SENTENCES, strict=True)
    )
    assert len(set(english)) > 3
    assert italian == german == english
