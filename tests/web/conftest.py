import pytest

from web_server import serving


@pytest.fixture
def server(own_folders):
    with serving() as running:
        yield running
