import pytest

from hosts import page_host, program_host


@pytest.fixture(scope="module")
def page():
    with page_host.browser() as page:
        yield page


@pytest.fixture(params=["python", "javascript"])
def host(request):
    return program_host if request.param == "python" else request.getfixturevalue("page")
