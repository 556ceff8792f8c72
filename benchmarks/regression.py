"""Two regressions with an L2 penalty, both by Newton's method: a listwise softmax, and logistic."""

from collections.abc import Callable, Sequence

import numpy as np

from chops_engine.base.arrays import Bools, Floats, owners, starts_of

_STEPS = 100
_LONGEST_STEP = 4
_CONVERGED = 1e-3


def _newton(
    derivatives: Callable[[Floats], tuple[Floats, Floats]],
    penalty: Floats,
    free: Bools,
    signed: Bools,
) -> Floats:
    """Minimise a loss plus a quadratic penalty. Only `signed` weights may be negative."""
    weights = np.zeros(len(free))
    for _ in range(_STEPS):
        gradient, hessian = derivatives(weights)
        gradient, hessian = gradient + penalty @ weights, hessian + penalty
        moving = free & (signed | (weights > 0) | (gradient < 0))
        step = np.linalg.solve(hessian[np.ix_(moving, moving)], gradient[moving])
        before = weights.copy()
        weights[moving] -= step * min(0.9, _LONGEST_STEP / max(1e-9, np.abs(step).max()))
        weights = np.where(signed, weights, np.maximum(weights, 0))
        if np.abs(weights - before).max() < _CONVERGED:
            break
    return weights


def listwise(lists: Sequence[tuple[Floats, Bools]], penalty: Floats, free: Bools) -> Floats:
    """Weights under which a softmax over each list's rows favours the right ones.

    None is negative, so no explanation ever marks a page down for matching.
    """
    values, right = map(np.concatenate, zip(*lists, strict=True))
    lengths = np.array([len(marks) for _, marks in lists])
    starts, owner = starts_of(lengths)[:-1], owners(lengths)

    def derivatives(weights: Floats) -> tuple[Floats, Floats]:
        scores = values @ weights
        chances = np.exp(scores - np.maximum.reduceat(scores, starts)[owner])
        chances /= np.add.reduceat(chances, starts)[owner]
        wanted = (chances + 1e-300) * right
        wanted /= np.add.reduceat(wanted, starts)[owner]
        weighted = values * chances[:, None]
        means = np.add.reduceat(weighted, starts)
        return (chances - wanted) @ values, weighted.T @ values - means.T @ means

    return _newton(derivatives, penalty, free, np.zeros_like(free))


def logistic(values: Floats, truths: Bools, l2: float, signed: Bools) -> Floats:
    def derivatives(weights: Floats) -> tuple[Floats, Floats]:
        chances = 1 / (1 + np.exp(-values @ weights))
        return (chances - truths) @ values, (values.T * chances * (1 - chances)) @ values

    return _newton(derivatives, np.eye(len(signed)) * l2, np.ones_like(signed), signed)
