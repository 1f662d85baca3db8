"""
Which negative-sampling settings give the most coherent topics?
===============================================================

Fit ProdLDA on raw newsgroup posts, then let ``GridSearchCV`` tune the number of masked
topics and the weight of the triplet loss. The posts are downloaded once. The search
makes 28 fits, which takes some minutes.
"""

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.svm import LinearSVC

from sktopic import ProdLDA
from sktopic.datasets import fetch_20ng_raw
from sktopic.inspection import top_words
from sktopic.metrics import irbo_scorer, make_topic_scorer

corpus = fetch_20ng_raw()
texts, labels = corpus.data, corpus.target

# %%
# Text goes straight in.

for words in ProdLDA(20, random_state=0).fit(texts).top_words(10):
    print(*words)

# %%
# In a Pipeline, one search scores the topics and the classifier that uses them.

pipeline = Pipeline(
    [
        ("tfidf", TfidfVectorizer(max_features=2000, stop_words="english")),
        ("topics", ProdLDA(20, negative_sampling=True, random_state=0)),
        ("svc", LinearSVC()),
    ]
)
search = GridSearchCV(
    pipeline,
    {"topics__n_masked_topics": [1, 2, 3], "topics__negative_weight": [0.25, 0.5, 1.0]},
    scoring={
        "npmi": make_topic_scorer("npmi", reference=texts),
        "irbo": irbo_scorer,
        "accuracy": "accuracy",
    },
    refit="npmi",
    cv=3,
    n_jobs=2,
).fit(texts, labels)

results = pd.DataFrame(search.cv_results_).filter(regex="param_|mean_test_")
results.columns = results.columns.str.replace(
    "param_topics__|mean_test_", "", regex=True
)
print("", results.round(4).to_string(index=False), sep="\n")
print("\nBest:", search.best_params_)
for words in top_words(search, 10):
    print(*words)
