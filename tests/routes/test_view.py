"""The pictures: in a browser, as SVG and as DOT."""

import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import spirula
from referees import CHECKOUT, Missing, tools
from snippets import kernel, shader

pytestmark = pytest.mark.slow  # These start processes.

CASES = CHECKOUT / "tests" / "data" / "cases"
SVG = "{http://www.w3.org/2000/svg}"
HOSTILE = '</svg></template><img src=x onerror="document.title=1">&lt;\\N{0}'


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        raise Missing("chromium is not on the path")
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture
def show(browser):
    """Open a page, which may then neither fetch anything nor raise."""
    page, trouble = browser.new_page(), []
    page.route("**/*", lambda route: (trouble.append(route.request.url), route.abort()))
    page.on("pageerror", lambda error: trouble.append(str(error)))

    def opened(html):
        page.set_content(html)
        return page

    yield opened
    assert not trouble


@pytest.mark.executes
def test_a_click_shows_a_blocks_instructions(show):
    page = show(spirula.view(CASES / "hash_loop_lcssa.ll", function="checksum"))
    assert page.locator(".block").count() == 3
    assert page.locator(".cluster", has_text="loop").count() == 1
    assert page.locator(".edge.back").count() == 1
    page.locator(".block", has_text="%step").click()
    assert "%mixed = xor i32 %scaled, %wide" in page.inner_text("aside")
    assert "%result" not in page.inner_text("aside")


@pytest.mark.executes
def test_a_translation_stands_beside_its_input(show):
    page = show(spirula.view(CASES / "nested_loops_one_exit.ll", to="opencl"))
    assert page.locator("section svg").count() == 2
    assert page.locator(".edge.merge").count() == page.locator(".edge.continue").count() == 2
    hinted = kernel("br label %a\na: br label %a, !llvm.loop !0\nb:")
    hinted += '!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}'
    page = show(spirula.view(hinted, to="opencl"))
    page.locator(".block.changed").click()
    assert "hinted loop %a has no exit" in page.inner_text("aside")
    page = show(spirula.view(CASES / "phi_rotation.spvasm", to="wgsl"))
    assert "@compute" in page.inner_text("main")


def hostile_shader():
    quoted = HOSTILE.replace("\\", "\\\\").replace('"', '\\"')
    names = f'OpName %main "{quoted}"\nOpName %spin "{quoted}"\n%void ='
    body = "OpBranch %spin\n%spin = OpLabel\nOpBranchConditional %yes %spin %end\n%end = OpLabel"
    return shader(body).replace("%void =", names, 1)


@pytest.mark.executes
@pytest.mark.parametrize("form", [str, tools.spirv_as])
def test_faults_are_marked_and_names_stay_text(show, form):
    page = show(spirula.view(form(hostile_shader())))
    assert page.inner_text("main h2") == HOSTILE
    assert "</svg></template><img" in page.locator(".block.fault").text_content()
    page.locator("main li").first.click()
    assert "[back-edge]" in page.inner_text("aside")
    assert "<img src=x" in page.inner_text("aside")
    assert page.locator("img").count() == 0
    assert page.title() == "<input>"


@pytest.mark.executes
def test_a_result_shows_itself_in_a_notebook(show):
    page = show(spirula.translate(CASES / "hash_loop_lcssa.ll")._repr_html_())
    page.frame_locator("iframe").locator(".block", has_text="%step").click()
    assert "BitwiseXor" in page.frame_locator("iframe").locator("aside").inner_text()


def test_svg_holds_names_as_text():
    root = ElementTree.fromstring(spirula.view(hostile_shader(), format="svg"))
    assert HOSTILE in [text.text for text in root.iter(f"{SVG}text")]


def test_regions_nest_as_the_constructs_do():
    import pygraphviz

    def regions(graph):
        labels = {child.graph_attr["label"]: child for child in graph.subgraphs()}
        return {label: regions(child) for label, child in labels.items()}

    dot = spirula.view(CASES / "loop_exit_from_switch.spvasm", format="dot")
    (function,) = regions(pygraphviz.AGraph(string=dot)).values()
    assert {"continue", "switch"} <= function["loop"].keys()


def test_the_command(tmp_path):
    def view(*words):
        line = [sys.executable, "-m", "spirula", "view", CASES / "hash_loop_lcssa.ll", *words]
        return subprocess.run(line, capture_output=True, text=True, cwd=tmp_path)

    for name, start in [("k.html", "<!doctype html>"), ("k.svg", "<svg"), ("k.dot", "digraph")]:
        assert view("-o", name).returncode == 0
        assert (tmp_path / name).read_text().startswith(start)
    assert view("-o", "k.png").returncode == 2
    assert "it has: checksum, main_kernel" in view("--function", "absent").stderr


def test_without_graphviz_only_dot_is_written(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    assert "digraph" in spirula.view(CASES / "phi_rotation.spvasm", format="dot")
    with pytest.raises(spirula.Unsupported, match="pip install pygraphviz"):
        spirula.view(CASES / "phi_rotation.spvasm")
