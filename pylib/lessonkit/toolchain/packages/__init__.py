"""A course's `packages`: chosen once, pinned in its lock file, fetched by hash and packed for the browser."""

from contextlib import suppress
from pathlib import Path

from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from lessonkit.toolchain import cache
from lessonkit.toolchain.packages import lock, pypi
from lessonkit.toolchain.packages.distribution import Distribution, MissingFiles
from lessonkit.toolchain.packages.lock import Pin


def pinned(wanted: list[str], lock_file: Path, distribution: Distribution, wheels: list[Path]) -> list[Pin]:
    """The course's own `wheels` take the place of packages of their name. Raises PackageError."""
    if not wanted:
        return []
    provided: dict[str, str] = {}
    for wheel in wheels:
        with suppress(InvalidWheelFilename):
            name, version, _, _ = parse_wheel_filename(wheel.name)
            provided[name] = str(version)
    inputs = lock.inputs(wanted, provided)
    earlier_inputs, pins = lock.read(lock_file)
    if earlier_inputs != inputs:
        from lessonkit.toolchain.packages.resolver import resolve

        cache.log.info("Choosing versions of %s.", ", ".join(wanted))
        same_runtime = earlier_inputs.get("runtime") == inputs["runtime"]
        kept = [pin for pin in pins if same_runtime or (pin.source == "pypi" and pin.file.endswith("-none-any.whl"))]
        pins = resolve(wanted, kept, distribution, provided)
        archives(pins, distribution)  # so that a lock file never names what could not be had
        lock.write(lock_file, inputs, pins)
        cache.log.info("Wrote %s: %s. Commit it.", lock_file.name, ", ".join(f"{p.name} {p.version}" for p in pins))
    return pins


def archives(pins: list[Pin], distribution: Distribution) -> dict[Path, Pin]:
    found, missing = {}, []
    needed = {name for pin in pins for name in pin.depends}
    for pin in sorted(pins, key=lambda pin: pin.name in needed):  # an error then names what the author has asked for
        try:
            found[pypi.fetch(pin) if pin.source == "pypi" else distribution.fetch(pin)] = pin
        except MissingFiles:
            missing.append(pin)
    if missing:
        raise MissingFiles(missing)
    return found
