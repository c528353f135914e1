"""`spirula-llvm-spirv`, mostly beside the real llvm-spirv."""

import os
import re
import subprocess
import sys

import pytest

import spirula
from referees import CHECKOUT, opencl, tools
from referees.launch import on_words
from referees.worker import Worker
from snippets import kernel
from spirula.cli.arguments import UsageError
from spirula.cli.llvm_spirv import flags
from spirula.cli.llvm_spirv import main as llvm_spirv

EXAMPLES = CHECKOUT / "examples"
LINKED_ONCE = kernel(
    "call spir_func void @f()", "define linkonce_odr spir_func void @f() { ret void }"
)
SCALARS = {
    "i8": "Int 8 0", "i16": "Int 16 0", "i32": "Int 32 0", "i64": "Int 64 0",
    "f16": "Float 16", "f32": "Float 32", "f64": "Float 64",
}  # fmt: skip


def real(*words, stdin=b"", folder=None):
    return run(tools.program("pocl", "llvm-spirv-19"), *words, stdin=stdin, folder=folder)


def run(*words, stdin=b"", folder=None, environment=None):
    line = list(map(str, words))
    return subprocess.run(
        line, input=stdin, capture_output=True, cwd=folder, env=environment, timeout=300
    )


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    """A launcher like pip's, with links to it."""
    launcher = tmp_path_factory.mktemp("bin") / "spirula-llvm-spirv"
    launcher.write_text(f"#!{sys.executable}\nfrom spirula.cli.llvm_spirv.main import run\nrun()\n")
    launcher.chmod(0o755)
    for name in ("llvm-spirv", "llvm-spirv-19", "llvm-spirv-22"):
        launcher.with_name(name).symlink_to(launcher)
    return launcher


@pytest.fixture(scope="module")
def bitcode():
    return tools.llvm_as((EXAMPLES / "collatz.ll").read_text(), 19)


@pytest.fixture(scope="module")
def constants():
    """A module with a specialization constant of each type, which is a global's initial value."""
    capabilities = "Addresses Kernel Linkage Int8 Int16 Int64 Float16 Float64"
    lines = [f"OpCapability {name}" for name in capabilities.split()]
    lines += ['OpExtension "SPV_KHR_linkonce_odr"', '%std = OpExtInstImport "OpenCL.std"']
    lines += ["OpMemoryModel Physical64 OpenCL", "OpDecorate %flag SpecId 9"]
    for id, name in enumerate(SCALARS):
        lines.append(f"OpDecorate %value_{name} SpecId {id}")
        lines.append(f'OpDecorate %global_{name} LinkageAttributes "{name}" Export')
    lines += ['OpDecorate %global_flag LinkageAttributes "flag" Export', "%bool = OpTypeBool"]
    lines += ["%flag = OpSpecConstantTrue %bool", "%to_bool = OpTypePointer CrossWorkgroup %bool"]
    lines += ["%global_flag = OpVariable %to_bool CrossWorkgroup %flag"]
    for name, type in SCALARS.items():
        lines += [f"%{name} = OpType{type}", f"%to_{name} = OpTypePointer CrossWorkgroup %{name}"]
        lines.append(f"%value_{name} = OpSpecConstant %{name} 1")
        lines.append(f"%global_{name} = OpVariable %to_{name} CrossWorkgroup %value_{name}")
    return tools.spirv_as("\n".join([*lines, "%without_id = OpSpecConstant %i32 1"]), "spv1.1")


def form(data):
    return {b"\x03\x02\x23\x07": "SPIR-V", b"BC\xc0\xde": "bitcode", b"": ""}.get(data[:4], "text")


@pytest.mark.parametrize(
    "line",
    [
        "k.x.bc", "sub/k", "-r sub/m.spv", "", "-", "-r sub/m.spv -o -", "--o=out k.x.bc",
        "-o a -o b -- k.x.bc", "--r=TRUE sub/m.spv -o out.ll", "-r=0 k.x.bc", "@outer",
        "k.x.bc --spirv-tools-dis", "k.x.bc -spirv-ext +all,-SPV_KHR_linkonce_odr",
        "-r sub/m.spv --spec-const-info --spirv-tools-dis", "k.x.bc --spirv-target-env=CL2.0",
        # These fail.
        "missing.bc", "empty.bc", "sub/m.spv -o out", "-r k.x.bc -o out", "k.x.bc sub/k",
        "k.x.bc -o", "k.x.bc -oout", "-r=maybe k.x.bc", "k.x.bc --spirv-max-version=2.0",
        "k.x.bc --spirv-ext=+SPV_none", "k.x.bc --spirv-ext=SPV_KHR_linkonce_odr", "@missing",
        "-r sub/m.spv --spirv-max-version=1.0", "-r sub/m.spv --spirv-ext=-all",
        "k.x.bc --spirv-print-report",
    ],
)  # fmt: skip
def test_files_streams_and_failures_are_those_of_llvm_spirv(
    line, ours, bitcode, constants, tmp_path
):
    files = {"k.x.bc": bitcode, "sub/k": bitcode, "sub/m.spv": constants, "empty.bc": b""}
    files |= {"outer": b"k.x.bc\n@inner", "inner": b'-o "two words"\r\n'}
    seen = []
    for program in (ours, tools.program("pocl", "llvm-spirv-19")):
        folder = tmp_path / str(len(seen))
        (folder / "sub").mkdir(parents=True)
        for name, data in files.items():
            (folder / name).write_bytes(data)
        done = run(program, *line.split(), stdin=bitcode, folder=folder)
        assert done.returncode in (0, 1) or program != ours
        made = {
            str(path.relative_to(folder)): form(path.read_bytes())
            for path in folder.rglob("*")
            if path.is_file()
        }
        seen.append((done.returncode == 0, form(done.stdout), bool(done.stderr), made))
    assert seen[0] == seen[1]


