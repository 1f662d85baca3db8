"""A form's fixed text is left out wherever text is read, and the answers stay."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import sktopic
from sktopic import ContrastTM, Passages, TopicVectorizer
from sktopic._text.vectorize import as_written
from sktopic.datasets import load_lee
from tests.helpers import themed_texts

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

NAMES = [
    f"{a} {b}" for a in ("Ann", "Bo", "Cyd", "Dev") for b in ("Lee", "Park", "Roy")
]
COMPLAINT = "My kettle arrived broken and nobody ever answered"
NOTICE = (
    "Acme Holdings is registered in Wales under company law and recycles its paper."
)
FORMS = [
    "Name: {name}\nBrowser: Firefox\nOrder number: {n}\nYour message: {text}",
    "Name: {name} Browser: Firefox Order number: {n} Your message: {text}",
    "New entry on the contact page\n\nWho are you?\n{name}\n\nWhat went wrong?\n{text}",
    "Vorname: {name}\nIhre Nachricht:\n{text}\nÜber das Kontaktformular gesendet",
    "### Describe the bug\n{text}\n### Version\n1.{n}",
    f"{{text}} {NOTICE}",
]


@pytest.fixture(scope="module")
def answers():
    return [
        " ".join(text.split()[:20]).rstrip(".,") + "." for text in load_lee().data[:90]
    ]


def fill(form, texts):
    return [form.format(name=NAMES[n % 12], n=n, text=t) for n, t in enumerate(texts)]


def read(texts, **options):
    return as_written(TopicVectorizer(**options).fit(texts), texts)


@pytest.mark.parametrize("form", FORMS, ids=range(len(FORMS)))
def test_only_the_answers_are_read(answers, form, tmp_path):
    texts = fill(form, answers[:30]) + answers[30:]
    sktopic.save(TopicVectorizer().fit(texts), tmp_path / "words")
    vectorizer, plain = sktopic.load(tmp_path / "words"), TopicVectorizer().fit(answers)
    found = as_written(vectorizer, texts)
    assert [text.split("\n1.")[0] for text in found] == answers
    assert vectorizer.vocabulary_ == plain.vocabulary_
    assert read(texts, min_passage_df=None) == texts


@pytest.mark.parametrize("form", FORMS[:4], ids=range(4))
def test_a_complaint_that_many_enter_stays(answers, form):
    said = [*answers[:30], *[COMPLAINT] * 60]
    assert read(fill(form, said)) == said


def test_a_complaint_stays_although_a_few_add_to_it(answers):
    texts = [*[COMPLAINT] * 60, *(f"{COMPLAINT}. {a}" for a in answers[:8]), *answers]
    vectorizer = TopicVectorizer().fit(texts)
    assert "kettle" in vectorizer.build_analyzer()(texts[60])
    assert as_written(vectorizer, texts) == texts


def test_a_campaign_is_read_as_one_text_and_no_footer(answers, tmp_path):
    letters = [f"{NOTICE} {NAMES[n]}, {NAMES[n - 5]} #{n}" for n in range(12)]
    sktopic.save(TopicVectorizer(min_df=1).fit(letters + answers), tmp_path / "words")
    vectorizer, own = sktopic.load(tmp_path / "words"), f"{NOTICE} Shame on you"
    assert "recycles" in vectorizer.vocabulary_
    assert "cyd" not in vectorizer.vocabulary_
    found = as_written(vectorizer, [*letters, f"{NOTICE} Zoë O'Neil", own])
    assert found == [*[f"{NOTICE} …"] * 13, own]


def test_a_text_of_only_the_fixed_text_keeps_it(answers):
    texts = [*fill(FORMS[-1], answers), NOTICE]
    vectorizer = TopicVectorizer(min_df=1).fit(texts)
    assert as_written(vectorizer, texts)[-1] == NOTICE
    assert "recycles" in vectorizer.build_analyzer()(NOTICE)


def test_common_short_answers_are_no_template(answers):
    openings = ["Friendly staff", "Nothing", "Where is my refund?", "Battery: weak"]
    texts = [f"{openings[n % 4]}\n{text}" for n, text in enumerate(answers)]
    assert read(texts) == texts


def test_what_goes_is_listed(answers):
    texts = [f"Hi Ann,\n{text}" for text in answers[:3]] + answers[3:]
    table = TopicVectorizer().fit(texts).dropped(texts)
    assert ["hi ann", "mail or template", 3] in table.to_numpy().tolist()


def as_mail(texts):
    return [
        f"Hi {NAMES[n % 5]},\n{text}\nRegards,\n{NAMES[n % 7]}\n\n"
        f"From: {NAMES[n % 5]}\nSent: {n} May\nSubject: Hello\n\n{texts[-1 - n]}"
        for n, text in enumerate(texts)
    ]


def test_mail_has_the_topics_and_the_embeddings_of_its_bodies():
    texts, themes = themed_texts([40] * 3, 6)
    texts, seen = list(texts), []

    class Encoder:
        def encode(self, texts, **options):
            seen.extend(texts)
            return np.array(
                [[t.count(f"t{k}w") for k in range(3)] for t in texts], float
            )

    model = ContrastTM(3, embedding_model=Encoder(), random_state=0)
    shares = model.fit_transform(as_mail(texts))
    assert set(texts) <= set(seen)
    assert not any("Regards" in text for text in seen)
    assert adjusted_rand_score(themes, shares.argmax(axis=1)) > 0.9
    np.testing.assert_allclose(shares, model.transform(texts), atol=1e-5)


def test_a_quoted_thread_gives_no_passage():
    texts = list(themed_texts([10] * 2, 40)[0])
    model = Passages(ContrastTM(2, random_state=0), length=20).fit(as_mail(texts))
    passages = model.transform_passages(as_mail(texts)[:1])
    assert " ".join(passages["text"]).endswith(f"Regards,\n{NAMES[0]}")
