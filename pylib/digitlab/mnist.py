"""MNIST (LeCun, Cortes and Burges): 70,000 handwritten digits of 28 x 28 pixels, each with its label."""

from typing import NamedTuple

from digitlab import idx
from digitlab.arrays import Array

# How the names of each part's two files begin. "subset" is the first 12,000 of the 60,000 training images.
PARTS = {"subset": "subset", "train": "train", "test": "t10k"}


class Examples(NamedTuple):
    images: Array  # (count, 28, 28), uint8: 0 is paper, 255 is ink
    labels: Array  # (count,)

    def split(self, held_out: int) -> tuple["Examples", "Examples"]:
        """Examples to train on, and the last `held_out` to judge the training by."""
        if not 0 < held_out < len(self.labels):
            raise ValueError(f"Hold out between 1 and {len(self.labels) - 1} examples, not {held_out}.")
        images, labels = self
        return Examples(images[:-held_out], labels[:-held_out]), Examples(images[-held_out:], labels[-held_out:])


def load(part: str, folder: str = "mnist") -> Examples:
    if part not in PARTS:
        raise ValueError(f"MNIST has no part {part!r}. Choose from {', '.join(map(repr, PARTS))}.")
    start = f"{folder}/{PARTS[part]}"
    return read(f"{start}-images-idx3-ubyte.gz", f"{start}-labels-idx1-ubyte.gz")


def read(images_path: str, labels_path: str) -> Examples:
    images, labels = idx.read(images_path), idx.read(labels_path)
    if images.ndim != 3 or labels.ndim != 1:
        raise idx.IdxError(f"Images have 3 axes and labels 1, but these files have {images.ndim} and {labels.ndim}.")
    if len(images) != len(labels):
        raise idx.IdxError(f"The counts do not match: {len(images):,} images, but {len(labels):,} labels.")
    return Examples(images, labels)
