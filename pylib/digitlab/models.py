"""The course's networks for 28 x 28 images, untrained."""

from digitlab.convolution import Convolution, MaxPool
from digitlab.layers import Dense, Flatten, LeakyReLU
from digitlab.network import Network


def linear(seed: int = 0) -> Network:
    return Network([Flatten(), Dense(784, 10)], seed)


def hidden_layer(width: int = 200, seed: int = 0) -> Network:
    return Network([Flatten(), Dense(784, width), LeakyReLU(), Dense(width, 10)], seed)


def convolutional(first: int = 16, second: int = 32, width: int = 128, outputs: int = 10, seed: int = 0) -> Network:
    """`first` and `second` count the filters. Pooling before the ReLU gives the same result with less work."""
    layers = [
        Convolution(1, first, 5),  # 28 x 28 -> 24 x 24
        MaxPool(),  # -> 12 x 12
        LeakyReLU(),
        Convolution(first, second, 5),  # -> 8 x 8
        MaxPool(),  # -> 4 x 4
        LeakyReLU(),
        Flatten(),
        Dense(4 * 4 * second, width),
        LeakyReLU(),
        Dense(width, outputs),
    ]
    return Network(layers, seed)
