import pytest

from clangs import clang_at


@pytest.fixture
def clang(monkeypatch):
    """Sources are compiled by clang 22, whatever is on the path."""
    monkeypatch.setenv("SPIRULA_CLANG", clang_at(22))
