"""
What lies near a word, a topic or a label?
==========================================

``TopicVec`` puts topics, documents, words and tags in one space, so that any of them
can be added, subtracted and compared.
"""

import matplotlib.pyplot as plt
import pandas as pd

from sktopic import TopicVec
from sktopic.datasets import fetch_20ng_raw
from sktopic.plotting import DendrogramDisplay

corpus = fetch_20ng_raw()
posts = pd.DataFrame({"text": corpus.data, "group": corpus.target})
posts = posts[posts["group"].str.startswith(("sci.", "rec.", "comp.sys."))]

model = TopicVec(10, random_state=0).fit(posts["text"], tags=posts["group"])

# %%
# From a word to its topic, and from there to a document.

[(topic, _)] = model.most_similar("orbit", kind="topic", n=1)
[(document, _)] = model.most_similar(("topic", topic), kind="document", n=1)
print(*model.top_words(8)[topic])
print(posts["text"].iloc[document][:300])

# %%
# What is left of hockey without baseball, and the other way round?

hockey, baseball = ("tag", "rec.sport.hockey"), ("tag", "rec.sport.baseball")
only_hockey = dict(model.most_similar(hockey, baseball, n=8))
only_baseball = dict(model.most_similar(baseball, hockey, n=8))
print(*only_hockey)
print(*only_baseball)

# %%
# Cosines also give a hierarchy, of the topics or of the newsgroups.

figure, (top, bottom) = plt.subplots(2, figsize=(8, 7), layout="constrained")
DendrogramDisplay.from_estimator(model, ax=top)
DendrogramDisplay.from_vectors(model.tag_vectors_, model.tags_, ax=bottom)
plt.show()
