"""The contrast of halves, on a dense matrix and with torch's own cross-entropy."""

import torch
from torch.nn import functional as F


class ContrastTM:
    def __init__(self, model, x, side, step):
        self.model, self.x = model, x
        self.draws = iter(torch.rand(int(x.count_nonzero()), generator=step.generator))

    def second_half(self, document):
        """Pick half of the words by selection sampling (Knuth's Algorithm S)."""
        words, picked = document.nonzero().ravel().tolist(), torch.zeros_like(document)
        for seen, word in enumerate(words):
            wanted = len(words) // 2 - picked.sum()
            picked[word] = next(self.draws) < wanted / (len(words) - seen)
        return picked * document

    def terms(self):
        second = torch.stack([self.second_half(document) for document in self.x])
        vectors = self.model.net_.module_.vectors
        a, b = (F.normalize(half @ vectors) for half in (self.x - second, second))
        if not self.model.negative_sampling:
            distance = 1 - F.cosine_similarity(a, b).mean()
            return {"loss": distance.detach() + 0 * distance}
        logits, own = a @ b.T / self.model.temperature, torch.arange(len(a))
        loss = (F.cross_entropy(logits, own) + F.cross_entropy(logits.T, own)) / 2
        return {"loss": loss, "contrast": loss}


ContrastTMClassifier = ContrastTM
