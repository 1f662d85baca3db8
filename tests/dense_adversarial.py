"""The adversarial models' formulas on dense tensors, with a fitted model's weights."""

import torch
from torch.nn import functional as F

from tests import dense


def gradient_norm(loss, output):
    return torch.autograd.grad(loss, output, retain_graph=True)[0].norm()


class BAT:
    norm_comes_first = True
    triplet = dense.ProdLDA.triplet
    linear = dense.ProdLDA.linear

    def __init__(self, model, x, side, step):
        self.model, self.x, self.side, self.step = model, x, side, step
        module = model.net_.module_
        self.w = module.state_dict(keep_vars=True)
        self.fake_theta = module.decoder.draw_mixtures(len(x), step.number + 1)
        self.fake_x = self.generate(self.fake_theta)
        if module.encoder is not None:
            self.logits = self.network("encoder", x)
            self.theta = self.logits.softmax(dim=1)

    def network(self, name, x):
        def norm(x, layer):
            if name.startswith("critics") and not self.model.critic_batch_norm:
                return x
            scale, shift = (
                self.w[f"{name}.norms.{layer}.{p}"] for p in ("scale", "shift")
            )
            return dense.batch_norm(x) * scale + shift

        depth = len(self.model.hidden_layer_sizes)
        for layer in range(depth):
            x = self.linear(f"{name}.layers.{layer}", x)
            if self.norm_comes_first:
                x = F.leaky_relu(norm(x, layer), 0.1)
            else:
                x = norm(F.leaky_relu(x, 0.1), layer)
        return self.linear(f"{name}.layers.{depth}", x)

    def generate(self, theta):
        return self.network("decoder.network", theta).softmax(dim=1)

    def samples(self):
        real = torch.cat([self.theta, self.x], dim=1)
        return {"pairs": (real, torch.cat([self.fake_theta, self.fake_x], dim=1))}

    def distance(self, name, real, fake):
        critic = f"critics.{name}"
        return self.network(critic, real).mean() - self.network(critic, fake).mean()

    def penalty(self, name, real, fake):
        share = torch.rand(len(real), 1, generator=self.step.generator, dtype=float)
        between = (share * real + (1 - share) * fake).requires_grad_()
        scores = self.network(f"critics.{name}", between).sum()
        (slope,) = torch.autograd.grad(scores, between, create_graph=True)
        return self.model.penalty_weight * (slope.norm(dim=1) - 1).square().mean()

    def critic_terms(self):
        samples = [(n, r.detach(), f.detach()) for n, (r, f) in self.samples().items()]
        terms = {"critic": -sum(self.distance(*sample) for sample in samples)}
        if self.model.critic_constraint == "penalty":
            terms["penalty"] = sum(self.penalty(*sample) for sample in samples)
        return {**terms, "critic_loss": sum(terms.values())}

    def further_terms(self, distances):
        return {}

    def terms(self):
        distances = {n: self.distance(n, *pair) for n, pair in self.samples().items()}
        terms = distances | self.further_terms(distances)
        terms["loss"] = sum(terms.values())
        if self.model.negative_sampling == "decoder":
            terms["triplet"] = self.triplet(self.theta, self.generate)
            factor = gradient_norm(sum(distances.values()), self.logits)
            factor *= self.model.negative_weight / gradient_norm(
                terms["triplet"], self.logits
            )
            terms["loss"] = terms["loss"] + factor * terms["triplet"]
        return terms | self.critic_terms()


class ATM(BAT):
    norm_comes_first = False

    def samples(self):
        return {"documents": (self.x, self.fake_x)}

    def critic_terms(self):
        terms = super().critic_terms()
        if self.model.negative_sampling:
            entries = self.x.nonzero().tolist()
            n = len(entries)
            donors = torch.randint(n, (n,), generator=self.step.negative_generator)
            corrupted = torch.zeros_like(self.x)
            for (row, word), donor in zip(entries, donors, strict=True):
                k = min(
                    self.model.n_replaced_words, int(self.x[row].count_nonzero()) // 2
                )
                salient = word in self.x[row].argsort(descending=True, stable=True)[:k]
                corrupted[row, entries[donor][1] if salient else word] += self.x[
                    row, word
                ]
            terms["corrupted"] = self.distance("documents", corrupted, self.x)
            terms["critic_loss"] += self.model.negative_weight * terms["corrupted"]
        return terms


class ToMCAT(BAT):
    norm_comes_first = False

    def samples(self):
        return {
            "documents": (self.x, self.fake_x),
            "mixtures": (self.fake_theta, self.theta),
        }

    def balance(self, loss, weight, adversarial, output):
        return (
            weight
            * gradient_norm(adversarial, output)
            / gradient_norm(loss, output)
            * loss
        )

    def further_terms(self, distances):
        again = self.network("encoder", self.fake_x).softmax(dim=1)
        return {
            "document_cycle": self.balance(
                (self.generate(self.theta) - self.x).norm(p=1, dim=1).mean(),
                self.model.document_cycle_weight,
                distances["mixtures"],
                self.theta,
            ),
            "mixture_cycle": self.balance(
                (again - self.fake_theta).norm(p=1, dim=1).mean(),
                self.model.mixture_cycle_weight,
                distances["documents"],
                self.fake_x,
            ),
        }


class ToMCATClassifier(ToMCAT):
    def further_terms(self, distances):
        hidden = F.softplus(self.linear("head.hidden", self.theta))
        loss = F.cross_entropy(self.linear("head.output", hidden), self.side["labels"])
        labels = self.balance(
            loss, self.model.label_weight, distances["mixtures"], self.theta
        )
        return {**super().further_terms(distances), "labels": labels}
