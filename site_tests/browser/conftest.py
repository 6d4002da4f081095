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


@pytest.fixture(autouse=True)
def host_outlives_its_visitors(request):
    """Set up first, it is stopped last. Otherwise a page that is saving itself would log failed requests."""
    if "host" in request.fixturenames:
        request.getfixturevalue("host")
