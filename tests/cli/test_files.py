"""What the commands do to the files that are there already."""

import os
import struct
import subprocess
import sys

import pytest

import spirula
from snippets import kernel

SOURCE = kernel("store i32 1, ptr addrspace(1) %data")
SPIRULA = "from spirula.cli.main import run; run()"
LLVM_SPIRV = "from spirula.cli.llvm_spirv.main import run; run()"
ACL = "system.posix_acl_access"


def run(folder, *words, program=SPIRULA, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
    line = [sys.executable, "-c", program, *words]
    return subprocess.run(line, cwd=folder, text=True, timeout=120, umask=0o022, **streams)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def folder(tmp_path):
    """Two inputs, with other names for each."""
    (tmp_path / "k.ll").write_text(SOURCE)
    (tmp_path / "m.spv").write_bytes(spirula.translate(SOURCE).data)
    (tmp_path / "here").symlink_to(".")
    (tmp_path / "out").mkdir()
    for name in ("soft.spv", "soft.html", "m.bc"):
        (tmp_path / name).symlink_to("m.spv")
    for name, original in [("hard.spv", "m.spv"), ("k.spv", "k.ll"), ("out/k.spv", "m.spv")]:
        (tmp_path / name).hardlink_to(tmp_path / original)
    return tmp_path


@pytest.mark.parametrize(
    "line",
    [
        "translate m.spv -o m.spv",
        "translate m.spv -o m.spv --to vulkan --strip-debug",
        "translate m.spv -o out/../m.spv --strip-debug",
        "translate m.spv -o here/m.spv",
        "translate m.spv -o soft.spv",
        "translate soft.spv -o m.spv",
        "translate m.spv -o hard.spv",
        "translate k.ll -o k.wgsl --reflect k.ll",
        "translate k.ll -o k.wgsl --reflect here/k.spv",
        "translate k.ll m.spv --out-dir out",
        "translate k.ll m.spv --out-dir absent/../out",
        "translate soft.spv --out-dir here",
        "repair m.spv -o soft.spv",
        "view m.spv -o soft.html",
        "view k.ll --format dot -o k.ll",
    ],
)
def test_no_output_replaces_an_input(line, folder):
    before = contents(folder)
    done = run(folder, *line.split())
    assert (done.returncode, contents(folder)) == (2, before)
    assert "would replace the input" in done.stderr


@pytest.mark.parametrize("line", ["k.ll", "-r m.spv", "k.ll -o k.ll", "-r m.spv -o hard.spv"])
def test_nor_does_one_of_llvm_spirv(line, folder):
    before = contents(folder)
    done = run(folder, *line.split(), program=LLVM_SPIRV)
    assert (done.returncode, contents(folder)) == (1, before)
    assert "would replace the input" in done.stderr


def test_a_standard_stream_is_the_file_that_it_is_open_on(folder):
    before = contents(folder)
    with open(folder / "m.spv", "r+b") as file:
        assert run(folder, "translate", "-", "-o", "m.spv", stdin=file).returncode == 2
        assert run(folder, "translate", "m.spv", stdout=file).returncode == 2
        done = run(folder, "translate", "k.ll", "--to=wgsl", "--reflect=m.spv", stdout=file)
    assert "name the same file" in done.stderr
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("output", "reflection"),
    [("new", "./new"), ("new", "here/new"), ("new", "dangling"), ("soft.html", "m.bc"), ("-", "-")],
)
def test_the_reflection_does_not_replace_the_output(output, reflection, folder):
    (folder / "dangling").symlink_to("new")
    before = contents(folder)
    done = run(folder, "translate", "k.ll", "--to=wgsl", "-o", output, "--reflect", reflection)
    assert (done.returncode, contents(folder)) == (2, before)
    assert "name the same file" in done.stderr


@pytest.mark.parametrize("words", [["repair"], ["translate", "--strip-debug"]])
def test_a_module_is_edited_in_place_when_both_names_are_alike(words, folder):
    before = (folder / "m.spv").stat().st_ino
    assert run(folder, *words, "m.spv", "-o", "m.spv").returncode == 0
    assert (folder / "m.spv").stat().st_ino != before
    assert spirula.check(folder / "m.spv") == []


# Prints the mode of a temporary file each time that it is about to change.
WATCHED = f"""
import os, sys
sys.dont_write_bytecode = True
def watch(event, arguments):
    if event in ("os.chmod", "os.chown") and isinstance(arguments[0], int):
        print(os.fstat(arguments[0]).st_mode & 0o777, flush=True)
    if event == "os.rename":
        print(os.stat(arguments[0]).st_mode & 0o777, flush=True)
sys.addaudithook(watch)
{SPIRULA}
"""


@pytest.mark.parametrize("mode", [0o600, 0o400, 0o666, 0o750], ids=oct)
def test_an_output_keeps_its_mode_and_is_never_more_open(mode, folder):
    outputs = [folder / "k.wgsl", folder / "k.json"]
    for path in outputs:
        path.touch()
        path.chmod(mode)
    (folder / "link.json").symlink_to("k.json")
    done = run(folder, "translate", "k.ll", "-o", "k.wgsl", "--reflect=link.json", program=WATCHED)
    assert all(path.stat().st_mode & 0o777 == mode and path.stat().st_size for path in outputs)
    assert {int(seen) & ~mode for seen in done.stdout.split()} == {0}


def test_a_batch_keeps_modes_and_a_new_output_follows_the_umask(folder):
    line = ["translate", "k.ll", "--out-dir=built"]
    assert run(folder, *line).returncode == 0
    made = sorted((folder / "built").iterdir())
    assert [path.stat().st_mode & 0o777 for path in made] == [0o644, 0o644]
    for path in made:
        path.chmod(0o600)
    assert run(folder, *line, "--strip-debug").returncode == 0
    assert [path.stat().st_mode & 0o777 for path in made] == [0o600, 0o600]


def test_an_output_keeps_its_owner_and_group(folder):
    output = folder / "old.spv"
    output.touch()
    owner = (1234, 5678) if os.getuid() == 0 else (os.getuid(), max([os.getgid(), *os.getgroups()]))
    os.chown(output, *owner)
    assert run(folder, "translate", "k.ll", "-o", "old.spv").returncode == 0
    assert (output.stat().st_uid, output.stat().st_gid) == owner


def test_an_output_keeps_its_access_list_and_takes_none_from_its_folder(folder):
    # Linux's version 2: the owner and user 1234 may read and write, the group and others nothing.
    entries = [(0x01, 6, -1), (0x02, 6, 1234), (0x04, 0, -1), (0x10, 6, -1), (0x20, 0, -1)]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    listed, plain = folder / "listed.wgsl", folder / "out" / "plain.json"
    listed.touch()
    plain.touch()
    os.setxattr(listed, ACL, acl)
    os.setxattr(plain.parent, "system.posix_acl_default", acl)
    assert run(folder, "translate", "k.ll", "-o", listed, "--reflect", plain).returncode == 0
    assert os.getxattr(listed, ACL) == acl
    assert ACL not in os.listxattr(plain)
