"""Every example of the manual runs as it is written, and every link leads somewhere.

The language of a block says what it is:

- `sh` and `python` run, a page's in order, in a copy of `examples` (the README's beside it);
- `output` is what the block before it prints;
- `bash` holds commands that install, test or measure, which cannot run inside a test. Their scripts
  must exist and know their flags;
- any other is a synopsis or an excerpt.
"""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

import spirula
from hosts import program_host
from referees import CHECKOUT, tools

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LAUNCHERS = {"spirula": "spirula.cli.main", "spirula-llvm-spirv": "spirula.cli.llvm_spirv.main"}
PROGRAMS = {
    "clang": ("llvm22", "clang-22"),
    "clang-19": ("pocl", "clang-19"),
    "glslang": ("vulkan", "glslang"),
    "llvm-dis": ("llvm22", "llvm-dis"),
    "spirv-val": ("vulkan", "spirv-val"),
}

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bin")
    for name, module in LAUNCHERS.items():
        (folder / name).write_text(f"#!{sys.executable}\nfrom {module} import run\nrun()\n")
        (folder / name).chmod(0o755)
    for name, program in PROGRAMS.items():
        (folder / name).symlink_to(tools.program(*program))
    return os.environ | {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


def run_block(language, code, folder, environment):
    if language == "sh":
        code = re.sub(r"(?m)^(.*?) +# exits with (\d+)$", r"s=0; \1 || s=$?; test $s = \2", code)
    if "spirula.Program(" in code:
        environment = environment | program_host.script_environment()
    script = folder / f"example.{language}"
    script.write_text(code)
    command = ["sh", "-e", script] if language == "sh" else [sys.executable, script]
    done = subprocess.run(
        command,
        cwd=folder,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        timeout=300,
    )
    printed = done.stdout.decode(errors="replace")
    assert done.returncode == 0, f"{code}\n{printed}"
    return printed


@every_page
def test_the_examples_run(page, environment, tmp_path):
    examples = shutil.copytree(CHECKOUT / "examples", tmp_path / "examples")
    folder = tmp_path if page.name == "README.md" else examples
    printed = None
    for language, code in BLOCK.findall(page.read_text()):
        assert language, f"this block does not say what it is:\n{code}"
        if language in ("sh", "python"):
            printed = run_block(language, code, folder, environment)
        elif language == "output":
            assert printed == code


@every_page
def test_no_example_hides_in_an_indented_block(page):
    assert not re.findall(r"\n\n    \S.*", BLOCK.sub("", page.read_text()))


@every_page
def test_the_scripts_know_their_flags(page):
    blocks = [code for language, code in BLOCK.findall(page.read_text()) if language == "bash"]
    for script, rest in re.findall(r"((?:scripts|bench)/\w+\.py)([^#\n]*)", "".join(blocks)):
        source = (CHECKOUT / script).read_text()
        assert [flag for flag in re.findall(r"--[\w-]+", rest) if flag not in source] == []


@every_page
def test_the_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)#?([\w-]*)\)", BLOCK.sub("", page.read_text())):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


@every_page
def test_the_python_files_that_are_named_exist(page):
    roots = [CHECKOUT / root for root in ("", "src/spirula", "tests/support")]
    paths = re.findall(r"\b\w+/[\w/]+\.py\b", page.read_text())
    assert [path for path in paths if not any((root / path).exists() for root in roots)] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_reflection_is_that_of_its_shader():
    blocks = BLOCK.findall((CHECKOUT / "docs" / "reflection.md").read_text())
    (_, shader), (_, reflection) = blocks[:2]
    result = spirula.translate(tools.glslang(shader, "frag"), to="wgsl")
    assert result.reflection == json.loads(reflection)
