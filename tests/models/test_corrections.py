"""What ``sktopic update`` learns from people's corrections."""

import numpy as np
import pytest

import sktopic
from sktopic import GSM, ContrastTM, Passages
from sktopic._models.contrast.corrections import learn_corrections
from sktopic.inspection import EditedTopics, document_table, mention_table, topic_table
from sktopic.inspection._analysis.analysis import Analysis
from sktopic.inspection._views.coding import choose_documents
from tests.helpers import coded_corpus, themed_texts


@pytest.fixture(scope="module")
def corpus():
    return themed_texts([60, 60, 60, 25], 10, n_words=15, noise=0.05)


@pytest.fixture(scope="module")
def model(corpus):
    """Three topics for four themes, so that the small one hides in another."""
    return ContrastTM(3, max_iter=5, random_state=0).fit(corpus[0])


@pytest.fixture(scope="module")
def corrected(model, corpus):
    return learn_corrections(model, corpus[0], {row: [3] for row in range(180, 184)})


def top(model, texts):
    return model.transform(texts).argmax(axis=1)


def themes_of(model, texts):
    marks = Analysis(model, texts).marks
    return [set(np.flatnonzero(row)) for row in marks]


def test_a_few_rows_make_a_new_theme_and_leave_the_others(model, corrected, corpus):
    texts, labels = corpus
    assert model.n_components_ == 3
    assert np.mean(top(corrected, texts)[labels == 3] == 3) > 0.9
    assert all(word.startswith("t3") for word in corrected.top_words(5)[3])
    others = texts[labels < 3]
    np.testing.assert_array_equal(top(corrected, others), top(model, others))
    moves = np.abs(corrected.transform(others)[:, :3] - model.transform(others))
    assert moves.max() < 1e-9
    assert topic_table(corrected, texts).loc[3, "n_mentions"] in range(23, 26)


def test_it_is_repeatable_and_is_saved(model, corrected, corpus, tmp_path):
    texts = corpus[0]
    again = learn_corrections(model, texts, {row: [3] for row in (183, 182, 181, 180)})
    sktopic.save(again, tmp_path / "model")
    later = themed_texts([5] * 4, 10, n_words=15, noise=0, seed=1)[0]
    loaded = sktopic.load(tmp_path / "model")
    np.testing.assert_array_equal(loaded.transform(later), corrected.transform(later))
    assert themes_of(loaded, later)[15:] == [{3}] * 5
    np.testing.assert_allclose(
        loaded.transform(later[-1:]), again.transform(later)[-1:]
    )


def test_other_and_several_themes_are_learned(model, corpus):
    texts, labels = corpus
    first, second = top(model, texts)[[0, 60]]
    codes = {row: [] for row in range(120, 126)}
    codes |= {row: [first, second] for row in range(6)}
    themes = np.array(themes_of(learn_corrections(model, texts, codes), texts))
    assert np.mean(themes[labels == 2] == set()) > 0.85
    assert np.mean(themes[labels == 0] == {first, second}) > 0.85
    assert np.mean(themes[labels == 1] == {second}) > 0.95


@pytest.mark.slow
def test_any_member_stands_for_a_merged_theme(model, corpus):
    texts = corpus[0]
    pair = top(model, texts)[[0, 60]].tolist()
    codes = dict.fromkeys(range(6), pair[1:])
    same = learn_corrections(model, texts, codes, merged=[pair])
    np.testing.assert_array_equal(top(same, texts), top(model, texts))
    assert set(top(learn_corrections(model, texts, codes), texts[:6])) == {pair[1]}
    edited = EditedTopics(same, merged=[pair])
    assert set(document_table(edited, texts[:120])["topic"]) == {min(pair)}


@pytest.mark.slow
def test_a_theme_without_rows_gets_none(model, corpus):
    wider = learn_corrections(model, corpus[0], {}, n_topics=5)
    np.testing.assert_allclose(
        wider.transform(corpus[0])[:, :3], model.transform(corpus[0])
    )
    assert topic_table(wider, corpus[0])["n_mentions"][3:].tolist() == [0, 0]


