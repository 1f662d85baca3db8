"""Texts are cut where their writers may turn to another subject, and nowhere else."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sktopic._text.clauses import cut_clauses
from sktopic._text.non_answers import is_non_answer


def clauses(text):
    return [text[start:end] for start, end in cut_clauses(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Nice staff, but I waited two hours and parking is dear",
            ["Nice staff", "I waited two hours", "parking is dear"],
        ),
        ("price and delivery", ["price", "delivery"]),
        ("Too loud.Too dear!! No manual", ["Too loud", "Too dear", "No manual"]),
        ("- taxes\n- the war", ["taxes", "the war"]),
        ("his age // no experience", ["his age", "no experience"]),
        ("Also, the fee is $5. Slow app", ["Also, the fee is $5", "Slow app"]),
        ("Slow app; dear too, I think", ["Slow app", "dear too, I think"]),
        ("Nettes Personal, aber zu teuer", ["Nettes Personal", "zu teuer"]),
        ("服务很好，停车太贵。", ["服务很好", "停车太贵"]),
    ],
)
def test_subjects_are_cut_apart(text, expected):
    assert clauses(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "...",
        "Dr. Lee charged 1,250.50 for it.",
        "See https://example.org/a,b;c or ann.lee@example.org today",
        "The room was not clean, quiet or safe.",
        "The nurses were friendly and kind",
        "Fish &amp; chips",
        "Yes, thanks, the refund came.",
        "The parcel that I had ordered for my mother's birthday came\nbroken in two",
    ],
)
def test_one_subject_stays_whole(text):
    assert clauses(text) == [text]


@given(st.lists(st.sampled_from([*"ab.,;\n !中", " and ", " but ", "so"])).map("".join))
def test_clauses_are_in_order_and_never_overlap(text):
    edges = [edge for span in cut_clauses(text) for edge in span]
    assert edges == sorted(edges)
    assert 0 <= edges[0] <= edges[-1] <= len(text)


def test_non_answers_are_told_from_terse_ones():
    nothing = "", " -", "N/A", "n.a.", "No comment.", "I don’t know", "k.A.", "特になし"
    terse = "No parking", "Nothing works", "Meh", "👍", "10/10", "None of it arrived"
    assert all(map(is_non_answer, nothing))
    assert not any(map(is_non_answer, terse))
