"""`spirula translate --out-dir`, run as a process."""

import json
import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import spirula
from snippets import kernel, shader

pytestmark = pytest.mark.slow  # These start processes.

COMMAND = [sys.executable, "-m", "spirula", "translate"]
RECORD = ".spirula-spv-options"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="finds the workers in /proc")


def storing(number):
    return kernel(f"store i32 {number}, ptr addrspace(1) %data")


def make(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def files_in(folder):
    paths = [path for path in folder.rglob("*") if path.is_file() and path.name != RECORD]
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def batch(folder, *words):
    return subprocess.run(
        [*COMMAND, *words], cwd=folder, capture_output=True, text=True, timeout=300
    )


def statuses(folder, *words):
    report = json.loads(batch(folder, *words, "--format=json").stdout)
    return [entry["status"] for entry in report["files"]]


@pytest.mark.parametrize("jobs", ["1", "3"])
def test_the_tree_is_mirrored_past_refusals(jobs, tmp_path):
    good = {f"{number % 3}/deep/k{number}.x": storing(number) for number in range(30)}
    make(tmp_path / "in", {f"{name}.LL": text for name, text in good.items()})
    make(tmp_path, {"in/1/bad.ll": "define oops", "in/notes.txt": "", "loose.ir": storing(99)})
    done = batch(tmp_path, "in/", "missing.ll", "loose.ir", "--out-dir", "out", "-j", jobs)
    assert files_in(tmp_path / "out") == {
        f"{name}.spv": spirula.translate(text).data
        for name, text in {**good, "loose.ir": storing(99)}.items()
    }
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("in/1/bad.ll:1:")
    assert done.stderr.splitlines()[-2:] == [
        "missing.ll: error: No such file or directory",
        "spirula: 31 translated, 2 failed",
    ]


def test_the_report_as_json(tmp_path):
    make(tmp_path, {"a.ll": storing(1), "b.ll": "define oops"})
    done = batch(tmp_path, ".", "--out-dir=out", "--to=wgsl", "--format=json")
    report = json.loads(done.stdout)
    good, bad = report["files"]
    assert (done.returncode, done.stderr, report["version"]) == (1, "", 1)
    assert report["summary"] == {"translated": 1, "skipped": 0, "failed": 1, "unfinished": 0}
    assert (good["file"], good["output"], good["status"]) == ("./a.ll", "out/a.wgsl", "translated")
    assert [(each["severity"], each["line"]) for each in bad["diagnostics"]] == [("error", 1)]
    assert bad["diagnostics"][0]["loss"] == ""


def test_the_report_names_each_loss(tmp_path):
    clock = "i64 @llvm.readcyclecounter()"
    body = f"%t = call {clock}\nstore i64 %t, ptr addrspace(1) %data"
    make(tmp_path, {"a.ll": kernel(body, f"declare {clock}")})
    for flags, severity in [([], "error"), (["--accept=cycle-counter"], "warning")]:
        done = batch(tmp_path, "a.ll", "--out-dir=out", "--format=json", *flags)
        [said] = json.loads(done.stdout)["files"][0]["diagnostics"]
        assert (said["severity"], said["loss"]) == (severity, "cycle-counter")


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["a", "b", "--out-dir=out"], "'a/k.ll' and 'b/k.bc' would both write 'out/k.spv'"),
        (["a", "c/m.spv", "--out-dir=b/../c"], "would replace the input 'c/m.spv'"),
        (["d", "--out-dir=out"], "found no input"),
    ],
)
def test_a_wrong_plan_is_refused_before_any_work(words, complaint, tmp_path):
    make(tmp_path, dict.fromkeys(["a/j.ll", "a/k.ll", "b/k.bc", "c/m.spv", "d/x.c"], storing(1)))
    before = sorted(tmp_path.rglob("*"))
    done = batch(tmp_path, *words)
    assert done.returncode == 2
    assert complaint in done.stderr
    assert sorted(tmp_path.rglob("*")) == before


