"""
Do two groups talk about different things, or in different words?
=================================================================

``SCHOLAR`` tells the two apart. A prior covariate changes how much a document speaks of
each topic. A topic covariate changes its words, whatever the topic. Here the groups are
the owners of PCs and of Macs.
"""

import matplotlib.pyplot as plt
import pandas as pd

from sktopic import SCHOLAR
from sktopic.datasets import fetch_20ng_raw
from sktopic.plotting import PrevalenceDisplay

corpus = fetch_20ng_raw()
owners = {"comp.sys.ibm.pc.hardware": "PC", "comp.sys.mac.hardware": "Mac"}
posts = pd.DataFrame(
    {"text": corpus.data, "owner": pd.Series(corpus.target).map(owners)}
).dropna()

model = SCHOLAR(
    6,
    text_column="text",
    prior_covariates="owner",
    topic_covariates="owner",
    random_state=0,
).fit(posts)

# %%
# Each group's own words go to its covariate, which leaves the topics for the subjects
# that they share.

for group, words in model.covariate_words(8).items():
    print(f"{group:9}", *words)
for topic, words in enumerate(model.top_words(8)):
    print(f"Topic {topic:<3}", *words)

# %%
# The intervals take the model as fixed. Compare the groups within a topic: for the
# sizes of topics, use ``ContrastTM``.

PrevalenceDisplay.from_estimator(model, posts, by="owner", random_state=0)
plt.show()
