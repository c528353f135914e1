"""Run every check, installing what they need into a cache first. Needs only Python.

    python scripts/test.py [--quick | --long] [pytest's arguments]

The tests run against the compiled build, as `pip install .` makes it, and most of them against the
interpreted source too. What cannot be installed is skipped and listed; in CI that is a failure.

--quick runs only ruff and the fast tests that need no referee, against the interpreted source.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path
from xml.etree import ElementTree

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "support"))

from referees import CHECKOUT, LEFT_OUT, install

SUPPORT = CHECKOUT / "tests" / "support"
VENV = install.cache() / "venv"
PYTHON = VENV / "bin" / "python"
PIP = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
PACKAGE = ["pyproject.toml", "setup.py", "*.h", "MANIFEST.in", "src/spirula/**/*"]
# The build reads these too, but a change to them is no reason to compile again.
METADATA = ["README.md", "LICENSE"]
# These put many inputs through code that other tests cover in both builds. `scaling` is not one
# of them: it counts calls, and only the interpreted source shows those.
BULK = ["passes/structurize", "robustness", "routes/llvm", "test_corpora.py", "test_manual.py"]
NO_TESTS_SELECTED = 5


class Session:
    """Runs the steps, and remembers what failed and what was skipped."""

    def __init__(self):
        self.failed = []
        self.skipped = []

    def run(self, title, command, **variables):
        """Return a command's exit status."""
        print(f"\n== {title}", flush=True)
        start = time.monotonic()
        status = subprocess.call(command, cwd=CHECKOUT, env=environment(**variables))
        print(f"== {title}: {time.monotonic() - start:.0f} s", flush=True)
        return status

    def check(self, title, command, **variables):
        """Return whether a command that must succeed did."""
        if self.run(title, command, **variables) != 0:
            self.failed.append(title)
        return title not in self.failed

    def finish(self):
        print()
        for reason in dict.fromkeys(self.skipped):
            print(f"SKIPPED {reason}")
        if os.environ.get("CI") and any(LEFT_OUT not in reason for reason in self.skipped):
            self.failed.append("CI skips nothing")
        for title in self.failed:
            print(f"FAILED {title}")
        if not self.failed:
            print("The rest passed." if self.skipped else "All passed; nothing was skipped.")
        sys.exit(1 if self.failed else 0)


def environment(**variables):
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return {**inherited, "PATH": f"{VENV / 'bin'}{os.pathsep}{os.environ['PATH']}", **variables}


def install_tools(session, group):
    if not (VENV / "bin" / "pip").exists():
        venv.create(VENV, clear=True, with_pip=True)
    # Older versions know no dependency groups, and write launchers that start slowly.
    if not (
        session.check("install pip", [*PIP, "pip>=26"])
        and session.check("install the test tools", [*PIP, "--group", group])
    ):
        session.finish()


def install_referees(session, arguments):
    if not shutil.which("micromamba"):
        session.run("install a conda-forge client", [*PIP, "py-rattler>=0.28,<0.29"])
    command = [PYTHON, "-m", "referees.install", *{"--long"}.intersection(arguments)]
    if session.run("install the referees", command, PYTHONPATH=str(SUPPORT)) != 0:
        session.skipped.append("some referees, which could not be installed (see above)")


def lint(session):
    session.check("ruff check", [PYTHON, "-m", "ruff", "check", "."])
    session.check("ruff format", [PYTHON, "-m", "ruff", "format", "--check", "."])


def install_package(session):
    """Install from a copy, which no earlier build has left files in, unless nothing has changed."""
    files = {
        path.relative_to(CHECKOUT): path.read_bytes()
        for pattern in PACKAGE
        for path in sorted(CHECKOUT.glob(pattern))
        if path.is_file() and path.suffix != ".pyc"
    }
    digest, stamp = hashlib.sha256(repr(files).encode()).hexdigest(), VENV / "spirula.digest"
    if stamp.exists() and stamp.read_text() == digest and has_build("compiled"):
        return True
    stamp.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        for path, data in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
        for name in METADATA:
            shutil.copy(CHECKOUT / name, folder)
        if not session.check("build and install spirula", [*PIP, "--force-reinstall", folder]):
            return False
    stamp.write_text(digest)
    return True


def has_build(build, **variables):
    command, variables = [PYTHON, "-m", "spirula", "--version"], environment(**variables)
    done = subprocess.run(command, cwd=CHECKOUT, env=variables, capture_output=True, check=False)
    return build.encode() in done.stdout


def test(session, build, arguments, **variables):
    """Run pytest against one build. Return whether any test was selected."""
    title = f"test the {build} build"
    if not has_build(build, **variables):
        session.failed.append(f"{title}: `spirula --version` does not say {build}")
        return True
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.xml")
        command = [PYTHON, "-m", "pytest", "-q", "-n", "auto", "--dist", "worksteal"]
        status = session.run(title, [*command, f"--junitxml={report}", *arguments], **variables)
        skips = ElementTree.parse(report).iter("skipped") if report.exists() else []
    reasons = [skip.get("message") for skip in skips if skip.get("type") != "pytest.xfail"]
    session.skipped += [f"{reasons.count(reason)} {build} tests: {reason}" for reason in reasons]
    if status not in (0, NO_TESTS_SELECTED):
        session.failed.append(title)
    return status != NO_TESTS_SELECTED


def can_compile():
    return os.environ.get("SPIRULA_INTERPRETED") != "1" and shutil.which(
        os.environ.get("CC", "gcc").split()[0]
    )


def test_interpreted(session, arguments):
    return test(session, "interpreted", arguments, PYTHONPATH=str(CHECKOUT / "src"))


def test_both_builds(session, arguments):
    install_referees(session, arguments)
    session.check("mypy", [PYTHON, "-m", "mypy", "--strict", "src"])
    if not install_package(session):
        session.finish()
    if has_build("compiled") or can_compile():
        selected = test(session, "compiled", arguments)
        # Drivers need not run the same bytes twice: a test shows that the two builds agree.
        ignored = [f"--ignore=tests/{name}" for name in BULK]
        arguments = ["-m", "not executes", *ignored, *arguments]
    else:
        selected = False
        session.skipped.append("the compiled build: no C compiler, or SPIRULA_INTERPRETED is set")
    return test_interpreted(session, arguments) or selected


def main(arguments):
    if {"-h", "--help"} & set(arguments):
        print(__doc__)
        return
    session = Session()
    is_quick = "--quick" in arguments
    install_tools(session, "quick" if is_quick else "dev")
    lint(session)
    if not (test_interpreted if is_quick else test_both_builds)(session, arguments):
        session.failed.append("no test was selected")
    session.finish()


if __name__ == "__main__":
    main(sys.argv[1:])
