"""What every test shares: `--long`, the shared folder, and the rule that CI skips nothing."""

import os

import pytest

import referees


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="run the property tests at full size")


def pytest_configure(config):
    config.addinivalue_line("markers", "executes: spends most of its time in an outside driver")


@pytest.fixture(scope="session")
def long_run(request):
    """Whether property tests run at full size."""
    return request.config.getoption("--long")


@pytest.fixture(scope="session")
def shared():
    """The folder that holds the corpora."""
    return referees.shared()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    try:
        return (yield)
    except referees.Missing as missing:
        raise pytest.skip.Exception(str(missing), _use_item_location=True) from None


pytest_runtest_setup = pytest_runtest_call


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI skips nothing. {report.longrepr[-1]}"
    return report


pytest_make_collect_report = pytest_runtest_makereport
