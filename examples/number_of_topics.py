"""
How many topics should I ask for?
=================================

``ContrastTM`` finds a number itself, and a search finds one for any model. On this
generated corpus the answer is known: six.
"""

import matplotlib.pyplot as plt

from sktopic import GSM, ContrastTM
from sktopic.datasets import make_topic_corpus
from sktopic.metrics import make_topic_scorer
from sktopic.model_selection import compare_models, topic_stability
from sktopic.plotting import MetricCurveDisplay

texts = make_topic_corpus(600, n_topics=6, random_state=0).data
found = ContrastTM("auto", random_state=0).fit(texts).n_components_
print("ContrastTM finds:", found)

# %%
# Too few topics still cohere. Too many repeat each other, which the "quality" score
# punishes. So take the largest count that scores within 5% of the best.

comparison = compare_models(
    GSM(),
    texts,
    n_components=[2, 4, 6, 8, 12],
    seeds=2,
    scoring={"quality": make_topic_scorer("quality", top_n=30)},
)
quality = comparison.medians.loc["GSM", "quality"]
n_topics = quality.index[quality >= quality.max() - 0.05 * abs(quality.max())].max()
print("Number of topics:", n_topics)

MetricCurveDisplay(comparison.runs).plot()
plt.show()

# %%
# Real text has themes at many levels, and gives a flatter curve. Read the topics at a
# few counts near the choice, and check that they come back in other samples.

model = GSM(n_topics, random_state=0).fit(texts)
print(topic_stability(model, texts, n_runs=3, random_state=0).round(2).to_string())
