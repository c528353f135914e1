"""The `spirula` command, run as a process."""

import os
import subprocess
import sys

import pytest

import spirula
from referees import CHECKOUT, tools
from snippets import kernel

EXAMPLE = CHECKOUT / "examples" / "collatz.ll"
MOVED_BLOCK = kernel("br label %b\na: br label %d\nb: br label %a\nd:")


def command(*words, stdin=b"", python=()):
    line = [sys.executable, *python, "-m", "spirula", *map(str, words)]
    return subprocess.run(line, input=stdin, capture_output=True, timeout=120)


def test_the_extension_chooses_the_form(tmp_path):
    module = spirula.translate(EXAMPLE).data
    for name, flags in [("k.spv", []), ("k.SPV", []), ("k.bin", ["--to=opencl"])]:
        assert command("translate", EXAMPLE, "-o", tmp_path / name, *flags).returncode == 0
        assert (tmp_path / name).read_bytes() == module
    assert command("translate", EXAMPLE, "-o", tmp_path / "k.spvasm").returncode == 0
    tools.spirv_val(tools.spirv_as((tmp_path / "k.spvasm").read_text(), "spv1.4"))
    assert command("translate", tmp_path / "k.spvasm", "-o", tmp_path / "again.spv").returncode == 0
    tools.spirv_val((tmp_path / "again.spv").read_bytes())
    assert len(list(tmp_path.iterdir())) == 5


def test_the_way_back_writes_text_or_bitcode(tmp_path):
    module = spirula.translate(EXAMPLE).data
    expected = spirula.translate(module, "llvm", builtins="spirv")
    for name, content in [("k.ll", expected.text.encode()), ("k.bc", expected.data)]:
        done = command("translate", "-", "-o", tmp_path / name, "--builtins=spirv", stdin=module)
        assert (done.returncode, (tmp_path / name).read_bytes()) == (0, content)


def test_standard_streams():
    done = command("translate", "-", "-o", "-", stdin=EXAMPLE.read_bytes())
    assert (done.returncode, done.stdout, done.stderr) == (0, spirula.translate(EXAMPLE).data, b"")


def test_notes_appear_only_when_asked_for():
    source = MOVED_BLOCK.encode()
    assert command("translate", "-", stdin=source).stderr == b""
    assert b"note: moved block %a" in command("translate", "-", "--explain", stdin=source).stderr


def test_a_refusal_shows_the_place_and_leaves_the_output_alone(tmp_path):
    source, output = tmp_path / "k.ll", tmp_path / "k.spv"
    source.write_text(kernel("  %x = atomicrmw add ptr addrspace(1) %data, i128 1 seq_cst"))
    output.write_bytes(b"older")
    done = command("translate", source, "-o", output)
    message, excerpt, caret, help = done.stderr.decode().splitlines()
    assert done.returncode == 1
    assert message.startswith(f"{source}:5:")
    assert "atomicrmw" in excerpt
    assert caret.strip() == "^"
    assert help.startswith("  help: ")
    assert output.read_bytes() == b"older"


def test_files_that_cannot_be_opened(tmp_path):
    missing = tmp_path / "missing" / "k.spv"
    for words in ([missing], [EXAMPLE, "-o", missing]):
        done = command("translate", *words)
        assert done.returncode == 1
        assert done.stderr.decode() == f"{missing}: error: No such file or directory\n"


def test_an_output_that_is_a_link_or_a_device_stays_one(tmp_path):
    (tmp_path / "link.spv").symlink_to("real.spv")
    assert command("translate", EXAMPLE, "-o", tmp_path / "link.spv").returncode == 0
    assert (tmp_path / "link.spv").is_symlink()
    assert (tmp_path / "real.spv").read_bytes() == spirula.translate(EXAMPLE).data
    pipe = tmp_path / "pipe.spv"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    assert command("translate", EXAMPLE, "-o", pipe).returncode == 0
    assert os.read(reader, 1 << 16) == spirula.translate(EXAMPLE).data
    os.close(reader)


@pytest.mark.parametrize("path", ["/dev/stdout", "/dev/fd/1"])
def test_an_output_that_names_a_descriptor_reaches_its_open_file(tmp_path, path):
    line = [sys.executable, "-m", "spirula", "translate", EXAMPLE, "--to=opencl", "-o", path]
    with open(tmp_path / "held", "w+b") as held:
        subprocess.run(line, stdout=held, check=True, timeout=120)
        held.seek(0)
        assert held.read() == spirula.translate(EXAMPLE).data


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ([], "no command"),
        (["convert"], "unknown command 'convert'"),
        (["translate"], "input"),
        (["translate", "k.ll", "--extention", "X"], "did you mean '--extension'"),
        (["translate", "k.ll", "--to", "metal"], "--to takes one of"),
        (["translate", "k.ll", "--spirv-version", "2.0"], "--spirv-version takes one of"),
        (["translate", "k.ll", "-o"], "-o takes OUTPUT"),
        (["translate", "k.ll", "-o", "k.out"], "does not tell the target"),
        (["translate", "k.ll", "-o", "k.spv", "--to", "wgsl"], "cannot be written"),
        (["translate", "k.ll", "--spec", "size"], "ID=VALUE"),
        (["translate", "k.ll", "--builtins", "cl3.0"], "--builtins takes one of"),
        (["translate", "k.ll", "m.ll"], "give --out-dir"),
        (["translate", "."], "is a folder; give --out-dir"),
        (["translate", "k.ll", "--update"], "--update goes with --out-dir"),
        (["translate", "k.ll", "--out-dir", "out", "-o", "k.spv"], "does not go with --out-dir"),
        (["translate", "k.ll", "--out-dir", "out", "-j0"], "--jobs takes a number"),
        (["translate", "-", "--out-dir", "out"], "not standard input"),
    ],
)
def test_usage_errors(words, complaint):
    done = command(*words)
    assert done.returncode == 2
    assert complaint in done.stderr.decode()


def test_help_and_version():
    assert b"--spirv-version" in command("translate", "-h").stdout
    assert b"translate" in command("--help").stdout
    version = command("--version").stdout.decode()
    assert version in [
        f"spirula {spirula.__version__} ({b})\n" for b in ("compiled", "interpreted")
    ]


def test_a_fault_of_ours_has_its_own_status(capsys):
    from spirula.cli import main

    assert main.status_of(lambda words: 1 // 0, []) == 70
    assert capsys.readouterr().err.startswith("spirula: internal error: ZeroDivisionError")


def test_the_main_route_imports_nothing_slow(tmp_path, unverified):
    def imported(done):
        return {line.split("|")[-1].strip() for line in done.stderr.decode().splitlines()}

    source = tmp_path / "k.bc"
    source.write_bytes(tools.llvm_as(EXAMPLE.read_text()))
    bare = subprocess.run([sys.executable, "-X", "importtime", "-c", ""], capture_output=True)
    ours = imported(command("translate", source, python=["-X", "importtime"])) - imported(bare)
    assert "spirula" in ours
    assert not ours & {"argparse", "dataclasses", "enum", "json", "pathlib", "re", "typing"}
    surface = {name for name in ours if name.startswith(("spirula.cli.", "spirula.api"))}
    # Compiled modules that import each other do not show here.
    assert "spirula.cli.main" in surface
    assert surface <= {
        f"spirula.cli.{name}" for name in ["main", "arguments", "files", "translate"]
    }
