"""The topic networks of Shamanta et al. and Cao et al., one context at a time."""

import torch
from torch.nn import functional as F


class TopicVec:
    def __init__(self, model, x, side, step):
        self.model, self.x, self.vectors = model, x, side["vectors"]
        self.w = model.net_.module_.state_dict(keep_vars=True)
        tokens = side["tokens"]
        self.documents = tokens.columns.tensor_split(tokens.offsets[1:])
        self.generator = step.generator
        self.positions = self.draw()

    def draw(self, *bound):
        draws = torch.empty(len(self.x), self.model.n_contexts, dtype=torch.int64)
        return draws.random_(*bound, generator=self.generator)

    def scaled(self, vector):
        return vector / vector.norm() if self.model.normalize_vectors else vector

    def theta(self, i):
        return (self.scaled(self.vectors[i]) @ self.w["document_weight"]).softmax(0)

    def phi(self, i, j, at):
        window = self.model.window
        words = self.documents[i][max(at - window, 0) : at + window + 1]
        pooled = self.w["vectors.inputs"][words].mean(dim=0)
        return (self.scaled(pooled) @ self.w["context_weight"]).sigmoid()

    def losses(self, positive, negative):
        return (1 - positive) ** 2 / 2, F.relu(self.model.margin - positive + negative)

    def terms(self):
        pairs = []
        for i, words in enumerate(self.documents):
            other = (i + 1) % len(self.x)
            for j, at in enumerate((self.positions[i] % len(words)).tolist()):
                phi = self.phi(i, j, at)
                match, hinge = self.losses(phi @ self.theta(i), phi @ self.theta(other))
                pairs.append(
                    torch.stack([match, hinge * (self.x[other, words[at]] == 0)])
                )
        match, hinge = torch.stack(pairs).mean(dim=0)
        if not self.model.negative_sampling:
            return {"loss": match, "match": match}
        loss = match + self.model.negative_weight * hinge
        return {"loss": loss, "match": match, "hinge": hinge}


class NTM(TopicVec):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.lengths = 1 + self.draw(self.model.max_ngram)

    def theta(self, i):
        return self.vectors[i].softmax(0)

    def phi(self, i, j, at):
        words = self.documents[i][at : at + self.lengths[i, j]]
        return (self.w["words"][words].sum(dim=0) @ self.w["weight"]).sigmoid()

    def losses(self, positive, negative):
        # The two add up to the paper's hinge.
        alone = F.relu(self.model.margin - positive)
        return alone, F.relu(self.model.margin - positive + negative) - alone
