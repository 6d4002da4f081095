"""IDX, the file format of MNIST: two zero bytes, a type code, the number of axes, each axis's length, the numbers."""

import gzip
import io
import math
import struct
import zlib

import numpy as np

from digitlab.arrays import Array

GZIP_MAGIC = b"\x1f\x8b"
TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}  # ">": highest byte first
MAX_BYTES = 1_000_000_000  # MNIST's largest file has 47 million


class IdxError(ValueError):
    """These bytes are not the IDX data they should be. The message says why."""


def parse(data: bytes) -> Array:
    """The (read-only) array in the bytes of an IDX file, plain or gzipped."""
    file = io.BytesIO(data)
    try:
        return parse_stream(gzip.GzipFile(fileobj=file) if data.startswith(GZIP_MAGIC) else file)
    except EOFError as error:
        raise IdxError("The file is truncated: its gzip data stops early.") from error
    except (gzip.BadGzipFile, zlib.error) as error:
        raise IdxError(f"The file's gzip data is damaged: {error}.") from error


def parse_stream(file: io.BufferedIOBase) -> Array:
    def take(count: int, what: str) -> bytes:
        data = file.read(count)
        if len(data) < count:
            raise IdxError(f"The file is truncated: {what} should take {count:,} bytes, but {len(data):,} are left.")
        return data

    magic = take(4, "the magic number")
    if magic[:2] != b"\0\0" or magic[2] not in TYPES or not 1 <= magic[3] <= 32:
        raise IdxError(f"Wrong magic number {magic.hex(' ')}: MNIST's are 00 00 08 03 (images) and 00 00 08 01.")
    dtype, axes = np.dtype(TYPES[magic[2]]), magic[3]
    shape = struct.unpack(f">{axes}I", take(4 * axes, "the lengths of the axes"))
    if math.prod(max(length, 1) for length in shape) * dtype.itemsize > MAX_BYTES:
        raise IdxError(f"The header promises the shape {shape}, more than the limit of {MAX_BYTES:,} bytes.")
    numbers = take(math.prod(shape) * dtype.itemsize, f"an array of shape {shape}")
    if file.read(1):
        raise IdxError(f"The file is longer than the shape in its header, {shape}, allows.")
    return np.frombuffer(numbers, dtype).reshape(shape)


def read(path: str) -> Array:
    with open(path, "rb") as file:
        try:
            return parse(file.read())
        except IdxError as error:
            raise IdxError(f"{path}: {error}") from None


def to_bytes(array: Array) -> bytes:
    """An array of uint8 as a plain IDX file."""
    header = struct.pack(f">4B{array.ndim}I", 0, 0, 0x08, array.ndim, *array.shape)
    return header + array.astype(np.uint8, casting="safe").tobytes()
