"""Keep subnormal numbers out of training: an Intel CPU is many times slower on them."""

import torch
from torch.nn.functional import hardshrink

#: From below the limit, Adam needs more updates than this to reach subnormals.
FLUSH_INTERVAL = 100
# Far below Adam's epsilon, and yet a product of two such numbers is normal.
_TINY = 1e-15
_MOMENTS = {"exp_avg": _TINY, "exp_avg_sq": _TINY**2}


@torch.no_grad()
def flush_to_zero(optimizer: torch.optim.Optimizer) -> None:
    """Zero the weights and moments that have all but vanished.

    Those of a dead unit shrink by a factor at each update, and never reach zero.
    ``torch.set_flush_denormal`` would miss other threads, and change the caller's.
    """
    for weight, state in optimizer.state.items():
        weight.copy_(hardshrink(weight, _TINY))
        for name in _MOMENTS.keys() & state.keys():
            state[name].copy_(hardshrink(state[name], _MOMENTS[name]))
