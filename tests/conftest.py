"""What every test shares: its options, the shared folder, and the rule that CI skips nothing."""

import os

import pytest

import referees
from referees import install

# A quick run leaves out the tests that have one of these markers or use one of these fixtures,
# and ends any other where it first asks for a referee.
SLOW_MARKERS = {
    "executes": "spends most of its time in an outside driver",
    "slow": "takes seconds although it needs no referee",
}
SLOW_FIXTURES = {"long_run", "shared"}
VERIFY_EACH = "SPIRULA_VERIFY_EACH"
WITHHELD = f"{referees.LEFT_OUT}a quick run uses no referee"


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="run the property tests at full size")
    parser.addoption("--quick", action="store_true", help="run only fast tests with no referee")
    parser.addoption("--renew", action="store_true", help="write the stored IR and WGSL anew")


def pytest_configure(config):
    os.environ[VERIFY_EACH] = "1"  # Subprocesses inherit it.
    for name, meaning in SLOW_MARKERS.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")
    if config.getoption("--quick"):
        install.prefix = install.system_program = _withhold


def _withhold(name):
    raise referees.Missing(name)


def pytest_collection_modifyitems(config, items):
    if config.getoption("--quick"):
        config.hook.pytest_deselected(items=[item for item in items if _is_slow(item)])
        items[:] = [item for item in items if not _is_slow(item)]


def _is_slow(item):
    is_marked = any(map(item.get_closest_marker, SLOW_MARKERS))
    return is_marked or not SLOW_FIXTURES.isdisjoint(item.fixturenames)


@pytest.fixture
def unverified(monkeypatch):
    """For a test that counts work or imports, or caps time: the verifier does not run."""
    monkeypatch.delenv(VERIFY_EACH)


@pytest.fixture
def stored(request):
    """Compare a text with the file that stores it, or with `--renew` write that file."""

    def compare(path, text):
        if request.config.getoption("--renew"):
            path.write_text(text)
        assert text == path.read_text(), f"if the change to {path.name} is meant, pass --renew"

    return compare


@pytest.fixture(scope="session")
def long_run(request):
    """Whether property tests run at full size."""
    return request.config.getoption("--long")


@pytest.fixture(scope="session")
def shared():
    """The folder that holds the corpora."""
    return referees.shared()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    try:
        return (yield)
    except referees.Missing as missing:
        reason = WITHHELD if item.config.getoption("--quick") else str(missing)
        raise pytest.skip.Exception(reason, _use_item_location=True) from None


pytest_runtest_setup = pytest_runtest_call


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    report = yield
    is_skipped = report.skipped and not hasattr(report, "wasxfail")
    if is_skipped and os.environ.get("CI") and referees.LEFT_OUT not in report.longrepr[-1]:
        report.outcome = "failed"
        report.longrepr = f"CI skips nothing. {report.longrepr[-1]}"
    return report


pytest_make_collect_report = pytest_runtest_makereport
