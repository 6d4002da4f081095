"""The receipt lesson's figures, computed by digitlab.

This file imports digitlab alone, so a browser test can paste it into a cell and call `figures` there.
"""

from digitlab import receipt
from digitlab.receipt import FONT, shift
from digitlab.receipt_text import bar, ink_rows, percent, weight_rows


def figures(seed):
    """Every figure, in the shape of receipt-reference.json and ready for json.dumps."""
    generator = receipt.Generator(seed)
    train_set = train_images, _ = receipt.make_data(60, generator)
    test_set = test_images, test_labels = receipt.make_data(30, generator)
    net = receipt.Net(generator)
    training = [
        {
            "epoch": epoch,
            "loss": f"{receipt.loss(net, *train_set):.3f}",
            "train": receipt.score(net, *train_set),
            "test": receipt.score(net, *test_set),
        }
        for epoch in receipt.train(net, *train_set, generator)
        if epoch % 10 == 0
    ]
    total = receipt.make_receipt(generator)

    def figure(probability):
        return percent(probability).removesuffix(" %")

    def reading(image):
        return {"reads": int(net.read(image)), "percent": figure(net.probabilities(image).max())}

    def explained(image):
        return {
            "image": ink_rows(image),
            "percent": [figure(p) for p in net.probabilities(image)],
            "bars": [len(bar(p)) for p in net.probabilities(image)],
            "reads": int(net.read(image)),
        }

    errors = [
        {"digit": int(label), **reading(image)}
        for image, label in zip(test_images, test_labels, strict=True)
        if net.read(image) != label
    ]
    return {
        "font": [ink_rows(image) for image in FONT],
        "training_images": {str(n): ink_rows(train_images[n]) for n in (7, 17, 27)},
        "middle_column_of_7": " ".join(str(int(pixel)) for pixel in FONT[7][:, 2]),
        "training": training,
        "test_image_17": {**explained(test_images[17]), "largest_sum": f"{net.sums(test_images[17]).max():.2f}"},
        "shifted_1": explained(shift(FONT[1])),
        "weight_maps": {str(digit): weight_rows(net.weights[digit]) for digit in (0, 1, 7)},
        "shifted": [{"digit": digit, **reading(shift(FONT[digit]))} for digit in (1, 3, 7, 9)],
        "shifted_digits_read_right": [digit for digit in range(10) if net.read(shift(FONT[digit])) == digit],
        "only_test_error": errors[0] if len(errors) == 1 else errors,  # Other seeds make more errors, or none.
        "total": {
            "digits": [
                {**reading(image), "flagged": bool(net.probabilities(image).max() < receipt.THRESHOLD)}
                for image in total
            ],
            "text": receipt.read_total(net, total),
        },
    }
