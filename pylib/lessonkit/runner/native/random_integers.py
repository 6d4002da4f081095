"""numpy makes 32-bit random integers as np.int32, which here wraps round. Those of the default type must not."""

import functools
from typing import Any

import numpy as np

from lessonkit.runner.native.integers import set_method


def _in_default_type(draw: Any, default: type) -> Any:
    @functools.wraps(draw)
    def drawn(generator: Any, *arguments: Any, **options: Any) -> Any:
        dtype = arguments[3] if len(arguments) > 3 else options.get("dtype", default)
        if dtype is not int and dtype is not np.int_:
            return draw(generator, *arguments, **options)
        try:
            values = draw(generator, *arguments, **options)
            return values.astype(np.int_) if isinstance(values, np.ndarray) else values
        except ValueError:  # the bounds may need a desktop's 64 bits
            options |= dict(zip(["endpoint"], arguments[4:], strict=False)) | {"dtype": np.int64}
        values = draw(generator, *arguments[:3], **options)
        return values if isinstance(values, np.ndarray) else int(values)

    return drawn


def install(random: Any) -> None:
    for owner, name, default in ((random.RandomState, "randint", int), (random.Generator, "integers", np.int64)):
        set_method(owner, name, _in_default_type(vars(owner)[name], default))
    random.randint = random.mtrand.randint = random.mtrand._rand.randint
