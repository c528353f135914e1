import pytest

from hosts import page_host


@pytest.fixture(scope="module")
def page():
    with page_host.browser() as page:
        yield page
