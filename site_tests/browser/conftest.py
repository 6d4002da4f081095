import pytest

from hosts import built, hosting


@pytest.fixture
def small_site(tmp_path_factory):
    return built(tmp_path_factory.getbasetemp())


@pytest.fixture
def host(small_site):
    """Serves the small course of hosts.py."""
    with hosting({"/": small_site}) as host:
        yield host
