"""The command cuts each text into words once, and shows it to the encoder once."""

from collections import Counter

import pandas as pd
import pytest

from sktopic._embeddings import readers
from sktopic._text import analyzer
from sktopic._text.splitting import Splitter
from sktopic.datasets import make_topic_corpus
from tests.embeddings.pretend_hub import PretendHub


@pytest.fixture
def seen(monkeypatch, tmp_path):
    """Count the texts that are tokenised and embedded, before any cache."""
    PretendHub(monkeypatch, tmp_path / "hub")
    tokenised, embedded = Counter(), Counter()
    split, embed = Splitter.__call__, readers.embed

    def counted_split(self, texts):
        tokenised.update(texts := list(texts))
        return split(self, texts)

    def counted_embed(texts, **options):
        embedded.update(texts)
        return embed(texts, **options)

    monkeypatch.setattr(Splitter, "__call__", counted_split)
    monkeypatch.setattr(analyzer, "cached_tokens", lambda texts, _, cut: cut(texts))
    monkeypatch.setattr(readers, "embed", counted_embed)
    return tokenised, embedded


def once(texts):
    return Counter(set(texts))


def among(counts, texts):
    return Counter({text: counts[text] for text in texts})


@pytest.mark.parametrize(
    "options",
    [
        "--by region --date created",
        "--embedding-model none",
        pytest.param("--model ZeroShotTM --topics 4", marks=pytest.mark.slow),
    ],
)
def test_each_text_is_read_once(run, survey, seen, options):
    # Masks and foreign words each take a way of their own.
    texts = [*survey["body"][:-2], f"{survey['body'][0]} a@example.org", "ganz fremd"]
    survey.assign(body=texts).to_csv("in.csv", index=False)
    tokenised, embedded = seen
    for line in (f"fit in.csv {options}", "apply topics in.csv"):
        assert run(line, encoder=True).status == 0
        assert among(tokenised, texts) == once(texts)
        assert among(embedded, texts) == once([] if "none" in options else texts)
        tokenised.clear()
        embedded.clear()


def test_each_word_of_long_documents_is_read_once(run, seen):
    words = " ".join(make_topic_corpus(400, 3, random_state=0).data).split()
    texts = [" ".join(words[start : start + 500]) for start in range(0, 6000, 500)]
    pd.DataFrame({"text": texts}).to_csv("in.csv", index=False)
    assert "passages" in run("fit in.csv --topics 3", encoder=True).err
    for counts in seen:
        read = sum(n * len(text.split()) for text, n in counts.items())
        assert 6000 <= read < 6300
