"""
How do I fit a corpus that does not fit in memory, and keep the model?
======================================================================

``partial_fit`` learns from one chunk at a time. A model that is saved after each chunk
survives a crash, and can go on learning when more documents arrive.
"""

import tempfile
from pathlib import Path

import pandas as pd

import sktopic
from sktopic.datasets import fetch_20ng_raw

folder = Path(tempfile.mkdtemp())
posts_file, model_file = folder / "posts.csv", folder / "topics.safetensors"

# %%
# The first chunk fixes the vocabulary and the topics, so it must stand for the whole
# corpus. Shuffle a file that is sorted by subject or date.

posts = pd.DataFrame({"text": fetch_20ng_raw().data})
posts.sample(frac=1, random_state=0).to_csv(posts_file, index=False)

model = sktopic.ContrastTM(12, random_state=0)
for chunk in pd.read_csv(posts_file, dtype=str, chunksize=2000):
    model.partial_fit(chunk["text"].fillna(""))
    sktopic.save(model, model_file)

for words in model.top_words(8):
    print(*words)

# %%
# The file holds the vectorizer too, and no pickle. Later versions of sktopic open it.

loaded = sktopic.load(model_file)
news = ["The shuttle will launch the satellite into a low orbit."]
nearest = loaded.top_words(8)[loaded.transform(news).argmax()]
print(*nearest)

loaded.partial_fit(news)
print("Chunks so far:", loaded.n_iter_)
