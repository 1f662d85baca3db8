"""
What do customers like, what should change, and who says so?
============================================================

Go from a weighted survey with two open questions to a table of themes by group.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from sktopic import ContrastTM
from sktopic.inspection import topic_effects, topic_prevalence
from sktopic.plotting import PrevalenceDisplay

pd.set_option("display.width", 120, "display.max_columns", 10)

# %%
# The survey is generated. Half of the customers are under 40, but only a quarter of
# the respondents, so each of those weighs three times as much as an older one.

THEMES = {
    "staff": (
        ["staff", "cashier", "assistant", "manager", "team", "adviser"],
        ["friendly", "helpful", "patient", "polite", "welcoming", "cheerful"],
    ),
    "food": (
        ["bread", "fruit", "cheese", "salad", "fish", "pastry"],
        ["fresh", "tasty", "ripe", "delicious", "crisp", "local"],
    ),
    "app": (
        ["app", "website", "login", "menu", "search", "update"],
        ["buggy", "frozen", "confusing", "offline", "clunky", "unstable"],
    ),
    "parking": (
        ["parking", "garage", "driveway", "ramp", "barrier", "exit"],
        ["cramped", "narrow", "blocked", "dark", "crowded", "steep"],
    ),
}
ODDS = {
    ("liked", "Under 40"): {"staff": 0.6, "food": 0.4},
    ("liked", "40 or over"): {"staff": 0.6, "food": 0.4},
    ("change", "Under 40"): {"app": 0.75, "parking": 0.25},
    ("change", "40 or over"): {"app": 0.25, "parking": 0.75},
}
rng = np.random.default_rng(0)


def answer(odds: dict[str, float]) -> str:
    """Write about one of these themes, or skip the question."""
    if rng.random() < 0.1:
        return rng.choice(["", "n/a"])
    theme = rng.choice(list(odds), p=list(odds.values()))
    things, traits = (rng.choice(words, 2, replace=False) for words in THEMES[theme])
    return f"The {things[0]} is {traits[0]}. The {things[1]} is {traits[1]}."


survey = pd.DataFrame({"age": ["Under 40"] * 150 + ["40 or over"] * 450})
survey["weight"] = np.where(survey["age"] == "Under 40", 3.0, 1.0)
survey["channel"] = [
    ", ".join(sorted(rng.choice(["Shop", "Online", "Phone"], n, replace=False)))
    for n in rng.integers(1, 3, len(survey))
]
for question in ["liked", "change"]:
    survey[question] = [answer(ODDS[question, age]) for age in survey["age"]]
print(survey.iloc[0])

# %%
# Give each answer a row, since two answers glued together would blend their themes.
# One model reads both questions, and the respondent is the source of two answers.

answers = survey.reset_index(names="respondent").melt(
    ["respondent", "age", "channel", "weight"], var_name="question", value_name="text"
)
texts = answers["text"]
model = ContrastTM(4, random_state=0).fit(texts)
design = {
    "measure": "mentions",
    "groups": answers["respondent"],
    "weights": answers["weight"],
}

# %%
# Each question has its own total, without blanks and "n/a". Weighted, the app is about
# as common a complaint as parking, though far fewer respondents name it.

overall = topic_prevalence(model, texts, answers["question"], **design)
columns = ["group", "name", "share", "low", "high", "n_mentions", "effective_size"]
print(overall.query("n_mentions > 10")[columns].round(2))

# %%
# Here are the themes by question and age.

shares = topic_prevalence(model, texts, answers[["question", "age"]], **design)
print(shares.pivot(index="name", columns=["question", "age"], values="share").round(2))
PrevalenceDisplay(shares).plot()
plt.show()

# %%
# A respondent who ticked "Online, Shop" counts under both.

table = topic_prevalence(model, texts, answers[["question", "channel"]], **design)
print(
    table.pivot(index="name", columns=["question", "channel"], values="share").round(2)
)

# %%
# Which differences in what should change are more than chance? Age matters, and no
# channel does. A weight of 0 leaves out the answers to the other question.

design["weights"] = answers["weight"] * (answers["question"] == "change")
effects = topic_effects(model, texts, "age + channel", answers, **design)
print(
    effects.query("q_value < 0.05")[["name", "term", "estimate", "low", "high"]].round(
        2
    )
)
