"""Layers turn a batch of inputs into a batch of outputs, and pass the gradient back the other way.

"The gradient" of an array says, for each of its numbers, how fast the loss grows when that number grows.
"""

from __future__ import annotations

import numpy as np

from digitlab.arrays import Array, matmul


class Layer:
    """One step of a network. `forward` remembers what `backward` and `gradients` need, so it comes first."""

    def forward(self, inputs: Array) -> Array:
        raise NotImplementedError

    def backward(self, gradient: Array) -> Array:
        """From the gradient of the outputs, the gradient of the inputs."""
        raise NotImplementedError

    def parameters(self) -> list[Array]:
        """The arrays that training changes."""
        return []

    def gradients(self, gradient: Array) -> list[Array]:
        """From the gradient of the outputs, the gradient of each parameter."""
        return []

    def settings(self) -> list[float]:
        """The arguments that build this layer again."""
        return []

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(str, self.settings()))})"


class Dense(Layer):
    """Every output is a weighted sum of all inputs, plus a bias."""

    def __init__(self, inputs: int, outputs: int) -> None:
        self.weights: Array = np.zeros((inputs, outputs), np.float32)
        self.biases: Array = np.zeros(outputs, np.float32)

    def forward(self, inputs: Array) -> Array:
        self.inputs = inputs  # (batch, inputs)
        sums = matmul(inputs, self.weights)  # (batch, outputs)
        sums += self.biases
        return sums

    def backward(self, gradient: Array) -> Array:
        return matmul(gradient, self.weights.T)

    def parameters(self) -> list[Array]:
        return [self.weights, self.biases]

    def gradients(self, gradient: Array) -> list[Array]:
        return [matmul(self.inputs.T, gradient), gradient.sum(axis=0)]

    def settings(self) -> list[float]:
        return list(self.weights.shape)


class Sigmoid(Layer):
    """Squeezes each number into 0..1."""

    def forward(self, inputs: Array) -> Array:
        outputs: Array = 0.5 + 0.5 * np.tanh(inputs / 2)  # equals 1 / (1 + exp(-inputs)), and cannot overflow
        self.slopes = outputs * (1 - outputs)
        return outputs

    def backward(self, gradient: Array) -> Array:
        passed: Array = gradient * self.slopes
        return passed


class LeakyReLU(Layer):
    """Lets positive numbers through and shrinks negative ones to `leak` times their size."""

    def __init__(self, leak: float = 0.01) -> None:
        self.leak = leak

    def forward(self, inputs: Array) -> Array:
        self.slopes: Array = np.maximum(inputs > 0, self.leak, dtype=inputs.dtype)  # 1 where positive, else the leak
        outputs: Array = inputs * self.slopes
        return outputs

    def backward(self, gradient: Array) -> Array:
        passed: Array = gradient * self.slopes
        return passed

    def settings(self) -> list[float]:
        return [self.leak]


class Flatten(Layer):
    """Lays each image of the batch out as one long row."""

    def forward(self, inputs: Array) -> Array:
        self.shape = inputs.shape
        return inputs.reshape(len(inputs), -1)

    def backward(self, gradient: Array) -> Array:
        return gradient.reshape(self.shape)
