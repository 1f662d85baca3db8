import csv
import os
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.metrics import adjusted_rand_score

import sktopic
from sktopic._cli.arguments import build_parser
from sktopic._cli.models import build_model
from sktopic._cli.summary import print_sizes
from sktopic._embeddings.choice import ENGLISH
from sktopic.inspection._analysis.tally import Tally
from tests.cli.books import contents, read
from tests.embeddings.pretend_hub import PretendHub
from tests.helpers import downloaded, real_corpus, real_table, run_python, small_survey
from tests.inspection.reports import Report

SHARED = ["report.html", "topics.csv"]
OWN = ["documents.csv", "topics.xlsx", "model.safetensors"]
KEPT = ["codebook.json", "data.safetensors"]


def test_fit(fitted, survey, planted):
    assert sorted(contents(fitted)) == sorted(SHARED + OWN + KEPT)
    documents, topics = read(fitted / "documents.csv"), read(fitted / "topics.csv")
    assert (
        documents.iloc[:, :4].drop(3).to_numpy().tolist()
        == survey.drop(3).to_numpy().tolist()
    )
    assert documents.loc[3, ["id", "topic", "assigned"]].tolist() == [
        "003",
        "",
        "False",
    ]
    assert adjusted_rand_score(planted.target[:150], documents["topic"]) > 0.8
    counts = documents["name"].value_counts().drop("").astype(str)
    assert counts.to_dict() == topics.set_index("name")["n_documents"].to_dict()

    page = (fitted / "report.html").read_text("utf-8")
    assert re.search(r"EU</bdi></b> has more about <b><bdi>t2w", page)
    assert "Jan 2024" in page
    quoted = Report(fitted / "report.html").documents()["text"]
    assert len(quoted) == 149
    for label, text in quoted.items():
        assert text.strip("…")[:40] in documents["body"][int(label.split()[1]) - 2]


def test_apply_remembers_the_column_and_the_names(run, fitted, survey):
    new = survey[10:20].assign(more=survey["body"][0], name="mine")
    new.to_csv("new.csv", index=False, sep=";")
    result = run("apply", fitted, "new.csv")
    earlier, scored = (
        read(fitted / "documents.csv")[10:20],
        read("scored/documents.csv"),
    )
    assert scored["topic"].tolist() == earlier["topic"].tolist()
    assert scored["sktopic_name"].tolist() == earlier["name"].tolist()
    assert set(scored["name"]) == {"mine"}
    assert all(name in result.out for name in read(fitted / "topics.csv")["name"])

    new.rename(columns={"body": "comment"}).to_csv("new.csv", index=False)
    assert "'comment'" in run("apply --force", fitted, "new.csv").err
    assert run("apply --force --text comment", fitted, "new.csv").status == 0


def test_apply_on_a_batch_without_known_words(run, fitted):
    Path("new.csv").write_text("id,body\n1,thanks\n2,\n")
    result = run("apply", fitted, "new.csv")
    assert "knows no word" in result.err
    assert "Not counted: 1 blank" in result.out
    scored = read("scored/documents.csv")
    assert scored[["id", "topic", "assigned"]].to_numpy().tolist() == [
        ["1", "", "False"],
        ["2", "", "False"],
    ]
    assert (
        "another --out" in run("apply --force", fitted, "new.csv", "--out", fitted).err
    )


@pytest.mark.slow
def test_apply_takes_a_model_saved_from_python(run, survey, planted):
    sktopic.save(sktopic.ContrastTM(4, random_state=0).fit(planted.data), "mine")
    survey.to_csv("in.csv", index=False)
    assert "t2w" in run("apply mine in.csv").out
    topics = read("scored/documents.csv")["topic"]
    assert adjusted_rand_score(planted.target[:150], topics) > 0.8
    Path("in.csv").write_text("body\nlorem ipsum dolor")
    assert re.search(r"100.0% +1 +Other", run("apply mine in.csv --force").out)


@pytest.mark.slow
def test_advice_names_the_option(run):
    texts = real_corpus("dbpedia-it").data[:300]
    pd.DataFrame(
        {"text": [f"{'und der die ist nicht ' * 9}{t}" for t in texts]}
    ).to_csv("in.csv")
    assert "Pass --language german" in run("fit in.csv --language en").err


