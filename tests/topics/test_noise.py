import numpy as np
import pytest
from scipy import sparse

import sktopic
from sktopic import ContrastTM
from sktopic._topics.noise import Verdict, judge
from sktopic.inspection import topic_report, topic_table
from tests.helpers import themed, themed_texts


def random_words(n_documents, length, n_words=800):
    odds = 1 / np.arange(1, n_words + 1)
    rng = np.random.default_rng(0)
    return rng.multinomial(length, odds / odds.sum(), n_documents)


@pytest.mark.parametrize("has_encoder", [False, True])
@pytest.mark.parametrize("shape", [(35, 12), (100, 5), (100, 300), (3000, 12)])
def test_random_words_are_flagged_with_or_without_copies(shape, has_encoder):
    counts = random_words(*shape)
    for rows in counts, np.vstack([counts, counts[: len(counts) // 5]]):
        verdict = judge(sparse.csr_array(rows), 0, has_encoder=has_encoder)
        assert verdict is not Verdict.SOUND


def test_near_copies_do_not_hide_noise():
    counts = random_words(300, 15)
    campaign = counts[0] + np.eye(800, dtype=int)[700:740]
    assert judge(sparse.csr_array(np.vstack([counts, campaign])), 0) is Verdict.NOISE


@pytest.mark.parametrize("length", [1, 2, 3, 200])
def test_clear_answers_are_sound_at_any_length(length):
    counts, _ = themed([100] * 4, length, n_words=8, noise=0)
    assert judge(counts, 0) is Verdict.SOUND


def test_stock_openers_do_not_hide_themes():
    counts, _ = themed([100] * 4, 2, n_words=12, noise=0)
    openers = np.random.default_rng(0).multinomial(2, [1 / 6] * 6, 400)
    counts = sparse.csr_array(np.hstack([counts.toarray(), openers]))
    assert judge(counts, 0) is Verdict.SOUND


def test_a_fit_with_embeddings_flags_noise():
    counts = random_words(200, 12)
    vectors = counts @ np.random.default_rng(0).normal(size=(800, 16))
    texts = [" ".join(f"w{n}" for n in np.flatnonzero(row)) for row in counts]
    model = ContrastTM(3, random_state=0)
    with pytest.warns(UserWarning, match="shuffled"):
        shares = model.fit_transform(texts, embeddings=vectors)
    with pytest.warns(UserWarning, match="shuffled"):
        assert topic_table(model, texts, mixtures=shares)["vague"].all()


def summary(model, texts, folder):
    path = topic_report(model, texts, folder / "report.html", document_map=False)
    page = path.read_text(encoding="utf-8")
    return page[page.index('id="summary"') : page.index('id="sizes"')]


def test_the_report_opens_with_the_doubts_of_a_saved_fit(tmp_path):
    texts, _ = themed_texts([40] * 3, 10)
    seeds = {"A": ["t0w0", "t0w1"], "B": ["t1w0", "t1w1"]}
    with pytest.warns(UserWarning, match="no free topic"):
        model = ContrastTM(2, seed_topics=seeds, random_state=0).fit(texts)
    sktopic.save(model, tmp_path / "model")
    top = summary(sktopic.load(tmp_path / "model"), texts, tmp_path)
    assert "far from all seeds" in top
    assert "n_components" not in top


def test_only_a_tiny_fit_is_called_chance(tmp_path):
    texts, _ = themed_texts([40] * 3, 10)
    model = ContrastTM(3, random_state=0)
    assert "warning" not in summary(model.fit(texts), texts[::6], tmp_path)
    model.fit(texts[::6])
    with pytest.warns(UserWarning, match="only 20 different texts"):
        assert "only 20 different texts" in summary(model, texts[::6], tmp_path)
