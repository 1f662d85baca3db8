"""Each loss term and its gradient, against the papers' dense formulas."""

import pytest
import torch

from sktopic._nn.batch import Batch
from sktopic._utils.tables import merged_table
from tests.helpers import (
    as_trained_on,
    assert_dense_formulas_hold,
    fit,
    loss_terms,
    make_step,
)


@pytest.mark.filterwarnings("ignore:.*has no effect without")
@pytest.mark.parametrize("published", [False, True])
def test_terms_and_gradients(make_variant, planted, published):
    model = make_variant()
    strategy = model.negative_sampling
    if published:
        model.set_params(**merged_table(type(model), "_published")).set_params(
            negative_sampling=strategy, max_iter=2, learning_rate=0.01, batch_size=40
        )
    params = {
        "n_masked_topics": 3 if published else 1,
        "n_replaced_words": 15 if published else 3,
        "negative_weight": 0.7,
        "margin": 0.3,
        "hardness": 0.4,
        "negative_start": 0.2,
        "hidden_layer_sizes": (20, 10),
        "topic_dropout": 0.25,
    }
    model.set_params(**{k: v for k, v in params.items() if hasattr(model, k)})
    assert_dense_formulas_hold(fit(model, planted.counts), planted.counts, progress=0.3)


def test_negatives_survive_a_saturated_mixture(make_with_negatives, planted):
    def saturate(_, __, output):
        return output * output.new_tensor([1e4] * 4 + [1] * (output.shape[1] - 4))

    model = fit(make_with_negatives(), planted.counts)
    module = model.net_.module_
    if getattr(module, "encoder", None) is not None:
        module.encoder.register_forward_hook(saturate)
    batch = Batch.of(as_trained_on(model, planted.counts))
    batch.side.get("vectors", torch.ones(1)).mul_(1e4)
    loss_terms(model, batch, make_step())["loss"].backward()
    gradients = [
        weight.grad for weight in module.parameters() if weight.grad is not None
    ]
    assert gradients
    assert all(gradient.isfinite().all() for gradient in gradients)
