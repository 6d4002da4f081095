"""Trains the four shipped nets on the training fonts, keeping the epoch that does best on the validation fonts."""

import time
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from digitlab import storage
from digitlab.arrays import Array
from digitlab.convolution import Convolution, MaxPool
from digitlab.hangul import heads, router
from digitlab.hangul.characters import HANJA, LATIN
from digitlab.hangul.wear import bend, wear
from digitlab.layers import Dense, Flatten, LeakyReLU
from digitlab.losses import Loss, cross_entropy, split_heads, summed_over_heads
from digitlab.network import Network
from digitlab.optimisers import Adam
from digitlab.training import Batches, Trainer
from hangul import samples, text, typefaces
from hangul.samples import Sample, Samples, collect
from hangul.typefaces import SHIPPED, TRAINING, VALIDATION, Typeface

BATCH = 128
Maker = Callable[[Typeface, np.random.Generator], Iterator[Sample]]


def convolutional(first: int, second: int, hidden: int, outputs: int) -> Network:
    return Network(
        [
            *(Convolution(1, first, 5), MaxPool(2), LeakyReLU()),  # 28 -> 24 -> 12
            *(Convolution(first, second, 3), MaxPool(2), LeakyReLU()),  # 12 -> 10 -> 5
            *(Flatten(), Dense(5 * 5 * second, hidden), LeakyReLU(), Dense(hidden, outputs)),
        ]
    )


def spoil(images: Array, rng: np.random.Generator) -> Array:
    return wear(bend(images, rng), rng)


def all_blocks(typeface: Typeface, rng: np.random.Generator) -> Iterator[Sample]:
    return samples.whole(typeface, text.common() + "".join(rng.permutation(list(typefaces.BLOCKS))))


def foreign_pieces(typeface: Typeface, rng: np.random.Generator) -> Iterator[Sample]:
    return samples.line_pieces(typeface, rng, text.MOSTLY_FOREIGN)


def korean_pieces(typeface: Typeface, rng: np.random.Generator) -> Iterator[Sample]:
    return samples.line_pieces(typeface, rng, text.KOREAN_PRINT)


@cache
def pool(make: Maker, count: int, validation: bool = False) -> Samples:
    """Up to `count` samples from each training or validation font."""

    @cache
    def made() -> Samples:
        rng = np.random.default_rng(0)
        return samples.joined([collect(make(face, rng), count) for face in (VALIDATION if validation else TRAINING)])

    name = f"{make.__name__}-{count}-{'validation' if validation else 'training'}"
    return Samples(
        typefaces.cached(f"{name}-images", lambda: made().images),
        typefaces.cached(f"{name}-labels", lambda: made().labels),
    )


def fit(
    name: str,
    net: Network,
    batches: Batches,
    validate: Callable[[Network], float],
    epochs: int,
    loss: Loss = cross_entropy,
) -> None:
    trainer = Trainer(net, batches, validate, Adam(0.003, decay=0.05), loss)
    for progress in trainer.run(epochs):
        if progress.validation is not None:
            print(name, progress, f"CPU {time.process_time():.0f} s", flush=True)
    (SHIPPED / f"{name}-net.npz").write_bytes(storage.to_bytes(trainer.best, "int8"))


def block_samples(validation: bool) -> Samples:
    counts: dict[Maker, int] = {
        all_blocks: 13_522,
        samples.missing_letters: 3_000,
        samples.stuck_marks: 2_000,
        korean_pieces: 4_000,
    }
    return samples.joined(
        [*(pool(make, count, validation) for make, count in counts.items()), foreign(validation)[::3]]
    )


def foreign(validation: bool) -> Samples:
    return pool(foreign_pieces, 9_000, validation)


def block_net() -> None:
    training, validation = block_samples(False), block_samples(True)[::4]
    images = validation.worn()

    def all_heads_right(net: Network) -> float:
        choices = np.stack([head.argmax(axis=1) for head in split_heads(net.scores(images), heads.HEAD_SIZES)], axis=1)
        return float((choices == validation.heads).all(axis=1).mean())

    net = convolutional(20, 56, 384, sum(heads.HEAD_SIZES))
    loss = summed_over_heads(cross_entropy, heads.HEAD_SIZES)
    fit("block", net, Batches(training.images, training.heads, BATCH, spoil), all_heads_right, 6, loss)


def character_net(name: str, route: int, alphabet: str, net: Network, repeats: int, epochs: int) -> None:
    """A flat softmax over `alphabet`, with one more answer for everything else."""

    def prepare(validation: bool) -> tuple[Samples, Array]:
        pieces = foreign(validation)
        clean = [collect(samples.whole(face, alphabet)) for face in (VALIDATION if validation else TRAINING)]
        others = pieces[pieces.routes != route]
        if route == router.TO_HANJA:  # only wide pieces reach it
            others = others[(others.images.max(axis=1) > 80).sum(axis=1) > 15][::3]
        chosen = samples.joined([pieces[pieces.routes == route], others, *clean * repeats])
        return chosen, np.where(chosen.routes == route, chosen.labels[:, 6], len(alphabet))

    (training, labels), (validation, right) = prepare(False), prepare(True)
    images = validation[::3].worn()
    fit(name, net, Batches(training.images, labels, BATCH, spoil), lambda net: net.accuracy(images, right[::3]), epochs)


def latin_net() -> None:
    character_net("latin", router.TO_LATIN, LATIN, convolutional(16, 32, 160, len(LATIN) + 1), repeats=20, epochs=5)


def hanja_net() -> None:
    character_net("hanja", router.TO_HANJA, HANJA, convolutional(16, 32, 160, len(HANJA) + 1), repeats=10, epochs=7)


def router_net() -> None:
    block = storage.load(str(SHIPPED / "block-net.npz"))
    rng = np.random.default_rng(0)

    def prepare(validation: bool) -> tuple[Array, Array]:
        pieces = samples.joined([foreign(validation), pool(korean_pieces, 4_000, validation)])
        chunks = [chunk / np.float32(255) for chunk in np.array_split(pieces.images, 200)]
        # The block net knows the training fonts too well. Bending them harder shows the router how a new font feels.
        worn = (wear(chunk if validation else bend(chunk, rng, 1.2), rng) for chunk in chunks)
        return np.concatenate([router.clues(heads.ask(block, images), images) for images in worn]), pieces.routes

    training, validation = prepare(False), prepare(True)
    layers = [Dense(router.CLUE_COUNT, 64), LeakyReLU(), Dense(64, 64), LeakyReLU(), Dense(64, len(router.ROUTES))]
    fit("router", Network(layers), Batches(*training, BATCH), lambda net: net.accuracy(*validation), 20)
