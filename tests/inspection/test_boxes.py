from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest

from sktopic.inspection import topic_prevalence
from sktopic.inspection._analysis.boxes import is_ticked, read_boxes
from tests.inspection.known import true_model

CHANNELS = ["Email", "Phone", "Shop", "Chat"]


def ticks(boxes, n=400, odds=0.35):
    rng = np.random.default_rng(0)
    rows = [[box for box in boxes if rng.random() < odds] for _ in range(n)]
    return [row or [boxes[n % len(boxes)]] for n, row in enumerate(rows)]


def read(cells):
    return (
        read_boxes(pd.Series(cells)).astype(object).groupby(level=0).agg(list).tolist()
    )


@pytest.mark.parametrize(
    "write",
    [", ".join, ",".join, " | ".join, lambda row: ";".join(row) + ";", list, str],
)
@pytest.mark.parametrize(
    "boxes",
    [
        CHANNELS,
        CHANNELS[:2],
        ["Email", "Post, parcel or courier", "Chat", "Post"],
        ["Yes, by email", "Yes, by phone", "Shop", "Radio, TV, Press"],
        ["Social (Forums, Blogs)", "Over 1,000 km", "Friend's tip"],
        ["1", "2", "3", "10"],
    ],
)
def test_boxes_are_found(boxes, write):
    rows = ticks(boxes)
    assert read(list(map(write, rows))) == rows


@pytest.mark.parametrize(
    "rows",
    [
        ticks(CHANNELS, n=20),
        ticks(CHANNELS, odds=0.08),
        ticks(CHANNELS, odds=0.8),
        ticks([f"Tag {letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"], odds=0.1),
        [list(row) for row in combinations("ABCDEF", 3)],
        [*ticks(CHANNELS), *[["Email", f"my idea {n}"] for n in range(60)]],
        [["Email"], ["Chat"], ["Shop"], ["Email", "Chat"], ["Shop", "Chat"]] * 20,
    ],
    ids=["few rows", "few ticks", "many", "tags", "pick three", "written in", "hub"],
)
def test_boxes_are_found_however_they_are_ticked(rows):
    assert read(list(map(", ".join, rows))) == rows


@pytest.mark.parametrize(
    "labels",
    [
        ["Austin, TX", "Dallas, TX", "Portland, OR", "Portland, ME", "TX", "Austin"],
        ["Smith, John", "Smith, Mary", "Jones, John", "Jones, Mary", "John, Paul"],
        ["Under 1,000", "1,000-2,000", "2,000-3,000", "1,000", "2,000", "3,000"],
        ["Yes, definitely", "Yes, probably", "No, not really", "No, probably", "Yes"],
        ["Paris, France", "France"],
        ["Paris, France", "Lyon, France", "France", "Paris", "Lyon", "Bonn, Germany"],
        ["Soho, London, UK", "London, UK", "Leeds, UK", "UK", "London"],
        ["1", "1,5", "2", "2,5", "1,2", "5"],
        ["Toys", "Toys|Dolls", "Toys|Cars", "Books", "Books|Cars"],
        ["May 1, 2020", "May 1, 2021", "May 2, 2020", "May 2, 2021"],
        list(map(", ".join, product(["Red", "Blue"], "SL", ["Wool", "Silk"]))),
        ["[deleted]", "[removed]"],
        [("a", "b"), ("a",), ("b",)],
        [None],
    ],
)
def test_labels_stay_whole(labels):
    assert not is_ticked(pd.Series(labels * 20))


def test_boxes_keep_a_sensible_order():
    def order(cells):
        return read_boxes(pd.Series(cells)).cat.categories.tolist()

    cells = ["Shop", "app", "Post", "Shop, app", "Shop, Post", "app, Post"]
    assert order(cells) == ["app", "Post", "Shop"]
    assert order(pd.Categorical(cells, cells)) == ["Shop", "app", "Post"]
    assert order(pd.Categorical(["2;10", "10", "2", "1;2"])) == ["1", "2", "10"]


@pytest.mark.parametrize("write", [", ".join, set])
def test_a_row_counts_in_each_of_its_boxes(planted, write):
    rows, side = ticks(CHANNELS), np.array(["x", "y"] * 200)
    cells = [None, *map(write, rows[1:])]
    options = {"mixtures": planted.mixtures, "n_resamples": 2}
    model = true_model(planted)
    alone = topic_prevalence(model, planted.data, cells, **options)
    by = {"channel": cells, "side": side, "again": cells}
    crossed = topic_prevalence(model, planted.data, by, **options)
    assert alone["group"].unique().tolist() == sorted(CHANNELS)
    chat, shop = (
        np.array([False] + [b in r for r in rows[1:]]) for b in CHANNELS[:1:-1]
    )
    for own, members in [
        (alone[alone["group"] == "Chat"], chat),
        (
            crossed[crossed["group"] == ("Chat", "y", "Shop")],
            chat & shop & (side == "y"),
        ),
    ]:
        assert own["share"].to_numpy() == pytest.approx(
            planted.mixtures[members].mean(0)
        )
        assert (own["n_documents"] == members.sum()).all()
    lists = topic_prevalence(model, planted.data, [[], *rows[1:]], **options)
    assert lists["share"].equals(alone["share"])
