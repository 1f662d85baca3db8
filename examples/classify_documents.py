"""
How well do twenty topics classify documents?
=============================================

A topic model is a step in a Pipeline: ``TfidfVectorizer``, then topics, then
``LinearSVC``. All the words together classify better. What topics offer is a few
features that a person can read.
"""

import pandas as pd
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from sktopic import ContrastTM
from sktopic.datasets import fetch_20ng_raw
from sktopic.inspection import top_words

corpus = fetch_20ng_raw()
posts = pd.DataFrame({"text": corpus.data, "group": corpus.target})
train, test = posts[corpus.partition == "train"], posts[corpus.partition == "test"]

features = {
    "ContrastTM": [
        ContrastTM(20, calibrate_mixtures=False, random_state=0),
        StandardScaler(),
    ],
    "NMF": [NMF(20, tol=1e-3, random_state=0), StandardScaler()],
    "All words": [],
}
pipelines, accuracy = {}, {}
for name, steps in features.items():
    tfidf = TfidfVectorizer(max_features=5000, stop_words="english")
    pipelines[name] = make_pipeline(tfidf, *steps, LinearSVC())
    pipelines[name].fit(train["text"], train["group"])
    accuracy[name] = pipelines[name].score(test["text"], test["group"])
    print(f"{name:10} {accuracy[name]:.3f}")

# %%
# The topic model never sees the labels. The classifier's weights tell which topic
# speaks most for each newsgroup.

words, svc = top_words(pipelines["ContrastTM"], 6), pipelines["ContrastTM"][-1]
for group, weights in zip(svc.classes_, svc.coef_, strict=True):
    print(f"{group:25}", *words[weights.argmax()])
