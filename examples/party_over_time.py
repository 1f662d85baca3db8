"""
Do the parties talk about different things, and has that changed?
=================================================================

The 123 State of the Union addresses since 1900 have about 7,000 words each. A model of
whole speeches would find the presidents, so ``Passages`` cuts them up first.
"""

import matplotlib.pyplot as plt
import pandas as pd

from sktopic import ContrastTM, Passages
from sktopic.datasets import fetch_speeches
from sktopic.inspection import explain, top_documents, topic_effects, topic_table
from sktopic.plotting import EffectsDisplay

pd.set_option("display.width", 120, "display.max_columns", 10)

speeches = fetch_speeches().frame
texts = speeches["text"]
model = Passages(ContrastTM(15, random_state=0)).fit(texts)
topics = topic_table(model, texts)
print(topics[["name", "prevalence", "n_passages", "coverage", "vague"]].round(2))

# %%
# Before quoting a topic, read passages from its middle, and not only its best ones.

typical = top_documents(model, texts, 1, kind="typical")
for row in typical.head(4).itertuples():
    print(f"{row.name} ({speeches.at[row.document, 'year']}): {row.text[:250]}…\n")

# %%
# ``explain`` follows one speech from passage to passage.

passages = explain(model, texts[speeches["year"] == 2007].iloc[0], n_words=4)
print(passages.drop_duplicates("passage")[["topic", "share", "words"]].round(2)[::4])

# %%
# Which themes grow, and which fade? A president's speeches resemble each other, so they
# are not independent evidence: ``groups`` counts 22 presidents, and not 123 speeches.
# The estimates are changes in share for each decade.

trends = topic_effects(model, texts, "I(year / 10)", speeches, groups="president")
columns = ["name", "estimate", "low", "high", "q_value"]
print(trends.sort_values("estimate")[columns].round(3))

# %%
# The parties governed at different times, so compare them with a curve for the year
# held fixed. Every interval holds zero or nearly does: 22 presidents cannot show that
# the parties differ, which is not to say that they are alike.

effects = topic_effects(model, texts, "party + s(year)", speeches, groups="president")
EffectsDisplay(effects).plot()
plt.show()

# %%
# An interaction lets the difference change over time. Here it is for the six largest
# themes. The bands flare where a party has one president to go by.

display = EffectsDisplay.from_estimator(
    model,
    texts,
    "party * s(year, df=3)",
    speeches,
    groups="president",
    over="year",
    by="party",
    difference=True,
    topics=topics["prevalence"].nlargest(6).index,
)
plt.show()
