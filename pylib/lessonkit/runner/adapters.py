"""Modules that need a hand in a browser, which has no sockets, threads or terminal.

Each adapter is called once, with its module, when that has been imported.
"""

import io
from collections.abc import Callable
from typing import Any, NoReturn

from lessonkit.runner.protocol import MODULES


def _asyncio(asyncio: Any) -> None:
    from lessonkit.runner.event_loop import install

    install()


def _hashlib(hashlib: Any) -> None:
    def pbkdf2_hmac(hash_name: str, password: bytes, salt: bytes, iterations: int, dklen: int | None = None) -> bytes:
        """Password based key derivation function 2 (RFC 8018), with HMAC."""
        import hmac

        keyed = hmac.new(bytes(memoryview(password)), None, hash_name)
        size = keyed.digest_size
        length = size if dklen is None else dklen
        if iterations < 1 or length < 1:
            raise ValueError(f"{'iteration value' if iterations < 1 else 'key length'} must be greater than 0.")
        key = b""
        while len(key) < length:
            link, block = bytes(memoryview(salt)) + (len(key) // size + 1).to_bytes(4), 0
            for _ in range(iterations):
                mac = keyed.copy()
                mac.update(link)
                link = mac.digest()
                block ^= int.from_bytes(link)
            key += block.to_bytes(size)
        return key[:length]

    vars(hashlib).setdefault("pbkdf2_hmac", pbkdf2_hmac)  # CPython takes it from OpenSSL, which is not here


def _getpass(getpass: Any) -> None:
    getpass.getpass = lambda prompt="Password: ", stream=None, **options: input(prompt)


def _functools(functools: Any) -> None:
    in_c = functools._lru_cache_wrapper

    def wrap(function: Any, *settings: Any) -> Any:
        if not getattr(getattr(function, "__code__", None), "co_filename", "").startswith(("<cell", MODULES)):
            return in_c(function, *settings)
        from lessonkit.runner.cache_wrapper import cache_wrapper

        return cache_wrapper(function, *settings)

    # Some libraries ask isinstance() about the class, so only `lru_cache` itself sees the change.
    names = vars(functools) | {"_lru_cache_wrapper": wrap}
    plain = functools.lru_cache
    functools.lru_cache = functools.wraps(plain)(type(plain)(plain.__code__, names, argdefs=plain.__defaults__))


def _pandas(pandas: Any) -> None:
    pandas.set_option("display.max_columns", 20)  # its default in a notebook; here it would measure a terminal


def _socket(socket: Any) -> None:
    def refuse(*arguments: object, **options: object) -> NoReturn:
        raise OSError(socket.errno.ENETUNREACH, "Network is unreachable")

    # Emscripten would open a WebSocket in their place, which no ordinary server answers.
    socket.socket.__init__ = socket.getaddrinfo = socket.gethostbyname = refuse


def _tqdm(tqdm: Any) -> None:
    tqdm.tqdm.monitor_interval = 0  # or it warns that it cannot start a thread


def _zoneinfo(common: Any) -> None:
    """Pyodide's error tells the reader to load a package, which a page cannot do. A course can list it."""
    from_package = common.load_tzdata

    def load_tzdata(key: str) -> Any:
        if key in ("UTC", "Etc/UTC"):  # RFC 8536: no transitions, one type with no offset, and its name
            return io.BytesIO(b"TZif" + bytes(32) + (1).to_bytes(4) + (4).to_bytes(4) + bytes(6) + b"UTC\0")
        try:
            return from_package(key)
        except common.ZoneInfoNotFoundError:
            pass
        raise common.ZoneInfoNotFoundError(f"No time zone found with key {key}")

    common.load_tzdata = load_tzdata


ADAPTERS: dict[str, Callable[[Any], None]] = {
    "asyncio": _asyncio,
    "functools": _functools,
    "getpass": _getpass,
    "hashlib": _hashlib,
    "pandas": _pandas,
    "socket": _socket,
    "tqdm.std": _tqdm,
    "zoneinfo._common": _zoneinfo,
}
