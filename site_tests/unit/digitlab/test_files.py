import contextlib
import gzip
import io
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from digitlab import idx, mnist, models, storage
from digitlab.layers import Layer
from digitlab.network import Network

quick = settings(derandomize=True, max_examples=200, deadline=None)
IDX = idx.to_bytes(np.arange(24, dtype=np.uint8).reshape(2, 3, 4))
NET = models.convolutional(2, 2, 4)
SAVED = storage.to_bytes(NET)


@quick
@given(arrays(np.uint8, array_shapes(min_side=0)), st.sampled_from([bytes, gzip.compress]))
def test_idx_round_trip(array, pack):
    assert np.array_equal(idx.parse(pack(idx.to_bytes(array))), array)


def test_idx_numbers_are_big_endian():
    assert idx.parse(bytes.fromhex("00000b01 00000002 0102 ffff")).tolist() == [258, -1]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\x89PNG....", "Wrong magic number 89 50 4e 47"),
        (b"", "truncated"),
        (IDX[:9], "truncated: the lengths"),
        (IDX[:-1], "truncated.*24 bytes, but 23"),
        (IDX + b"\0", "longer"),
        (gzip.compress(IDX)[:-12], "truncated"),
        (gzip.compress(IDX)[:-8] + bytes(8), "damaged"),
        (IDX[:4] + b"\xff" * 12, "limit"),
    ],
    ids=range(8),
)
def test_bad_idx_is_explained(data, message):
    with pytest.raises(idx.IdxError, match=message):
        idx.parse(data)


def test_mnist_files_must_belong_together(tmp_path):
    images, labels = tmp_path / "images", tmp_path / "labels"
    images.write_bytes(IDX)
    labels.write_bytes(idx.to_bytes(np.zeros(3, np.uint8)))
    with pytest.raises(idx.IdxError, match="2 images, but 3 labels"):
        mnist.read(images, labels)
    with pytest.raises(idx.IdxError, match="3 axes"):
        mnist.read(labels, images)


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 0), ("float16", 1e-3), ("int8", 1e-2)])
def test_network_round_trip(precision, tolerance):
    loaded = storage.from_bytes(storage.to_bytes(NET, precision))
    assert repr(loaded) == repr(NET)
    for found, expected in zip(loaded.parameters(), NET.parameters(), strict=True):
        np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance)


def archive(**contents):
    file = io.BytesIO()
    np.savez_compressed(file, **contents)
    return file.getvalue()


def altered(header=(), **changes):
    contents = dict(np.load(io.BytesIO(SAVED)))
    contents["header"] = json.dumps(json.loads(str(contents["header"])) | dict(header))
    return archive(**contents | changes)


BAD_NETS = {
    "not an .npz": b"epoch,loss\n",
    "damaged": SAVED[:-40],
    "no header": archive(weights=np.zeros(3)),
    "another format": altered({"format": "other"}),
    "version 2": altered({"version": 2}),
    "does not know: 'Attention'": altered({"layers": [["Attention"]]}),
    "do not fit a Dense": altered({"layers": [["Dense", 10**6, 10**6]]}),
    "do not fit a MaxPool": altered({"layers": [["MaxPool", 0]]}),
    "1 to 100 layers": altered({"layers": []}),
    "has the shape": altered(parameter_1=np.zeros(1)),
    "not numbers": altered(parameter_1=np.full(2, np.nan)),
    "allow_pickle": altered(parameter_1=np.array([{}, {}])),
    "limit of 64 MB": altered(padding=np.zeros(storage.MAX_BYTES, np.uint8)),
}


@pytest.mark.parametrize("message", BAD_NETS)
def test_bad_network_files_are_explained(message):
    with pytest.raises(storage.NetworkFileError, match=message):
        storage.from_bytes(BAD_NETS[message])


@quick
@given(st.integers(0, len(SAVED) - 1), st.integers(1, 255))
def test_a_changed_byte_is_refused_or_harmless(place, change):
    damaged = bytearray(SAVED)
    damaged[place] ^= change
    with contextlib.suppress(storage.NetworkFileError):
        assert all(map(np.array_equal, storage.from_bytes(bytes(damaged)).parameters(), NET.parameters()))


def test_a_learners_own_layer_is_refused_when_saving():
    class Doubler(Layer): ...

    with pytest.raises(ValueError, match="Doubler"):
        storage.to_bytes(Network([Doubler()]))
