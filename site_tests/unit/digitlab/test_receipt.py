import copy

import numpy as np
import pytest

from digitlab import receipt
from digitlab.receipt import FONT, Generator, Net, shift
from digitlab.receipt_text import as_text, bar_chart
from numpy_witness import figures
from printed_figures import PUBLISHED
from witnesses import MORE_SEEDS

# Reordering the additions moves a value by about 1e-15. Every value must stay this far from printing differently.
MARGIN = 1e-7


def start(seed):
    generator = Generator(seed)
    train_set = receipt.make_data(60, generator)
    test_set = receipt.make_data(30, generator)
    return generator, train_set, test_set, Net(generator)


@pytest.fixture(scope="module")
def computed():
    return figures(7)


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_figure(name, computed):
    assert computed[name] == PUBLISHED[name]


def test_training_draws_exactly_the_numbers_of_the_recipe():
    generator, train_set, _, net = start(7)
    assert list(receipt.train(net, *train_set, generator)) == list(range(1, 61))
    assert generator.state == 7 * pow(48271, 6040, 2147483647) % 2147483647 == 890061985


@pytest.mark.parametrize(("added", "scores"), [(0, ["1/10", "4/30", "29/30"]), (20, ["9/10", "22/30", "25/30"])])
def test_the_trade_that_the_lesson_reports_for_added_shifts(added, scores):
    generator, (images, labels), (test_images, test_labels), net = start(7)
    left = shift(FONT[..., ::-1])[..., ::-1]
    images = np.concatenate([images, np.stack([left, shift(FONT)], axis=1).reshape(20, 5, 5)[:added]])
    labels = np.concatenate([labels, np.arange(added) // 2])
    list(receipt.train(net, images, labels, generator))
    trials = [(shift(FONT), np.arange(10)), (shift(test_images), test_labels), (test_images, test_labels)]
    assert [receipt.score(net, *trial) for trial in trials] == scores


def distance_to_rounding_edge(values, unit):
    return np.abs(np.asarray(values) / unit % 1 - 0.5).min() * unit


def lead_of_the_winner(probabilities):
    ranked = np.sort(probabilities)
    return (ranked[:, -1] - ranked[:, -2]).min()


def test_distance_to_rounding_edge_finds_a_tie():
    assert distance_to_rounding_edge([0.268, 0.0425], 0.001) < 1e-15
    assert distance_to_rounding_edge([0.268], 0.001) == pytest.approx(0.0005)


@pytest.mark.parametrize("seed", [7, *MORE_SEEDS])
def test_no_printed_value_sits_on_an_edge(seed):
    generator, (images, labels), (test_images, _), net = start(seed)
    for epoch in receipt.train(net, images, labels, generator):
        if epoch % 10 == 0:
            assert distance_to_rounding_edge(receipt.loss(net, images, labels), 0.001) > MARGIN
            assert lead_of_the_winner(net.probabilities(np.concatenate([images, test_images]))) > MARGIN

    explained = np.array([test_images[17], shift(FONT[1])])
    assert distance_to_rounding_edge(net.sums(explained).max(axis=1), 0.01) > MARGIN
    assert distance_to_rounding_edge(net.probabilities(explained), 0.001) > MARGIN
    assert distance_to_rounding_edge(net.probabilities(explained), 1 / 20) > MARGIN

    read = net.probabilities(np.concatenate([test_images, shift(FONT), receipt.make_receipt(generator)]))
    assert lead_of_the_winner(read) > MARGIN
    assert distance_to_rounding_edge(read.max(axis=1), 0.001) > MARGIN
    assert np.abs(read.max(axis=1) - receipt.THRESHOLD).min() > MARGIN
    assert np.abs(np.abs(net.weights)[..., None] - [0.25, 0.8]).min() > MARGIN


@pytest.mark.parametrize("name", ["weights", "biases"])
@pytest.mark.parametrize("batch", [1, 7, 10])
def test_learning_steps_down_the_finite_difference_gradient(name, batch):
    generator, (images, labels), _, net = start(3)
    images, labels = images[:batch], labels[:batch]
    net.biases = generator.array(10)
    stepped = copy.deepcopy(net)
    receipt.learn(stepped, images, labels)

    values = getattr(net, name)
    slopes = np.zeros_like(values)
    for index, value in np.ndenumerate(values.copy()):
        values[index] = value + 1e-6
        above = receipt.loss(net, images, labels)
        values[index] = value - 1e-6
        slopes[index] = (above - receipt.loss(net, images, labels)) / 2e-6
        values[index] = value
    np.testing.assert_allclose(values - getattr(stepped, name), receipt.RATE * slopes, atol=1e-8)


def test_every_epoch_visits_every_image_once_even_with_a_short_last_batch():
    generator, (images, _), _, net = start(7)
    seen = []
    for _ in receipt.train(net, images[:25], np.arange(25), generator, lambda _net, _images, ids: seen.extend(ids)):
        assert sorted(seen) == list(range(25))
        seen.clear()


def test_generator_does_not_overflow_on_an_int32_seed():
    generator = Generator(np.int32(2147483646))
    generator.random()
    assert generator.state == 2147483647 - 48271


@pytest.mark.parametrize("seed", [0, -7, 2147483647])
def test_generator_refuses_a_seed_outside_its_range(seed):
    with pytest.raises(ValueError, match="from 1 to 2147483646"):
        Generator(seed)


def test_softmax_survives_huge_sums():
    assert receipt.softmax(np.array([[1000.0, 1000.0], [-1000.0, 0.0]])).tolist() == [[0.5, 0.5], [0, 1]]


def test_total_has_its_comma_before_the_cents_and_flags_by_threshold():
    generator, train_set, _, net = start(7)
    list(receipt.train(net, *train_set, generator))
    assert receipt.read_total(net, FONT[[4, 0, 7, 1, 2]], threshold=0) == "407,12"
    assert receipt.read_total(net, FONT[[4, 0, 7]], threshold=1) == "?,??"


def test_text_pictures():
    assert as_text(FONT[7]).splitlines() == PUBLISHED["font"][7]
    assert as_text(FONT[[1, 7]]).splitlines()[0] == "..#..  #####"
    assert bar_chart(np.array([0.01, 0.14, 0.85])) == "0   1.0 %\n1  14.0 % ███\n2  85.0 % " + "█" * 17
