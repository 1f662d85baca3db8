"""
Does negative sampling pull the documents apart?
================================================

Adhya et al. (2024) show UMAP maps on which negatives separate the topics. Here are the
maps of two models that differ in nothing else.
"""

import matplotlib.pyplot as plt
import pandas as pd
from sklearn.metrics import silhouette_score

from sktopic import ProdLDA
from sktopic.datasets import fetch_20ng_raw
from sktopic.plotting import DocumentMapDisplay

corpus = fetch_20ng_raw()
texts = pd.Series(corpus.data)[pd.Series(corpus.target).str.match("sci|rec")]

figure, axes = plt.subplots(1, 2, figsize=(13, 6), layout="constrained")
silhouettes = {}
for ax, negative_sampling in zip(axes, (False, True), strict=True):
    model = ProdLDA(8, negative_sampling=negative_sampling, random_state=0)
    mixtures = model.fit_transform(texts)
    DocumentMapDisplay.from_estimator(
        model, texts, mixtures=mixtures, max_documents=1500, random_state=0, ax=ax
    )
    ax.set_title(f"negative_sampling={negative_sampling}")
    silhouettes[negative_sampling] = silhouette_score(mixtures, mixtures.argmax(axis=1))
plt.show()

# %%
# The gaps on a map change with its seed. So measure the separation in the mixtures
# themselves.

for negative_sampling, silhouette in silhouettes.items():
    print(f"{negative_sampling=}: silhouette {silhouette:.3f}")