@pytest.mark.slow
def test_seeds_and_another_model(run, survey, planted):
    survey.to_csv("in.csv", index=False)
    Path("seeds.txt").write_text("=Third: t2w00, t2w01", "utf-8")
    assert "=Third" in run("fit in.csv --seeds seeds.txt --topics 4").out
    is_third = read("topics/documents.csv")["name"] == "'=Third"
    assert np.mean(is_third == (planted.target[:150] == 2)) > 0.9

    run("fit in.csv --model gsm --topics 3 --language de,fr --force --excerpt-length 0")
    model = sktopic.load("topics/model.safetensors")
    assert (type(model), len(model.components_)) == (sktopic.GSM, 3)
    assert {"und", "les"} <= model.vectorizer_.stop_words_
    assert survey["body"][0][:40] not in Path("topics/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fit absent.csv", "no file or folder absent.csv"),
        ("fit in.csv --text bdy", "'id', 'body', 'region', 'created'"),
        ("fit in.csv --by area", "Pass --by with one of these"),
        ("fit in.csv --weight region", "row 2 in 'region' is"),
        ("fit in.csv --text id", "holds no words"),
        ("fit in.csv --date region", "holds no dates"),
        ("fit in.csv --date created --period fortnight", "Pass as --period"),
        ("fit in.csv --date created --date-format %m/%d/%Y", "does not fit"),
        ("fit in.csv --language klingon", "--language none"),
        ("fit in.csv --topics none", "no whole number"),
        ("fit in.csv --topics 151", "more than there are different texts (150)"),
        ("fit in.csv --device tpu", "--device 'tpu' is unknown"),
        ("fit in.csv --device cuda", "Pass --device cpu"),
        ("fit in.csv --model CombinedTM", "CombinedTM needs an encoder"),
        ("fit in.csv --model GSM --embedding-model auto", "takes no --embedding-model"),
        ("fit in.csv --embedding-sample all", "needs an encoder"),
        ("fit in.csv --embedding-sample 0", "nor auto or all"),
        ("fit in.csv --seeds absent", "No such file or directory: absent"),
        ("fit in.csv --encoding wrong", "no encoding 'wrong'"),
        ("fit in.csv --out in.csv/x", "another --out"),
        ("apply . in.csv", "that sktopic fit wrote"),
        ("apply in.csv in.csv", "in.csv"),
    ],
)
def test_bad_input_gets_a_message_and_leaves_nothing(run, survey, line, message):
    survey.to_csv("in.csv", index=False)
    result = run(line)
    assert result.status
    assert message in result.err.splitlines()[-1]
    assert list(contents(".")) == ["in.csv"]


def test_too_many_periods_are_refused_before_the_fit(run, survey):
    days = pd.date_range("2020-01-01", periods=600)
    pd.concat([survey] * 4).assign(created=days).to_csv("in.csv", index=False)
    result = run("fit in.csv --date created --period day")
    assert "600 periods" in result.err
    assert "Finding topics" not in result.err


def test_nothing_is_overwritten_without_force(run, fitted, survey):
    Path("scored").mkdir()
    for name in ("in.csv", "scored/documents.csv", "scored/mine.csv"):
        survey.to_csv(name, index=False)
    before = contents("scored")
    assert "--force" in run("apply", fitted, "in.csv").err
    assert "--force" in run("fit in.csv --out scored").err
    assert "is the input" in run("apply --force", fitted, "scored/documents.csv").err
    assert contents("scored") == before
    assert run("apply --force", fitted, "in.csv").status == 0
    assert "topic" in read("scored/documents.csv")
    assert contents("scored")["mine.csv"] == before["mine.csv"]


