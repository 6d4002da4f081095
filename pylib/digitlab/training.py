"""The training loop. It prints and draws nothing: it yields its progress, and the caller decides what to show."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

import numpy as np

from digitlab.arrays import Array
from digitlab.losses import Loss, cross_entropy
from digitlab.network import Network, as_inputs
from digitlab.optimisers import Adam, Optimiser, warm_up_and_decay


class BatchSource(Protocol):
    def __len__(self) -> int:
        """The number of batches in an epoch."""

    def epoch(self, rng: np.random.Generator) -> Iterator[tuple[Array, Array]]:
        """Batches of inputs and labels."""


class Batches:
    """Every example once an epoch, in a new order each time. `augment` may change each batch of images."""

    def __init__(
        self,
        images: Array,
        labels: Array,
        size: int = 256,
        augment: Callable[[Array, np.random.Generator], Array] | None = None,
    ) -> None:
        if len(images) != len(labels) or not len(images):
            raise ValueError(f"Training needs images and a label for each, not {len(images)} and {len(labels)}.")
        if size < 1:
            raise ValueError(f"A batch holds at least one image, not {size}.")
        self.images, self.labels, self.size, self.augment = images, labels, size, augment

    def __len__(self) -> int:
        return len(range(0, len(self.images), self.size))

    def epoch(self, rng: np.random.Generator) -> Iterator[tuple[Array, Array]]:
        order = rng.permutation(len(self.images))
        for start in range(0, len(order), self.size):
            chosen = order[start : start + self.size]
            images = as_inputs(self.images[chosen])
            yield self.augment(images, rng) if self.augment else images, self.labels[chosen]


class Progress(NamedTuple):
    epoch: int  # counted from 1
    images: int  # seen since the start
    seconds: float
    loss: float  # mean over the batches since the last report
    validation: float | None = None  # measured when an epoch ends
    is_best: bool = False  # no earlier epoch did as well


class Trainer:
    """Trains `net`, and keeps in `best` a copy from the epoch to which `validate` gave the highest mark."""

    def __init__(
        self,
        net: Network,
        batches: BatchSource,
        validate: Callable[[Network], float],
        optimiser: Optimiser | None = None,
        loss: Loss = cross_entropy,
        schedule: Callable[[float], float] = warm_up_and_decay,
        seed: int = 0,
    ) -> None:
        self.net, self.batches, self.validate = net, batches, validate
        self.optimiser, self.loss, self.schedule = optimiser or Adam(), loss, schedule
        self.rng = np.random.default_rng(seed)
        self.best, self.best_validation = net.copy(), -np.inf
        self.log: list[Progress] = []  # one entry an epoch, with that whole epoch's mean loss

    def learn(self, inputs: Array, labels: Array, pace: float = 1.0) -> float:
        """One step on one batch. Returns the loss before the step."""
        with np.errstate(over="ignore", invalid="ignore"):  # reported below, in plainer words
            loss, gradient = self.loss(self.net.forward(inputs), labels)
            self.optimiser.step(self.net.parameters(), self.net.backward(gradient), pace)
        if not np.isfinite(loss):
            raise FloatingPointError("The loss has grown beyond any number. Try a lower learning rate.")
        return loss

    def run(self, epochs: int, report_every: int = 20) -> Iterator[Progress]:
        """Train, reporting after every `report_every` batches and at the end of each epoch."""
        start, images, steps = time.perf_counter(), 0, 0
        for epoch in range(1, epochs + 1):
            losses: list[float] = []
            reported = 0
            for inputs, labels in self.batches.epoch(self.rng):
                if len(losses) == reported + report_every:
                    yield Progress(epoch, images, time.perf_counter() - start, float(np.mean(losses[reported:])))
                    reported = len(losses)
                losses.append(self.learn(inputs, labels, self.schedule((steps + 0.5) / (epochs * len(self.batches)))))
                images += len(inputs)
                steps += 1
            mark = self.validate(self.net)
            is_best = mark > self.best_validation
            if is_best:
                self.best, self.best_validation = self.net.copy(), mark
            self.log.append(Progress(epoch, images, time.perf_counter() - start, float(np.mean(losses)), mark, is_best))
            yield self.log[-1]._replace(loss=float(np.mean(losses[reported:])))

    def csv(self) -> str:
        """The log, one row an epoch."""
        rows = [f"{row.epoch},{row.images},{row.seconds:.1f},{row.loss:.5f},{row.validation:.5f}" for row in self.log]
        return "\n".join(["epoch,images,seconds,loss,validation", *rows, ""])
