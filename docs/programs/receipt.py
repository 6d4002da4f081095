"""Ten neurons read the digits of a receipt. Run: python3 receipt.py [seed]

The font and the recipe are from Ivo Gergov's receipt lesson at wannacode.
"""

import math
import sys

GLYPHS = [
    ".###. ..#.. .###. ####. #..#. ##### .###. ##### .###. .###.",
    "#...# .##.. #...# ....# #..#. #.... #.... ....# #...# #...#",
    "#...# ..#.. ..##. .###. ##### ####. ####. ...#. .###. .####",
    "#...# ..#.. .#... ....# ...#. ....# #...# ..#.. #...# ....#",
    ".###. .###. ##### ####. ...#. ####. .###. ..#.. .###. .###.",
]
FONT = [[float(GLYPHS[i // 5][6 * d + i % 5] == "#") for i in range(25)] for d in range(10)]


class Generator:
    def __init__(self, seed):
        if not 1 <= seed <= 2147483646:
            raise ValueError("The seed must be from 1 to 2147483646.")
        self.state = seed

    def random(self):
        self.state = self.state * 48271 % 2147483647
        return self.state / 2147483647


def smudge(image, generator):
    return [1 - pixel if generator.random() < 0.08 else pixel for pixel in image]


def make_data(count, generator):
    """Image n shows the digit n % 10."""
    return [smudge(FONT[n % 10], generator) for n in range(count)]


def shift(image):
    return [image[i - 1] if i % 5 else 0.0 for i in range(25)]


class Net:
    def __init__(self, generator):
        self.weights = [[(2 * generator.random() - 1) * 0.1 for _ in range(25)] for _ in range(10)]
        self.biases = [0.0] * 10

    def sums(self, image):
        sums = []
        for weights, total in zip(self.weights, self.biases, strict=True):
            for i in range(25):
                total += weights[i] * image[i]
            sums.append(total)
        return sums

    def probabilities(self, image):
        sums = self.sums(image)
        largest = max(sums)
        powers = [math.exp(value - largest) for value in sums]
        total = sum(powers)
        return [power / total for power in powers]

    def read(self, image):
        p = self.probabilities(image)
        return p.index(max(p)), max(p)

    def learn(self, images, batch):
        # Ask about the whole batch before any weight moves.
        answers = [self.probabilities(images[n]) for n in batch]
        for n, p in zip(batch, answers, strict=True):
            image = images[n]
            for d, weights in enumerate(self.weights):
                step = 0.5 * (p[d] - (d == n % 10)) / len(batch)
                self.biases[d] -= step
                for i in range(25):
                    weights[i] -= step * image[i]


def train(net, images, generator):
    order = list(range(len(images)))
    for epoch in range(1, 61):
        for i in range(len(order) - 1, 0, -1):
            j = int(generator.random() * (i + 1))
            order[i], order[j] = order[j], order[i]
        for start in range(0, len(order), 10):
            net.learn(images, order[start : start + 10])
        yield epoch


def loss(net, images):
    return -sum(math.log(net.probabilities(image)[n % 10]) for n, image in enumerate(images)) / len(images)


def score(net, images):
    right = sum(net.read(image)[0] == n % 10 for n, image in enumerate(images))
    return f"{right}/{len(images)}"


def percent(p):
    return f"{100 * p:5.1f} %"


def ink(pixel):
    return "#" if pixel else "."


def strength(w):
    return "#" if w > 0.8 else "+" if w > 0.25 else "=" if w < -0.8 else "-" if w < -0.25 else "."


def draw(symbol, *grids):
    for start in range(0, 25, 5):
        print("  ".join("".join(map(symbol, grid[start : start + 5])) for grid in grids))


def explain(net, image):
    draw(ink, image)
    print(f"largest sum {max(net.sums(image)):.2f}")
    for d, p in enumerate(net.probabilities(image)):
        print(f"{d} {percent(p)} {'#' * round(20 * p)}".rstrip())
    print("answer", net.read(image)[0])


def report(net, digit, image):
    answer, p = net.read(image)
    return f"{digit} -> {answer} {percent(p)}"


def main(seed):
    generator = Generator(seed)
    train_images = make_data(60, generator)
    test_images = make_data(30, generator)
    net = Net(generator)

    print("Font")
    draw(ink, *FONT[:5])
    print()
    draw(ink, *FONT[5:])
    print("\nTraining images 7, 17, 27")
    draw(ink, train_images[7], train_images[17], train_images[27])
    print("\nMiddle column of the 7")
    print("2:", *map(int, FONT[7][2::5]))

    print("\nEpoch, loss, train, test")
    for epoch in train(net, train_images, generator):
        if epoch % 10 == 0:
            print(epoch, f"{loss(net, train_images):.3f}", score(net, train_images), score(net, test_images))

    print("\nTest image 17")
    explain(net, test_images[17])
    print("\nShifted 1")
    explain(net, shift(FONT[1]))
    print("\nWeights of 0, 1, 7")
    draw(strength, net.weights[0], net.weights[1], net.weights[7])
    print("\nShifted digits")
    for d in range(10):
        print(report(net, d, shift(FONT[d])))
    print("\nTest errors")
    for n, image in enumerate(test_images):
        if net.read(image)[0] != n % 10:
            print(report(net, n % 10, image))

    print("\nTotal")
    text = ""
    for clean in FONT[1], FONT[2], FONT[9], shift(FONT[0]):
        answer, p = net.read(smudge(clean, generator))
        print(f"{answer} {percent(p)}" + (" ?" if p < 0.9 else ""))
        text += "?" if p < 0.9 else str(answer)
    print(f"{text[:-2]},{text[-2:]}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 7)
