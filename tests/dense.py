"""The papers' formulas on dense tensors, with a fitted model's weights.

Nothing here calls the package's layers. A new model must add its class.
"""

from itertools import combinations

import torch
from torch.distributions import Normal, kl_divergence
from torch.nn import functional as F


def batch_norm(x, eps=1e-5):
    return (x - x.mean(dim=0)) / (x.var(dim=0, correction=0) + eps).sqrt()


class ProdLDA:
    activation = staticmethod(F.softplus)
    smoothing = 1e-10

    def __init__(self, model, x, side, step):
        self.model, self.x, self.side, self.step = model, x, side, step
        self.w = model.net_.module_.state_dict(keep_vars=True)
        self.hidden_mask = self.keep(len(self.w["encoder.heads.weight"]), model.dropout)
        self.noise = self.draw_noise()
        self.topic_mask = self.keep(model.n_components, model.topic_dropout)

    def keep(self, width, rate):
        if not rate:
            return 1
        draws = torch.rand(
            len(self.x), width, generator=self.step.generator, dtype=float
        )
        return (draws >= rate).double() / (1 - rate)

    def draw_noise(self):
        shape = (len(self.x), self.model.n_components)
        return torch.randn(shape, generator=self.step.generator, dtype=float)

    def linear(self, name, x):
        return x @ self.w[f"{name}.weight"] + self.w[f"{name}.bias"]

    def first_layer(self, x):
        return self.linear("encoder.hidden.0", x)

    def norm(self, heads):
        return batch_norm(heads) if getattr(self.model, "batch_norm", True) else heads

    def heads(self, x):
        hidden = self.activation(self.first_layer(x))
        for layer in range(1, len(self.model.hidden_layer_sizes)):
            hidden = self.activation(self.linear(f"encoder.hidden.{layer}", hidden))
        return self.norm(self.linear("encoder.heads", hidden * self.hidden_mask))

    def posterior(self, x):
        mean, log_variance = self.heads(x).chunk(2, dim=1)
        return Normal(mean, log_variance.exp().sqrt())

    def sample(self, x):
        posterior = self.posterior(x)
        return posterior.mean + posterior.scale * self.noise

    def prior(self):
        return Normal(self.w["prior.mean"], self.w["prior.log_variance"].exp().sqrt())

    def theta(self, z):
        return z.softmax(dim=1)

    def decode(self, theta):
        return batch_norm(theta * self.topic_mask @ self.w["decoder.weight"]).softmax(1)

    def further_terms(self, theta):
        kl = kl_divergence(self.posterior(self.x), self.prior())
        return {"kl": self.model.kl_weight * kl.sum(dim=1).mean()}

    def terms(self):
        z = self.sample(self.x)
        theta = self.theta(z)
        x_hat = self.decode(theta)
        terms = {
            "reconstruction": -(self.x * (x_hat + self.smoothing).log()).sum(1).mean(),
            **self.further_terms(theta),
        }
        loss = sum(terms.values())
        if strategy := self.model.negative_sampling:
            name, term = getattr(self, f"{strategy}_negatives")(z, theta, x_hat)
            terms[name] = term
            loss = loss + self.model.negative_weight * term
        return {"loss": loss, **terms}

    def triplet(self, theta, decode):
        rest = theta.scatter(1, theta.topk(self.model.n_masked_topics).indices, 0)
        negative = decode(rest / rest.sum(dim=1, keepdim=True))
        return F.triplet_margin_loss(decode(theta), self.x, negative, self.model.margin)

    def decoder_negatives(self, z, theta, x_hat):
        return "triplet", self.triplet(theta, self.decode)

    def encoder_negatives(self, z, theta, x_hat):
        x = self.x
        expected = x.sum(dim=1, keepdim=True) * x_hat.detach()
        positive, negative = x.clone(), x.clone()
        for row, tfidf in enumerate((x * self.side.get("idf", 1)).tolist()):
            words = sorted(
                (v for v, t in enumerate(tfidf) if t), key=lambda v: -tfidf[v]
            )
            k = min(self.model.n_replaced_words, len(words) // 2)
            for copy, replaced in ((negative, words[:k]), (positive, words[::-1][:k])):
                copy[row, replaced] = expected[row, replaced]
        near, far = (
            (z * self.sample(c)).sum(dim=1).exp() for c in (positive, negative)
        )
        return "contrastive", -(near / (near + self.model.hardness * far)).log().mean()


class NeuralLDA(ProdLDA):
    def decode(self, theta):
        return theta * self.topic_mask @ batch_norm(self.w["decoder.weight"]).softmax(1)


class ZeroShotTM(ProdLDA):
    def embeddings(self):
        embeddings = self.side["embeddings"]
        if not self.model.standardize_embeddings:
            return embeddings
        fitted = self.model.net_.module_.encoder.hidden[0].embeddings
        return (embeddings - fitted.mean) * fitted.scale

    def first_layer(self, x):
        return self.linear("encoder.hidden.0.linear", self.embeddings())


class CombinedTM(ZeroShotTM):
    def first_layer(self, x):
        name, context = "encoder.hidden.0", self.embeddings()
        if self.model.project_embeddings:
            context = self.linear(f"{name}.projection", context)
        weight = torch.cat(
            [self.w[f"{name}.{p}_weight"] for p in ("word", "embedding")]
        )
        return torch.cat([x, context], dim=1) @ weight + self.w[f"{name}.bias"]


class ETM(ProdLDA):
    activation = staticmethod(F.relu)
    smoothing = 1e-6

    def first_layer(self, x):
        return super().first_layer(x / self.x.sum(dim=1, keepdim=True))

    def prior(self):
        return Normal(0.0, 1.0)

    def decode(self, theta):
        beta = (self.w["decoder.words"] @ self.w["decoder.topics"].T).softmax(dim=0).T
        return theta * self.topic_mask @ beta


class GSM(ETM):
    first_layer = ProdLDA.first_layer

    @property
    def smoothing(self):
        return 1e-10 if self.model.decoder == "mlp" else 1e-6

    def theta(self, z):
        return self.linear("projection", z).softmax(dim=1)

    def logits(self, theta):
        return self.linear(
            "decoder.output", self.linear("decoder.hidden", theta).relu()
        )

    def decode(self, theta):
        if self.model.decoder == "vectors":
            return super().decode(theta)
        return self.logits(theta * self.topic_mask).softmax(dim=1)

    def further_terms(self, theta):
        terms = super().further_terms(theta)
        if self.model.decoder == "vectors":
            pairs = combinations(self.w["decoder.topics"], 2)
            angles = torch.stack(
                [F.cosine_similarity(*p, dim=0).abs().acos() for p in pairs]
            )
            variance = (angles - angles.mean()).square().mean()
            terms["diversity"] = -self.model.diversity_weight * (
                angles.mean() - variance
            )
        return terms

    def decoder_negatives(self, z, theta, x_hat):
        if self.model.triplet == "logits":
            return "triplet", self.triplet(theta, self.logits) / len(theta)
        return super().decoder_negatives(z, theta, x_hat)


class SCHOLAR(ProdLDA):
    def covariates(self):
        kinds = ("prior_covariates", "topic_covariates")
        return [self.side[kind] for kind in kinds if kind in self.side]

    def first_layer(self, x):
        labels = (
            [self.side["labels"]] if getattr(self.model, "encode_labels", 0) else []
        )
        words = x @ self.w["encoder.hidden.0.weight"]
        return torch.cat([words, *self.covariates(), *labels], dim=1)

    def norm(self, heads):
        return batch_norm(heads, 1e-3) + self.w["encoder.norm.shift"]

    def prior(self):
        mean = torch.zeros((), dtype=float)
        if self.model.prior_covariates:
            mean = self.side["prior_covariates"] @ self.w["prior_weight"]
        return Normal(mean, (1 - 1 / self.model.n_components) ** 0.5)

    def theta(self, z):
        return (z * self.topic_mask).softmax(dim=1)

    def decode(self, theta):
        u = self.w["decoder.background"] + theta @ self.w["decoder.weight"]
        if self.model.topic_covariates:
            c = self.side["topic_covariates"]
            u = u + c @ self.w["decoder.covariate_weight"]
        if self.model.interactions:
            weight = self.w["decoder.interaction_weight"].unflatten(0, (c.shape[1], -1))
            u = u + torch.einsum("bc,bt,ctv->bv", c, theta, weight)
        annealing = self.model.batch_norm_annealing
        r = max(0, 1 - self.step.progress / annealing) if annealing else 0
        normed = batch_norm(u, 1e-3) + self.w["decoder.shift"]
        return r * normed.softmax(dim=1) + (1 - r) * u.softmax(dim=1)

    def further_terms(self, theta):
        model, terms = self.model, super().further_terms(theta)
        if model.prior_covariates:
            terms["prior_penalty"] = (
                model.prior_penalty * (self.w["prior_weight"] ** 2).sum()
            )
        for strength, name in (
            (model.topic_sparsity, "decoder.weight"),
            (model.covariate_sparsity, "decoder.covariate_weight"),
            (model.interaction_sparsity, "decoder.interaction_weight"),
        ):
            if strength:
                squares = self.w[name] ** 2
                s = 0.5 / (self.side["n_documents"] * squares.detach().clamp(min=1e-7))
                terms["sparsity"] = (
                    terms.get("sparsity", 0) + strength * (s * squares).sum()
                )
        return terms


class CLNTM(SCHOLAR):
    pass


class SCHOLARClassifier(SCHOLAR):
    def further_terms(self, theta):
        extra = self.covariates() if self.model.classify_covariates else []
        hidden = F.softplus(
            self.linear("head.hidden", torch.cat([theta, *extra], dim=1))
        )
        loss = F.cross_entropy(self.linear("head.output", hidden), self.side["labels"])
        return {
            **super().further_terms(theta),
            "labels": self.model.label_weight * loss,
        }


class NQTM(ProdLDA):
    norm = SCHOLAR.norm
    sample = ProdLDA.heads

    def draw_noise(self):
        return None

    def codes(self, theta):
        codebook = self.w["codebook"]
        return codebook[(theta[:, None] - codebook).square().sum(dim=2).argmin(dim=1)]

    def decode(self, theta):
        quantised = theta + (self.codes(theta) - theta).detach()
        logits = quantised * self.topic_mask @ self.w["decoder.weight"]
        return (batch_norm(logits, 1e-3) + self.w["decoder.shift"]).softmax(dim=1)

    def further_terms(self, theta):
        codes = self.codes(theta)
        squares = (codes - theta.detach()) ** 2
        squares = squares + self.model.commitment_weight * (codes.detach() - theta) ** 2
        return {"quantisation": squares.sum(dim=1).mean() / theta.shape[1]}

    def words_negatives(self, z, theta, x_hat):
        n, n_topics = theta.shape
        ranked = self.w["decoder.weight"].argsort(descending=True)
        draws = torch.randint(
            1, n_topics, (n, n_topics - 2), generator=self.step.negative_generator
        )
        q = torch.zeros_like(x_hat)
        for row, own in enumerate(self.codes(theta).argmax(dim=1)):
            for topic in (own + draws[row]) % n_topics:
                assert topic != own
                q[row, ranked[topic, : self.model.n_negative_words]] += 1
        return "negative_words", -(q * (1 - x_hat).log()).sum(dim=1).mean()