def test_the_way_back_reads_standard_input_too(ours, constants):
    done = run(ours, "-r", stdin=constants)
    assert "@f64 =" in tools.llvm_dis(done.stdout, 19)


def test_a_default_name_never_replaces_the_input(ours, bitcode, tmp_path):
    (tmp_path / "k.spv").write_bytes(bitcode)
    assert b"would replace the input" in run(ours, tmp_path / "k.spv").stderr
    assert (tmp_path / "k.spv").read_bytes() == bitcode


def test_the_version_is_where_build_systems_look(ours):
    def major(done):
        return re.match(rb"LLVM \(.*\):\n  LLVM version (\d+)\.\d+\.\d+\n", done.stdout)[1]

    assert major(run(ours.with_name("llvm-spirv"), "-version")) == major(real("--version"))
    linked = run(ours.with_name("llvm-spirv-22"), "--version")
    assert major(linked) == b"22"
    assert f"spirula {spirula.__version__}" in linked.stdout.decode()


@pytest.mark.parametrize("flag", ["--spec-const-info", "--spirv-print-report"])
def test_reports_are_those_of_llvm_spirv(flag, ours, constants, tmp_path):
    for module in (constants, spirula.translate(EXAMPLES / "collatz.ll").data):
        (tmp_path / "m.spv").write_bytes(module)
        theirs = real(flag, tmp_path / "m.spv").stdout
        assert run(ours, flag, tmp_path / "m.spv").stdout == theirs != b""
    (tmp_path / "m.spv").write_bytes(constants[:-8])
    assert run(ours, flag, tmp_path / "m.spv").returncode == 1


@pytest.mark.parametrize(
    "settings",
    [
        "0:i8:255 1:i16:7 2:i32:4294967295 3:i64:18446744073709551614 9:i1:0",
        "4:f16:0.1  5:f32:-2.5e3 6:f64:inf 2:i32:5 2:i32:6",
        "4:f16:0x7e01 5:f32:0x3f800001 6:i64:4614256656552045848 2:f32:1.5",
    ],
)
def test_constants_get_the_bits_that_llvm_spirv_gives(settings, constants, tmp_path):
    def values(bitcode):
        return dict(re.findall(r"^@(\w+) = .*global (\w+ [^,\s]+)", tools.llvm_dis(bitcode), re.M))

    (tmp_path / "m.spv").write_bytes(constants)
    words = ["-r", "--spec-const", settings]
    theirs = values(real(*words, tmp_path / "m.spv", "-o", "-").stdout)
    assert len(theirs) == 8
    assert values(llvm_spirv.translate(words, constants)) == theirs


@pytest.mark.parametrize(
    "setting", ["0:i8:256", "0:i8:-1", "0:i32:1", "8:i8:1", "9:i1:2", "4:f16:1e9", "0:u8:1", "0:i8"]
)
def test_a_wrong_constant_is_refused(setting, constants):
    with pytest.raises((UsageError, spirula.Error), match=f"{setting}|constant {setting[0]}"):
        llvm_spirv.translate(["-r", f"--spec-const={setting}"], constants)


@pytest.mark.parametrize(
    ("choices", "is_used"),
    [
        (["+SPV_KHR_linkonce_odr"], True),
        (["+SPV_INTEL_fpga_reg,+all"], True),
        (["+all", "-SPV_KHR_linkonce_odr"], False),
        (["+SPV_KHR_linkonce_odr,-all"], False),
        (["-all,+SPV_KHR_linkonce_odr"], True),
    ],
)
def test_the_last_word_on_an_extension_wins(choices, is_used):
    words = [f"--spirv-ext={choice}" for choice in choices]
    assert (b"SPV_KHR_linkonce_odr" in llvm_spirv.translate(words, LINKED_ONCE.encode())) == is_used


def test_a_refusal_names_the_flags_of_this_command():
    body = "%x = load i32, ptr addrspace(1) %data\n%p = alloca i32, i32 %x\nstore i32 1, ptr %p"
    with pytest.raises(spirula.Unsupported, match=r"--spirv-ext=\+SPV_INTEL_variable_length_array"):
        llvm_spirv.translate([], kernel(body).encode())


