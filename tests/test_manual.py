import re
import shutil
from pkgutil import resolve_name

import pytest

import sktopic
from tests.helpers import ROOT, run_python


def run_code_of(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    variables = {"__name__": __name__}
    exec("".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), variables)
    return variables


@pytest.mark.slow
def test_the_site_builds_without_warnings(tmp_path):
    generated = shutil.ignore_patterns("_build", "api", "gallery", "sg_*")
    for name in ("docs", "examples", "sktopic"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=generated)
    for name in ("README.md", "CHANGELOG.md"):
        shutil.copy(ROOT / name, tmp_path)
    # The examples have tests of their own.
    run_python("-m", "sphinx", "-W", "-Dplot_gallery=0", "docs", "site", cwd=tmp_path)
    page = (tmp_path / "site/api/sktopic.GSM.html").read_text(encoding="utf-8")
    assert "sktopic.GSM.partial_fit" in page
    assert "n_masked_topics" in page


def test_the_reference_lists_every_public_name():
    listed = set((ROOT / "docs/api.rst").read_text(encoding="utf-8").split())
    members = {name: resolve_name(f"sktopic:{name}") for name in sktopic.__all__}
    for name, member in members.items():
        assert set(getattr(member, "__all__", [name])) <= listed


@pytest.mark.slow
def test_the_reproduction_shows_the_results_on_file():
    code = "from reproduction.report import *; print(ascii(filled_page()))"
    filled = run_python("-c", code, cwd=ROOT / "benchmarks").stdout.strip()
    assert filled == ascii((ROOT / "docs/reproduction.md").read_text(encoding="utf-8"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        *(
            f"docs/{n}.md"
            for n in (
                "contrast",
                "steering",
                "applying",
                "migrating",
                "callbacks",
                "adding-a-model",
            )
        ),
    ],
)
def test_the_code_of_a_page_finds_topics(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    variables = run_code_of(page)
    topics = variables.get("topics") or variables["model"].top_words(5)
    assert any({"arafat", "palestinian"} <= set(words) for words in topics)


@pytest.mark.slow
@pytest.mark.parametrize("page", ["long-documents", "effects", "report"])
@pytest.mark.usefixtures("abridged_speeches")
@pytest.mark.filterwarnings("ignore:Only a few groups carry the curve")
def test_the_pages_on_speeches_find_themes(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    topics = run_code_of(f"docs/{page}.md")["model"].top_words()
    assert any({"army", "navy"} <= set(words) for words in topics)
