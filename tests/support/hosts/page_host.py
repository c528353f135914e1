"""The JavaScript module as a runtime of the tests, in headless Chromium on its own adapter."""

import base64
import contextlib
import itertools
import shutil
from pathlib import Path

import numpy as np

from referees import Missing, tools
from referees.launch import Buffer, Image, Local, Same, Sampler, Value
from spirula.launch.javascript.module import write_module
from spirula.launch.variants import Translator

# Chromium's own software adapter, and no traffic of its own.
FLAGS = [
    "--enable-unsafe-webgpu",
    "--use-webgpu-adapter=swiftshader",
    "--disable-background-networking",
    "--disable-component-update",
]
ORIGIN = "https://example.test"
LAUNCH = """
const decoded = text => Uint8Array.from(atob(text), letter => letter.charCodeAt(0)).buffer;
const encoded = ({buffer}) =>
  btoa(Array.from(new Uint8Array(buffer), code => String.fromCharCode(code)).join(""));
const {entry, range, resident, described} = data, given = [];
const arrays = described.map(each => each.type && new globalThis[each.type](decoded(each.bytes)));
for (const [at, {kind, ...each}] of described.entries()) {
  if (kind === "buffer") given.push(resident ? await m.toDevice(arrays[at]) : arrays[at]);
  else if (kind === "image") given.push({data: arrays[at], ...each.size});
  else if (kind === "local") given.push(new m.LocalMemory(each.size));
  else if (kind === "same") given.push(given[each.position]);
  else given.push(arrays[at] ?? each.value);
}
await m.kernels[entry](...given, range);
for (const [at, {kind}] of described.entries()) {
  if (kind === "buffer" && resident) await m.fromDevice(given[at], arrays[at]);
}
return arrays.map(each => each && encoded(each));
"""


def module(source, **options):
    options.setdefault("clang", tools.program(*tools.CLANGS[22]))
    is_path = isinstance(source, Path)
    name, data = (str(source), source.read_bytes()) if is_path else ("<input>", source.encode())
    return write_module(Translator(name, data, options))


@contextlib.contextmanager
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        raise Missing("chromium is not on the path")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield Page(playwright.chromium.launch(executable_path=program, args=FLAGS).new_page())


class Page:
    def __init__(self, page):
        self.page = page
        self.files = {"index.html": "<!doctype html>"}
        self._numbers = itertools.count()
        page.route("**/*", self._serve)  # No request leaves the browser.
        self.open("index.html")

    def _serve(self, route):
        name = route.request.url.rpartition("/")[2]
        if name not in self.files:
            return route.abort()
        kind = "text/javascript" if name.endswith(".js") else "text/html"
        return route.fulfill(body=self.files[name], content_type=kind)

    def open(self, name):
        self.page.goto(f"{ORIGIN}/{name}")

    def evaluate(self, source, script, data=None, **options):
        """Run the body of an async function, in which `m` is the module of a source."""
        name = f"{next(self._numbers)}.js"
        self.files[name] = module(source, **options).script
        function = f"async data => {{ const m = await import('{ORIGIN}/{name}'); {script} }}"
        return self.page.evaluate(function, data)

    def run(self, source, launch, resident=False, shared=0, **options):
        """The answer has the form of `referees.opencl.run`'s."""
        range = {
            "globalSize": launch.global_size,
            "localSize": launch.local_size,
            "globalOffset": launch.global_offset,
            "shared": shared,
        }
        described = [_describe(argument) for argument in launch.arguments]
        data = {"entry": launch.entry, "range": range, "resident": resident, "described": described}
        answers = self.evaluate(source, LAUNCH, data, **options)
        return [
            np.frombuffer(base64.b64decode(answer), each.data.dtype).reshape(each.data.shape)
            if isinstance(each, Buffer | Image)
            else None
            for each, answer in zip(launch.arguments, answers, strict=True)
        ]


def _describe(argument):
    match argument:
        case Buffer(data) | Value(data):
            return {"kind": type(argument).__name__.lower(), **_typed_array(data)}
        case Image(data, kind=kind):
            is_rows = kind == "array" and data.ndim == 3
            axes = ("width", "depth") if is_rows else ("width", "height", "depth")
            size = dict(zip(axes, data.shape[-2::-1], strict=False))
            return {"kind": "image", "size": size, **_typed_array(data)}
        case Same(position):
            return {"kind": "same", "position": position}
        case Local(size):
            return {"kind": "local", "size": size}
        case Sampler(normalized, addressing, filter):
            words = {"addressing": addressing.replace("_", "-"), "filter": filter}
            return {"kind": "sampler", "value": {"normalized": normalized, **words}}
    return {"kind": "null", "value": None}


def _typed_array(data):
    name = "uint8" if data.dtype.names else data.dtype.name.replace("float16", "uint16")
    prefix = "Big" if name.endswith("int64") else ""
    text = base64.b64encode(data.tobytes()).decode()
    return {"type": f"{prefix}{name.capitalize()}Array", "bytes": text}
