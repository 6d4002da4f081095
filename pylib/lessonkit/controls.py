"""Controls for a pad or a form. Use one as the default of a parameter, and the page shows it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any


class Control:
    def __init__(self, convert: Callable[[Any], Any], **description: Any) -> None:
        self._convert, self.description = convert, description

    def value(self, chosen: object = None) -> Any:
        """What the function is given: the learner's choice, or the default before there is one."""
        return self._convert(self.description["value"] if chosen is None else chosen)


def toggle(label: str, value: bool = False) -> Any:
    return Control(bool, kind="toggle", label=label, value=value)


def choice(label: str, options: Iterable[Any] | Mapping[str, Any], value: Any = None) -> Any:
    """`options` is a list of values, or a dict from the text shown to its value."""
    pairs = list(options.items()) if isinstance(options, Mapping) else [(option, option) for option in options]
    values = [option for _, option in pairs]
    if not values or (value is not None and value not in values):
        raise ValueError(f"the choice {label!r} needs options, and its value must be one of them")
    first = 0 if value is None else values.index(value)
    texts = [str(shown) for shown, _ in pairs]
    return Control(lambda index: values[int(index)], kind="choice", label=label, value=first, options=texts)


def slider(label: str, low: float, high: float, value: float, step: float = 1) -> Any:
    steps = (value - low) / step if step > 0 else 0.5
    if not low <= value <= high or abs(steps - round(steps)) > 1e-9:  # the browser would move it
        raise ValueError(f"the slider {label!r} cannot stop at {value}: it goes from {low} to {high} by {step}")
    number = int if all(isinstance(bound, int) for bound in (low, value, step)) else float
    return Control(number, kind="slider", label=label, value=value, low=low, high=high, step=step)


def text(label: str, value: str = "") -> Any:
    return Control(str, kind="text", label=label, value=value)


def action(label: str, function: Callable[[Any], Any]) -> Any:
    """A button for a grid pad: it replaces the ink by `function(ink)`."""
    return Control(lambda _: function, kind="action", label=label, value=None)
