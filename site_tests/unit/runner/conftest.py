import pytest

from running import Python


@pytest.fixture(scope="session")
def python():
    python = Python()
    yield python
    python.host.close()