def test_update_notices_inputs_outputs_and_options(tmp_path):
    make(tmp_path, {f"{name}.ll": storing(1) for name in "abc"})
    update = [".", "--out-dir=out", "--update"]
    assert batch(tmp_path, ".", "a.ll", "--out-dir=out").returncode == 0
    assert statuses(tmp_path, *update) == ["skipped"] * 3
    make(tmp_path, {"a.ll": storing(2)})
    (tmp_path / "out" / "c.spv").unlink()
    assert statuses(tmp_path, *update) == ["translated", "skipped", "translated"]
    assert statuses(tmp_path, "b.ll", "--out-dir=out", "--strip-debug") == ["translated"]
    assert statuses(tmp_path, *update, "--strip-debug") == ["translated", "skipped", "translated"]
    assert spirula.__version__ in (tmp_path / "out" / RECORD).read_text()


UPDATE = ["in", "--out-dir=out", "--update"]


def test_update_judges_an_input_by_its_content(tmp_path):
    make(tmp_path, {"in/a.ll": storing(1), "in/b.ll": storing(1), "other/a.ll": storing(2)})
    assert statuses(tmp_path, *UPDATE) == ["translated"] * 2
    os.utime(tmp_path / "in" / "a.ll", (4e9, 4e9))
    before = (tmp_path / "in" / "b.ll").stat()
    make(tmp_path, {"in/b.ll": storing(3)})
    os.utime(tmp_path / "in" / "b.ll", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert statuses(tmp_path, *UPDATE) == ["skipped", "translated"]
    assert statuses(tmp_path, "other", *UPDATE[1:]) == ["translated"]
    assert files_in(tmp_path / "out") == {
        "a.spv": spirula.translate(storing(2)).data,
        "b.spv": spirula.translate(storing(3)).data,
    }
    assert statuses(tmp_path, *UPDATE) == ["translated", "skipped"]


def test_update_makes_a_changed_output_again_also_in_a_moved_folder(tmp_path):
    make(tmp_path, {"in/a.ll": storing(1), "in/deep/odd \n\udcff.ll": storing(1)})
    assert statuses(tmp_path, *UPDATE) == ["translated"] * 2
    made = files_in(tmp_path / "out")
    (tmp_path / "out" / "a.spv").write_bytes(spirula.translate(storing(2)).data)
    (tmp_path / "out").rename(tmp_path / "moved")
    assert statuses(tmp_path, "in", "--out-dir=./moved/", "--update") == ["translated", "skipped"]
    assert files_in(tmp_path / "moved") == made


def test_update_counts_each_option_but_not_their_order(tmp_path):
    make(tmp_path, {"in/a.spvasm": shader("OpNop")})
    losses = ["--accept=fast-math", "--accept=point-size"]
    for flags, status in [
        ([], "translated"),
        (["--no-flip-y"], "translated"),
        (losses, "translated"),
        (losses[::-1], "skipped"),
        (losses[:1], "translated"),
    ]:
        assert statuses(tmp_path, *UPDATE, "--to=wgsl", *flags) == [status], flags


@pytest.mark.parametrize(
    "record",
    [
        b"spirula 0.1.0 (compiled)  {}\n",
        b"spirula 0.1.0 (interpreted)  {}\n",
        b"",
        b"\xff\0\n0123 \n0123",
    ],
    ids=["0.1.0 compiled", "0.1.0 interpreted", "empty", "damaged"],
)
def test_a_record_that_has_no_fingerprints_opens_and_vouches_for_nothing(record, tmp_path):
    make(tmp_path, {"in/a.ll": storing(1), f"out/{RECORD}": ""})
    (tmp_path / "out" / RECORD).write_bytes(record)
    make(tmp_path, {"out/a.spv": "newer than both"})
    done = batch(tmp_path, *UPDATE)
    assert (done.returncode, done.stderr) == (0, "spirula: 1 translated, 0 failed\n")
    assert files_in(tmp_path / "out") == {"a.spv": spirula.translate(storing(1)).data}
    assert statuses(tmp_path, *UPDATE) == ["skipped"]


def test_the_record_does_not_grow_with_the_runs(tmp_path):
    for number in range(4):
        make(tmp_path, {"in/a.ll": storing(number)})
        assert statuses(tmp_path, *UPDATE) == ["translated"]
    assert len((tmp_path / "out" / RECORD).read_text().splitlines()) <= 3


def test_a_terminal_shows_a_bar_and_then_the_summary(tmp_path):
    make(tmp_path, {"a.ll": storing(1), "b.ll": storing(2)})
    screen, terminal = pty.openpty()
    subprocess.run([*COMMAND, ".", "--out-dir=out"], cwd=tmp_path, stderr=terminal, timeout=300)
    os.close(terminal)
    shown = b""
    while not shown.endswith(b"\n"):
        shown += os.read(screen, 4096)
    os.close(screen)
    assert b"#] 2/2\r" in shown
    assert shown.endswith(b"  \rspirula: 2 translated, 0 failed\r\n")


@pytest.fixture
def stalled(tmp_path):
    """A batch of 21 files with one worker, which waits on the third: a pipe that stays empty."""
    names = [f"k{number:02}.ll" for number in range(21)]
    make(tmp_path, {name: storing(1) for name in names if name != "k02.ll"})
    os.mkfifo(tmp_path / "k02.ll")
    pipe = os.open(tmp_path / "k02.ll", os.O_RDWR)
    line = [*COMMAND, *names, "--out-dir=out", "-j1"]
    with subprocess.Popen(
        line, cwd=tmp_path, stderr=subprocess.PIPE, text=True, process_group=0
    ) as process:
        yield process
        os.close(pipe)
        process.kill()


def waiting_worker(process):
    """The id of the worker, once it has opened the pipe."""
    for _ in range(6000):
        for child in Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split():
            try:
                if any(fd.resolve().name == "k02.ll" for fd in Path(f"/proc/{child}/fd").iterdir()):
                    return int(child)
            except OSError:
                pass
        time.sleep(0.02)
    raise AssertionError("no worker came to the pipe")


@on_linux
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_workers_and_leaves_whole_files(number, stalled, tmp_path):
    worker = waiting_worker(stalled)
    (os.killpg if number == signal.SIGINT else os.kill)(stalled.pid, number)
    said = stalled.communicate(timeout=120)[1]
    assert (stalled.returncode, said.count("\n")) == (-number, 1)
    assert said.endswith("unfinished\n")
    assert not Path(f"/proc/{worker}").exists()
    module = spirula.translate(storing(1)).data
    assert files_in(tmp_path / "out") == {"k00.spv": module, "k01.spv": module}
    again = statuses(tmp_path, "k00.ll", "k01.ll", "k03.ll", "--out-dir=out", "--update")
    assert again == ["skipped", "skipped", "translated"]


@on_linux
def test_only_the_file_that_kills_its_worker_fails(stalled, tmp_path):
    killed = []
    while len(killed) < 2:  # In a run of files, and then alone.
        worker = waiting_worker(stalled)
        if worker not in killed:
            os.kill(worker, signal.SIGKILL)
            killed.append(worker)
    said = stalled.communicate(timeout=120)[1]
    assert stalled.returncode == 1
    assert said.startswith("k02.ll: error: the process that was translating this file died")
    assert said.endswith("spirula: 20 translated, 1 failed\n")
    assert sorted(files_in(tmp_path / "out")) == [f"k{n:02}.spv" for n in range(21) if n != 2]


def test_a_worker_that_dies_while_it_writes_leaves_nothing(tmp_path):
    """Past its limit on the size of a file, a process is killed in the middle of the write."""
    long = kernel("\n".join(["store volatile i32 1, ptr addrspace(1) %data"] * 400))
    make(tmp_path, {"a.ll": storing(1), "b.ll": long, "c.ll": storing(1)})
    launcher = (
        "import resource, signal, spirula.cli.main as m;"
        "signal.signal(signal.SIGXFSZ, signal.SIG_DFL);"
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0));"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)); m.run()"
    )
    line = [sys.executable, "-B", "-c", launcher, "translate", ".", "--out-dir=out"]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert f"died, with signal {int(signal.SIGXFSZ)}" in done.stderr
    assert sorted(files_in(tmp_path / "out")) == ["a.spv", "c.spv"]
