"""An optimiser moves each parameter a little against its gradient. A schedule says how boldly, as training goes on."""

from typing import Protocol

import numpy as np

from digitlab.arrays import Array


class Optimiser(Protocol):
    def step(self, parameters: list[Array], gradients: list[Array], pace: float = 1.0) -> None:
        """Change the parameters in place, at `pace` times the learning rate."""


class SGD:
    """Stochastic gradient descent: the steeper the slope, the longer the step."""

    def __init__(self, rate: float = 0.1) -> None:
        self.rate = rate

    def step(self, parameters: list[Array], gradients: list[Array], pace: float = 1.0) -> None:
        for parameter, gradient in zip(parameters, gradients, strict=True):
            parameter -= self.rate * pace * gradient


class Adam:
    """Steps along the recent mean of each gradient, divided by its recent size (Kingma and Ba, 2015).

    So a weight whose pixel is rarely inked learns as fast as any other. `decay` pulls all weights towards 0.
    """

    MEAN_MEMORY = 0.9
    SQUARE_MEMORY = 0.999

    def __init__(self, rate: float = 0.003, decay: float = 0.0) -> None:
        self.rate, self.decay = rate, decay
        self.steps = 0
        self.sums: list[tuple[Array, Array]] = []

    def step(self, parameters: list[Array], gradients: list[Array], pace: float = 1.0) -> None:
        self.sums = self.sums or [(np.zeros_like(parameter), np.zeros_like(parameter)) for parameter in parameters]
        self.steps += 1
        # Older gradients fade from the sums. Dividing by these counts turns the sums into means.
        mean_count = (1 - self.MEAN_MEMORY**self.steps) / (1 - self.MEAN_MEMORY)
        square_count = (1 - self.SQUARE_MEMORY**self.steps) / (1 - self.SQUARE_MEMORY)
        rate = self.rate * pace
        for parameter, gradient, (total, squares) in zip(parameters, gradients, self.sums, strict=True):
            total *= self.MEAN_MEMORY
            total += gradient
            squares *= self.SQUARE_MEMORY
            squares += gradient * gradient
            if self.steps % 100 == 0:
                total[np.abs(total) < 1e-20] = 0  # processors are slow with numbers that have all but faded away
            if self.decay:
                parameter *= 1 - rate * self.decay
            change = np.sqrt(squares)  # from here on in place: a new array for each operation would cost time
            change += 1e-7
            np.divide(total, change, out=change)
            change *= rate * square_count**0.5 / mean_count
            parameter -= change


def steady(done: float) -> float:
    """The full learning rate from start (`done` = 0) to finish (1)."""
    return 1.0


def warm_up_and_decay(done: float) -> float:
    """Up to the full rate over the first twentieth of training, then down to 0 so that the weights can settle."""
    return min(done / 0.05, (1 - done) / 0.95)
