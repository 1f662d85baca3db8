"""Posts to six airlines over nine days, with all that a report should find in them."""

import re

import numpy as np
import pandas as pd

from sktopic.inspection import EditedTopics, topic_report
from tests.inspection.known import model_of

#: Each theme's words. Three in a row make a broad theme.
THEMES = {
    "Cancelled flights": "cancelled rebooked stranded",
    "Delays": "delayed waiting late",
    "Connections": "connection layover transfer",
    "Lost bags": "luggage suitcase carousel",
    "Refunds": "refund voucher money",
    "Fees": "fee surcharge price",
    "Wifi": "wifi internet signal",
    "Café meals": "sandwich coffee snack",
    "Seats": "legroom aisle recline",
    "Crew": "crew attendant pilot",
    "Telephone": "phone hold queue",
    "Website": "website login app",
}
NAMES = list(THEMES)
AIRLINES = ["Aurora", "Boreal", "Cirrus", "Dune", "Ember", "Fjord Lines"]
DAYS = pd.date_range("2015-02-16", periods=9)
#: Boreal's posts on cancelled flights, day by day.
BURST = [8, 9, 7, 8, 8, 16, 85, 23, 8]
FOND_OF_CREW = AIRLINES[2:]
_SYLLABLES = [a + b for a in "bdgkmptvz" for b in "aiou"]


def _places(theme):
    """Return words that keep a theme's posts from being copies of each other."""
    return [f"{_SYLLABLES[theme]}l{syllable}n" for syllable in _SYLLABLES]


def flights():
    """Return the posts, labelled as the rows of a spreadsheet."""
    rng, rows = np.random.default_rng(0), []

    def clause(theme):
        words = rng.choice(THEMES[NAMES[theme]].split(), 2, replace=False)
        places = rng.choice(_places(theme), 3)
        return "the {} or {} from {} via {} to {}".format(*words, *places)

    def post(airline, day, themes, text=None):
        text = ", but ".join(map(clause, themes)) if text is None else text
        stars = (
            4.2
            - 2 * (3 in themes)
            - (1 in themes)
            - (10 in themes)
            + rng.normal(0, 0.6)
        )
        rows.append((text, airline, day, int(np.clip(round(stars), 1, 5)), themes))

    for airline in AIRLINES:
        odds = np.array([0, 3, 1, 2, 1, 1, 1, 1, 1, 0.2, 2, 1])
        odds[9] += 4 * (airline in FOND_OF_CREW)
        odds[6] += 3 * (airline == "Aurora")
        for day, n_burst in zip(DAYS, BURST, strict=True):
            for _ in range(25 if airline in FOND_OF_CREW else 90):
                themes = rng.choice(12, rng.integers(1, 3), False, odds / odds.sum())
                post(airline, day, themes.tolist())
            for _ in range(n_burst if airline == "Boreal" else 2):
                post(airline, day, [0])

    def plant(n, themes, text):
        for number in range(n):
            word = "".join(rng.choice(_SYLLABLES, 3))
            post(
                "Dune",
                DAYS[number % 9],
                themes,
                text.format(word, " ".join(rng.choice(_places(8), 40))),
            )

    plant(11, [], "So unhappy about {}")
    plant(5, [], "Refunded at last in {}")
    plant(4, [6], "No Wi-Fi, no internet signal near {}")
    plant(1, [5], "<p>Fee &amp; <b>surcharge</b> for {}</p>")
    plant(1, [7], "😀😀 A coffee and a snack, I write C# by the blue lagoon")
    long = "The legroom by the aisle at {} was {} " + "and so on " * 9
    plant(6, [8], f"{long}misled, not refunded")
    plant(1, [8], f"{long}Zabrowski")
    plant(14, [], "")
    rows += [
        ("My legroom and recline were bad", "Ember", DAYS[n % 9], 2, [8])
        for n in range(30)
    ]
    table = pd.DataFrame(rows, columns=["text", "airline", "date", "stars", "themes"])
    table = table.sample(frac=1, random_state=0)
    return table.set_axis([f"Row {n + 2}" for n in range(len(table))])


def fitted(posts):
    """Return a model that knows the themes, and the posts' mixtures."""
    words = [
        word
        for n, own in enumerate(THEMES.values())
        for word in [*own.split(), *_places(n)]
    ]
    model = model_of(np.kron(np.eye(12), [30, 20, 20, *[1] * 36]), words)
    known = set(words)
    model[0].analyzer = lambda t: [
        w for w in re.findall(r"\w+", t.lower()) if w in known
    ]
    model[-1].parents_, model[-1].stability_ = np.arange(12) // 3, np.ones(12)
    mixtures = np.zeros((len(posts), 12))
    for row, themes in enumerate(posts["themes"]):
        mixtures[row, themes] = 1 / max(len(themes), 1)
    return EditedTopics(model, names=dict(enumerate(NAMES))), mixtures


def write(posts, path, **options):
    model, mixtures = fitted(posts)
    usual = {"by": posts["airline"], "dates": posts["date"], "outcome": posts["stars"]}
    return topic_report(
        model, posts["text"], path, mixtures=mixtures, **usual | options
    )


def about(posts, *themes):
    """Tell which posts were written about any of these themes."""
    return posts["themes"].map(lambda own: bool({*own} & {*themes}))