@pytest.mark.parametrize("failure", ["full disk", "Ctrl-C", "open file"])
def test_a_failure_leaves_earlier_results_whole(run, survey, monkeypatch, failure):
    survey[:40].to_csv("in.csv", index=False)
    Path("topics").mkdir()
    for name in ("report.html", "documents.csv"):
        Path("topics", name).write_text("earlier")
    before, replace = contents("topics"), Path.replace

    def fail(*args):
        raise KeyboardInterrupt if failure == "Ctrl-C" else OSError(28, "No space")

    def replace_unless_open(path, target):
        if Path("topics/report.html") in (path, target):
            raise PermissionError(13, "In use")
        return replace(path, target)

    if failure == "open file":
        monkeypatch.setattr(Path, "replace", replace_unless_open)
    else:
        monkeypatch.setattr(sktopic, "save", fail)
    result = run("fit in.csv --force --topics 2")
    assert result.status
    assert re.search("Stopped|No space|In use", result.err)
    assert contents("topics") == before


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("", {"embedding_model": "auto", "embedding_sample": "auto"}),
        ("--embedding-model None", {"embedding_model": None}),
        ("--embedding-sample all", {"embedding_sample": None}),
        ("--embedding-sample 500", {"embedding_sample": 500}),
        ("--model ZeroShotTM", {"embedding_model": "auto", "embedding_sample": None}),
        ("--topics broad --device cpu", {"n_components": "broad", "device": "cpu"}),
        ("--topics broad --model GSM", {"n_components": 10}),
    ],
)
def test_options_become_parameters(survey, line, expected):
    options = build_parser().parse_args(["fit", "in.csv", *line.split()])
    params = build_model(options, survey["body"]).get_params()
    assert {name: params[name] for name in expected} == expected


def test_offline_it_goes_on_with_words_alone(run, survey, monkeypatch, tmp_path):
    PretendHub(monkeypatch, tmp_path / "hub").is_online = False
    survey.to_csv("in.csv", index=False)
    result = run("fit in.csv", encoder=True)
    assert re.search("Note: .*words alone.*pass --embedding-model none", result.err)
    assert "t2w" in result.out
    assert run("apply topics in.csv").status == 0
    assert contents("scored")["documents.csv"] == contents("topics")["documents.csv"]


def test_it_tells_of_the_download_and_the_sample(run, survey, monkeypatch, tmp_path):
    PretendHub(monkeypatch, tmp_path / "hub")
    survey.to_csv("in.csv", index=False)
    result = run("fit in.csv --embedding-sample 1500", encoder=True)
    assert result.err.count(f"Downloading the encoder {ENGLISH}") == 1
    assert "--embedding-sample all" in result.err
    assert run("apply topics in.csv --device cpu").status == 0
    assert contents("scored")["documents.csv"] == contents("topics")["documents.csv"]


@pytest.mark.slow
@pytest.mark.xdist_group("downloads")
def test_the_default_encoder_reads_long_documents_whole(run, lee):
    downloaded(ENGLISH)
    texts = [" ".join(lee[n : n + 3]) for n in range(0, 90, 3)]
    pd.DataFrame({"text": texts}).to_csv("in.csv", index=False)
    result = run("fit in.csv --topics 4", encoder=True)
    assert "passages" in result.err
    assert "cut off" not in result.err
    assert "palestinian" in result.out
    model = sktopic.load("topics/model.safetensors").estimator_
    assert (model.embedding_model_, model.embedding_size_) == (ENGLISH, 384)
    assert re.fullmatch("[0-9a-f]{40}", model.embedding_revision_)


