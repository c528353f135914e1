"""Which clang is taken."""

import pytest

import spirula
from clangs import clang_at
from spirula.frontend import clang
from spirula.frontend.clang import find_clang

KERNEL = "kernel void k(global int *p) { *p = 1; }"


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a mock of clang on a path that has nothing else."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("SPIRULA_CLANG", raising=False)

    def install(name, banner, otherwise="exit 0"):
        path = tmp_path / name
        path.write_text(
            f'#!/bin/sh\n[ "$1" = --version ] && echo "{banner}" && exit\n{otherwise}\n'
        )
        path.chmod(0o755)
        return str(path)

    return install


@pytest.fixture
def no_extra(monkeypatch):
    monkeypatch.setattr(clang, "find_spec", lambda name: None)


def found(named=None, oldest=14):
    return find_clang(named, oldest, "k.cl", "OpenCL C").command


def test_the_named_one_then_the_path_then_the_extra(install, monkeypatch):
    install("clang", "Apple clang version 17.0.0")
    assert found() == (clang_at("zig"), "clang")
    old = install("clang-14", "Debian clang version 14.0.6")
    assert found() == (old,)
    assert found(oldest=19) == (clang_at("zig"), "clang")
    newer = install("clang-19", "clang version 19.1.7")
    assert found() == (newer,)
    monkeypatch.setenv("SPIRULA_CLANG", "clang-14")
    assert found() == (old,)
    assert found(newer) == (newer,)


@pytest.mark.usefixtures("no_extra")
def test_one_that_is_newer_than_the_reader_comes_last(install):
    newest = install("clang", "clang version 99.0.0")
    assert found() == (newest,)
    known = install("clang-22", "clang version 22.1.0")
    assert found() == (known,)


@pytest.mark.usefixtures("no_extra")
def test_with_none_one_message_says_what_to_install(install):
    with pytest.raises(spirula.Unsupported) as caught:
        spirula.translate(KERNEL)
    (message,) = caught.value.diagnostics
    assert message.message == "OpenCL C needs clang 14 or later, and none was found"
    assert "pip install 'spirula[clang]'" in message.help
    install("clang", "clang version 11.0.1")
    with pytest.raises(spirula.Unsupported, match="only clang 11 was found"):
        spirula.translate(KERNEL)


def test_a_named_one_that_will_not_do_is_not_replaced(install):
    install("clang", "clang version 22.1.0")
    with pytest.raises(spirula.Unsupported, match="'nowhere' is not a clang that can be run"):
        spirula.translate(KERNEL, clang="nowhere")
    with pytest.raises(spirula.Unsupported, match="is clang 11"):
        spirula.translate(KERNEL, clang=install("old", "clang version 11.0.1"))


def test_a_crash_is_reported(install):
    install("clang", "clang version 22.1.0", "echo 'out of memory' >&2; exit 3")
    with pytest.raises(spirula.Unsupported, match="clang stopped with status 3: out of memory"):
        spirula.translate(KERNEL)
