"""
How often do customers bring up the themes of my codebook, and what is new?
===========================================================================

Count three given themes in product reviews, zoom in on one, and let the model learn a
theme that only appears in the next month.
"""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from sktopic import ContrastTM, TopicVectorizer
from sktopic.inspection import document_table, topic_prevalence, topic_table, topic_tree
from sktopic.plotting import DendrogramDisplay, PrevalenceDisplay

# %%
# The reviews of this speaker are generated. Each says three things about one theme.

REMARKS = {
    "late": [
        "The parcel arrived a week late.",
        "Tracking showed no movement for days.",
        "The courier missed the delivery slot twice.",
        "Still waiting on the courier after a long delay.",
        "Shipping took weeks longer than promised.",
    ],
    "damaged": [
        "The parcel was crushed.",
        "The box came torn and soaked.",
        "Flimsy packaging, so the casing was dented.",
        "The courier threw the box over the fence.",
        "Scratched in shipping, with no padding in the packaging.",
    ],
    "billing": [
        "My credit card was charged twice.",
        "The invoice shows the wrong amount.",
        "They promised a refund and kept my money.",
        "A hidden subscription fee was charged.",
        "Nobody could explain the payment on my bank statement.",
    ],
    "battery": [
        "The battery lasts two hours.",
        "It drains overnight on standby.",
        "Recharging takes forever with this cable.",
        "It dies unless it is plugged in.",
        "After a month the battery holds half the power.",
    ],
    "sound": [
        "Deep bass and clear vocals.",
        "Music fills the whole room.",
        "No distortion even at full volume.",
        "The treble is crisp and the bass is rich.",
        "Podcasts and music sound wonderful.",
    ],
    "update": [
        "Since the firmware update it keeps rebooting.",
        "The new app crashes at login.",
        "The update wiped my playlists.",
        "It is stuck installing the firmware.",
        "Roll back this buggy app version.",
    ],
}
rng = np.random.default_rng(0)


def make_reviews(month: str, **sizes: int) -> pd.DataFrame:
    """Return so many reviews on each theme, and 40 that say nothing."""
    rows = []
    for theme, size in sizes.items():
        for _ in range(size):
            remarks = rng.choice(REMARKS[theme], 3, replace=False)
            rows.append({"theme": theme, "text": " ".join(remarks)})
    rows += [{"theme": "none", "text": "No comment"}] * 40
    return pd.DataFrame(rows).assign(month=month)


usual = {"late": 120, "damaged": 80, "billing": 100, "battery": 80, "sound": 160}
march, april = (
    make_reviews("March", **usual),
    make_reviews("April", **usual, update=140),
)

# %%
# A theme is a list of keywords, or a sentence. The fourth topic is free, and takes what
# the codebook does not cover. "No comment" counts toward no topic.
#
# Generated reviews repeat whole sentences, which the vectorizer would take for
# boilerplate. With real ones, leave ``vectorizer`` out.

codebook = {
    "Delivery": ["parcel", "courier", "shipping"],
    "Billing": ["invoice", "refund", "credit card"],
    "Battery": "a battery that drains quickly",
}
vectorizer = TopicVectorizer(min_passage_df=None)
model = ContrastTM(4, seed_topics=codebook, vectorizer=vectorizer, random_state=0)
model.fit(march["text"])

COLUMNS = ["name", "prevalence", "n_documents", "n_unassigned"]
print(topic_table(model, march["text"])[COLUMNS].round(2).to_string())

# %%
# What goes wrong with deliveries? Splitting that topic changes no other.

finer = model.split(march["text"], 0)
print(topic_table(finer, march["text"])[COLUMNS].round(2).to_string())
DendrogramDisplay.from_tree(topic_tree(finer, march["text"]))
plt.show()

# %%
# In April, far more reviews fit no topic.

unassigned = april[~document_table(model, april["text"])["assigned"]]
print(f"{len(unassigned)} of {len(april)} reviews are unassigned, such as:")
print(*unassigned["text"].head(3), sep="\n")

# %%
# ``extend`` adds a topic for them, with its words. The old topics keep their numbers.

extended = model.extend(april["text"])
both = pd.concat([march, april], ignore_index=True)
shares = topic_prevalence(extended, both["text"], both["month"], random_state=0)
print(shares.pivot_table("share", ["topic", "name"], "group").round(2).to_string())
PrevalenceDisplay(shares).plot()
plt.show()
