"""
Which family of models suits my corpus?
=======================================

``compare_models`` fits and scores any of our models beside scikit-learn's. One seed
keeps this short. Use three or more before you trust a small difference.
"""

import matplotlib.pyplot as plt
import pandas as pd
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.pipeline import make_pipeline

from sktopic import BAT, ETM, GSM, NQTM, ContrastTM, ProdLDA, TopicVec, TopicVectorizer
from sktopic.datasets import fetch_20ng_raw
from sktopic.model_selection import compare_models

corpus = fetch_20ng_raw()
posts = pd.DataFrame({"text": corpus.data, "group": corpus.target})
posts = posts[posts["group"].str.startswith("sci.")]
counts = TopicVectorizer(max_features=2000).fit_transform(posts["text"])

models = [
    ContrastTM(),  # Learns from negative documents
    *(GSM(), ProdLDA(), ETM()),  # Variational autoencoders
    NQTM(),  # An autoencoder that gives each document one topic
    BAT(),  # Adversarial
    TopicVec(max_iter=5),  # Topics as vectors
    make_pipeline(TfidfTransformer(), NMF(max_iter=500)),
]
summary = compare_models(
    models,
    counts,
    posts["group"],
    n_components=8,
    seeds=1,
    scoring=["npmi", "diversity", "nmi"],
).summary
print(summary.round(3))

# %%
# NPMI judges the word lists. NMI tells how well the documents' top topics agree with
# their newsgroups.

summary[["npmi", "nmi", "fit_time"]][::-1].plot.barh(
    subplots=True,
    layout=(1, 3),
    sharex=False,
    sharey=True,
    legend=False,
    figsize=(9, 3.2),
    title=["NPMI", "NMI", "Seconds"],
    ylabel="",
)
plt.tight_layout()
plt.show()