@pytest.mark.parametrize(
    ("error", "is_ours"),
    [
        (torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2 GiB"), False),
        (RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling"), False),
        (RuntimeError("CUDA error: no kernel image is available for execution"), False),
        (RuntimeError("CUDA error: device-side assert triggered"), True),
    ],
)
def test_a_gpus_fault_is_not_our_bug(run, survey, monkeypatch, error, is_ours):
    def fail(*args):
        raise error

    monkeypatch.setattr(sktopic.ContrastTM, "_fit_reading", fail)
    survey.to_csv("in.csv", index=False)
    result = run("fit in.csv")
    assert result.status == 1
    assert ("Please report" in result.err) == is_ours
    assert ("Pass --device cpu" in result.err) != is_ours


def test_a_hundred_topics_fit_on_a_screen(capsys):
    topics = np.repeat(range(101), [*range(1, 101), 2])
    marks = np.eye(101, dtype=bool)[topics, :100]
    tally = Tally(np.arange(len(marks)), marks, np.ones(len(marks)))
    names = pd.Series([f"theme {n} of a very long name " * 3 for n in range(100)])
    print_sizes(tally, names, pd.Series(["word, " * 30] * 100), "answer", 30)
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 31
    assert max(map(len, lines)) <= 98
    assert lines[1].split()[:4] == ["2.0%", "100", "theme", "99"]
    assert lines[-2].split() == ["0.0%", "2", "Other"]
    assert lines[-1].strip() == "and 72 smaller topics"


@pytest.mark.slow
def test_only_the_users_own_table_holds_personal_details(run):
    texts = [
        f"{text}, says ann{n}@example.org, 020 7946 09{n:02}, case ZX81734552"
        for n, text in enumerate(small_survey())
    ]
    pd.DataFrame({"text": texts}).to_csv("in.csv", index=False)
    private = r"(?i)ann\d+@|7946 09|zx81734552"

    result = run("fit in.csv --topics 4")
    (line,) = (line for line in result.err.splitlines() if "Masked" in line)
    assert all(
        f"{kind} (26)" in line for kind in ("addresses", "numbers", "identifiers")
    )
    page, topics = (Path("topics", n).read_text("utf-8") for n in SHARED)
    assert not re.findall(private, page + topics + result.out)
    assert not re.findall("zabrowski|lymphoma", topics + result.out)
    assert "says [e-mail], [number], case [identifier]" in page
    documents = read("topics/documents.csv")
    assert documents["text"].tolist() == texts
    assert {*documents["name"]} <= {"", *read("topics/topics.csv")["name"]}

    assert "Masked" not in run("fit in.csv --topics 4 --force --no-mask").err
    assert texts[0] in Path("topics/report.html").read_text("utf-8")
    assert "zabrowski" in Path("topics/topics.csv").read_text("utf-8")


@pytest.mark.slow
def test_help_imports_no_library():
    result = run_python("-X", "importtime", "-m", "sktopic", "fit", "--help")
    assert "--skip-rows" in result.stdout
    assert not re.search("numpy|pandas|torch|sklearn", result.stderr)


@pytest.mark.slow
def test_it_needs_no_extra(survey, tmp_path):
    survey.to_excel(tmp_path / "in.xlsx", index=False)
    code = """
import sys
extras = "matplotlib statsmodels patsy openpyxl"
sys.modules.update(dict.fromkeys(extras.split()))
from sktopic._cli.main import main
sys.exit(main("fit in.xlsx --by region --date created --embedding-model none".split()))
"""
    assert "t2w" in run_python("-c", code, cwd=tmp_path).stdout
    assert read(tmp_path / "topics/documents.csv")["id"][7] == "007"


@pytest.mark.slow
def test_the_reviews(run):
    table = real_table("reviews.tsv.gz", sep="\t", dtype=str, quoting=csv.QUOTE_NONE)
    path = Path(os.environ["SKTOPIC_DATA"], "tables/reviews.tsv.gz")
    result = run("fit --by variation --date date", path)
    assert "Line 1035" in result.err
    assert re.search(r"\d+% +\d+ .*alarm", result.out)
    documents = read("topics/documents.csv")
    assert len(documents) == 4411
    assert documents["variation"].tolist() == table["variation"].tolist()
    page = Path("topics/report.html").read_text("utf-8")
    assert re.search(r"Black Spot</bdi></b> has more about <b><bdi>[^<]*alarm", page)


@pytest.mark.slow
def test_the_speeches(run):
    real_table("speeches.csv.gz")
    path = Path(os.environ["SKTOPIC_DATA"], "tables/speeches.csv.gz")
    result = run("fit --by party --date year --source president", path)
    assert "passages" in result.err
    words = read("topics/topics.csv")["words"]
    assert words.str.contains("navy.*army|army.*navy").any()
    page = Path("topics/report.html").read_text("utf-8")
    assert re.search(
        r"(jobs|workers|health|school)[^<]*</bdi></b>\s(grew|stepped up)", page
    )
    assert run("apply topics", path).status == 0
    assert contents("scored")["documents.csv"] == contents("topics")["documents.csv"]
