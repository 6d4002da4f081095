"""A loss says how wrong a batch of scores is. Each returns the mean loss and the gradient of the scores."""

from collections.abc import Callable, Sequence

import numpy as np

from digitlab.arrays import Array

Loss = Callable[[Array, Array], tuple[float, Array]]


def softmax(scores: Array) -> Array:
    """Scores as probabilities that add up to 1 along the last axis."""
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    probabilities: Array = powers / powers.sum(axis=-1, keepdims=True)
    return probabilities


def targets_for(scores: Array, labels: Array) -> Array:
    """What the outputs should be: 1 at the label and 0 elsewhere. Rows of ready targets pass unchanged."""
    if labels.ndim == 2:
        return labels
    targets: Array = (labels[:, None] == np.arange(scores.shape[1])).astype(scores.dtype)
    return targets


def squared_error(scores: Array, labels: Array) -> tuple[float, Array]:
    """Half the squared distance between the scores and their targets."""
    errors = scores - targets_for(scores, labels)
    return float((errors**2).sum()) / 2 / len(scores), errors / len(scores)


def cross_entropy(scores: Array, labels: Array) -> tuple[float, Array]:
    """Minus the logarithm of the probability that softmax gives to the right answer."""
    targets = targets_for(scores, labels)
    shifted = scores - scores.max(axis=1, keepdims=True)
    logarithms = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))  # log(softmax), never log(0)
    return -float((targets * logarithms).sum()) / len(scores), (np.exp(logarithms) - targets) / len(scores)


def split_heads(scores: Array, sizes: Sequence[int]) -> list[Array]:
    """The scores of a net that answers several questions at once, cut into one slice ("head") for each."""
    return np.split(scores, np.cumsum(sizes)[:-1], axis=-1)


def summed_over_heads(loss: Loss, sizes: Sequence[int]) -> Loss:
    """`loss` for each head, added up. The labels have one column for each head."""

    def total(scores: Array, labels: Array) -> tuple[float, Array]:
        parts = [loss(head, column) for head, column in zip(split_heads(scores, sizes), labels.T, strict=True)]
        return sum(value for value, _ in parts), np.hstack([gradient for _, gradient in parts])

    return total