def test_a_loss_is_accepted_in_the_words_of_its_refusal(ours):
    clock = "i64 @llvm.readcyclecounter()"
    source = kernel(f"%t = call {clock}\nstore i64 %t, ptr addrspace(1) %data", f"declare {clock}")
    refused = run(ours, stdin=source.encode())
    assert (refused.returncode, refused.stdout) == (1, b"")
    words = refused.stderr.decode().split()[-2:]
    assert words == ["--accept", "cycle-counter"]
    done = run(ours, *words, "--accept=fast-math", stdin=source.encode())
    assert (done.returncode, form(done.stdout)) == (0, "SPIR-V")
    assert b"warning" in done.stderr


def test_a_debug_format_that_is_not_written_warns(ours, bitcode):
    done = run(ours, "--spirv-debug-info-version=legacy", stdin=bitcode)
    assert (done.returncode, form(done.stdout)) == (0, "SPIR-V")
    assert b"warning: debug information is ocl-100, and not legacy" in done.stderr


def test_every_flag_of_llvm_spirv_works_or_is_refused_by_name(bitcode):
    help = real("--help").stdout.decode()
    listed = re.findall(r"^  (--?[\w-]+)(=<| <)?.*\n((?:    =.*\n)*)", help, re.M)
    examples = {"--spirv-ext": "+all", "--spec-const": "0:i8:1", "-o": "out"}
    working = set()
    for flag, takes_value, choices in listed:
        for value in re.findall(r"^    =(\S+)", choices, re.M) or [examples.get(flag, "1")]:
            words = [f"{flag}={value}" if takes_value else flag]
            try:
                flags.parse(words)
            except UsageError as error:
                assert f"'{flag}' is not supported" in str(error)
            else:
                working.add(flag)
                if flag != "-r":
                    assert llvm_spirv.translate(words, bitcode)
    assert len(listed) > 150
    later = "addrspace-map error-handling function-program-addrspace use-llvm-backend-target"
    others = {"--accept", *[f"--spirv-{name}" for name in later.split()]}
    assert set(map(flags.spelled, flags.FLAGS)) - working <= others


def test_later_flags_are_taken_where_they_change_nothing(bitcode):
    module = llvm_spirv.translate([], bitcode)
    idle = ["--spirv-error-handling=abort", "--spirv-use-llvm-backend-target"]
    idle += ["--spirv-addrspace-map=1:1,4:4", "--spirv-function-program-addrspace=0"]
    assert llvm_spirv.translate(idle, bitcode) == module
    assert llvm_spirv.translate(["-r", *idle], module) == llvm_spirv.translate(["-r"], module)
    with pytest.raises(flags.UsageError, match="cannot move an address space"):
        llvm_spirv.translate(["-r", "--spirv-addrspace-map=0:4,4:0"], module)


def test_the_manual_names_every_flag():
    page = (CHECKOUT / "docs" / "switching.md").read_text()
    assert [name for name in flags.FLAGS if f"`{flags.spelled(name)}" not in page] == []


@pytest.mark.executes
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_clang_builds_a_kernel_through_the_link(level, ours, tmp_path):
    module = tmp_path / "collatz.spv"
    clang = [tools.program("pocl", "clang-19"), "--target=spirv64", f"-B{ours.parent}", level]
    clang += ["-c", EXAMPLES / "collatz.cl", "-o", module]
    environment = {**os.environ, "PATH": f"{ours.parent}{os.pathsep}{os.environ['PATH']}"}
    last_step = run(*clang, "-###", environment=environment).stderr.decode().splitlines()[-1]
    assert last_step.split()[0] == f'"{ours.with_name("llvm-spirv-19")}"'
    done = run(*clang, environment=environment)
    assert (done.returncode, done.stderr) == (0, b"")
    tools.spirv_val(module.read_bytes())
    assert opencl.run_words(module.read_bytes(), [1, 6, 7, 27], "collatz", 4) == [0, 8, 16, 111]


@pytest.mark.executes
def test_pocl_reads_a_module_through_the_command(ours, tmp_path):
    log, spy = tmp_path / "log", tmp_path / "spy"
    spy.write_text(f'#!/bin/sh\necho "$@" >> "{log}"\nexec "{ours}" "$@"\n')
    spy.chmod(0o755)
    environment = {**opencl.environment(), "POCL_PATH_LLVM_SPIRV": str(spy)}
    module = spirula.translate(EXAMPLES / "collatz.ll", spirv_version="1.2").data
    launches = [on_words([1, 6, 7, 27], "collatz", 4)]
    worker = Worker("referees.opencl_driver", environment)
    try:
        answer = worker.call("run", module, launches, [], timeout=300)
    finally:
        worker.stop()
    assert answer[0][0].tolist() == [0, 8, 16, 111]
    assert {"-r", "--spec-const-info"} <= set(log.read_text().split())
