import re

from sktopic.datasets import make_topic_corpus
from tests.helpers import ROOT, run_python


def test_demo(tmp_path):
    output = run_python("-m", "sktopic", cwd=tmp_path).stdout
    assert re.search(r"palestinian.*israeli|israeli.*palestinian", output)
    assert float(re.search(r"NPMI (\S+),", output)[1]) > 0.15


def test_opening_example(tmp_path):
    corpus = make_topic_corpus(
        750, 20, words_per_topic=15, document_length=25, random_state=0
    )
    rows = zip(corpus.data, corpus.target, strict=True)
    (tmp_path / "20ng-raw").mkdir()
    (tmp_path / "20ng-raw/corpus.tsv").write_text(
        "".join(f"{text}\ttrain\t{label}\n" for text, label in rows)
    )
    script = ROOT / "examples/tune_negative_sampling.py"
    result = run_python(script, SKTOPIC_DATA=str(tmp_path))
    table = re.findall(
        r"^ +[123] +\S+ +(\S+) +(\S+) +(\S+)$", result.stdout, re.MULTILINE
    )
    assert len(table) == 9
    for npmi, irbo, accuracy in table:
        assert float(npmi) > 0.2
        assert float(irbo) > 0.95
        assert float(accuracy) > 0.8
    assert result.stderr == ""