@pytest.mark.slow
def test_corrections_outlast_further_ones_and_new_topics(corrected, corpus):
    texts, labels = corpus
    twice = learn_corrections(corrected, texts, {row: [4] for row in range(6)})
    assert np.mean(top(twice, texts)[labels == 0] == 4) > 0.85
    later, themes = themed_texts([20, 20, 20, 20, 40], 10, n_words=15, noise=0, seed=1)
    extended = twice.extend(later, 1)
    parted = extended.split(later, int(top(extended, later)[20]))
    for derived in (twice, extended, parted):
        assert np.mean(top(derived, later)[themes == 3] == 3) > 0.9
        assert np.mean([own == {4} for own in themes_of(derived, later[:20])]) > 0.85
    assert np.mean(top(extended, later)[themes == 4] == 5) > 0.9
    with pytest.raises(ValueError, match="would undo the corrections"):
        twice.partial_fit(later)


@pytest.mark.slow
def test_a_documents_new_theme_goes_to_the_right_clause():
    clauses, labels = themed_texts([150] * 5, 4, n_words=8, noise=0)
    pairs = np.random.default_rng(0).permutation(750).reshape(-1, 2)
    texts = [". ".join(clauses[pair]) for pair in pairs]
    model = ContrastTM("auto", random_state=0).fit(texts)
    assert model._schema_.by_clause
    own, new = top(model, clauses), model.n_components_
    rows = np.flatnonzero((labels[pairs] == 4).sum(axis=1) == 1)[:8]
    codes = {row: np.where(labels == 4, new, own)[pairs[row]].tolist() for row in rows}
    table = mention_table(learn_corrections(model, texts, codes), texts)
    is_new = table["text"].str.startswith("t4")
    assert np.mean(table["topic"][is_new] == new) > 0.6
    assert np.mean(table["topic"][~is_new] == new) < 0.01


@pytest.mark.slow
def test_passages_learn_from_whole_documents(corpus):
    texts = corpus[0]
    documents = [". ".join(texts[[row, 60 + row, 180 + row % 25]]) for row in range(30)]
    documents += [". ".join(texts[[row, 60 + row]]) for row in range(30, 60)]
    model = Passages(ContrastTM(2, random_state=0), length=10).fit(documents)
    new = learn_corrections(model, documents, {row: [0, 1, 2] for row in range(8)})
    assert model.components_.shape[0] == 2
    marks = Analysis(new, documents).marks[:, 2]
    assert marks[:30].mean() > 0.8 > 0.1 > marks[30:].mean()
    assert len(choose_documents(Analysis(new, documents), 5)) == 5


@pytest.mark.slow
def test_many_rows_of_one_new_theme_draw_in_few_others():
    texts, codes = coded_corpus("banking77")
    texts, is_new = np.array(texts, dtype=object), codes == "terminate_account"
    known = texts[~is_new]
    model = ContrastTM("auto", random_state=0).fit(known[:2000])
    new = {row: [model.n_components_] for row in range(30)}
    learned = learn_corrections(model, [*texts[is_new][:30], *known[2000:2500]], new)
    assert np.mean(top(learned, texts[is_new][30:]) == model.n_components_) >= 0.8
    assert np.mean(top(learned, known[2500:]) == model.n_components_) < 0.03


@pytest.mark.slow
def test_blank_rows_teach_nothing_and_all_rows_can_be_corrected(model, corpus):
    texts, labels = corpus
    same = learn_corrections(model, ["", *texts], {0: [1]})
    np.testing.assert_allclose(same.transform(texts), model.transform(texts))
    every = learn_corrections(model, texts, dict(enumerate(labels[:, None] + 3)))
    np.testing.assert_array_equal(top(every, texts), labels + 3)


def test_what_cannot_be_learned(model, corpus):
    with pytest.raises(TypeError, match="Only ContrastTM"):
        learn_corrections(GSM(), corpus[0], {0: [1]})
    for codes in ({999: [0]}, {0: [4]}):
        with pytest.raises(ValueError, match="not there"):
            learn_corrections(model, corpus[0], codes, n_topics=4)


def test_the_documents_to_review(model, corpus):
    texts, labels = corpus
    analysis = Analysis(model, [*texts, "", "n/a", *texts])
    rows = choose_documents(analysis, 999, coded=[0], excluded=[1])
    assert len(set(np.array(analysis.texts)[rows])) == len(rows) == len(texts) - 1
    assert not {0, 1, 205, 206, 207} & set(rows)
    assert sorted(labels[rows[:3]]) == [1, 2, 3]
    assert not len(choose_documents(analysis, 5, excluded=range(len(analysis))))
