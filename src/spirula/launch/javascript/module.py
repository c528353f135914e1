"""One ES module for a program's kernels, and its TypeScript declarations.

A page cannot translate again, so the module has each variant that a call may need. Whatever comes
from the input is written as a JSON string, or is a plain identifier.
"""

from __future__ import annotations

import json
import re
from importlib import resources
from typing import TYPE_CHECKING, Any, NamedTuple

from spirula.errors import Diagnostic, Unsupported
from spirula.launch.rules import NATIVE_FEATURES, RULES, WARP_SIZE
from spirula.launch.variants import Native, store_name

if TYPE_CHECKING:
    from spirula.launch.variants import Translator, Variant

# In the order in which they need each other.
_SCRIPTS = [
    "rules", "device", "arrays", "variables", "values", "ranges", "buffers", "images", "pipelines",
    "kernel",
]  # fmt: skip
_HEADER = "// Written by spirula. Each kernel is an async function, which runs it on WebGPU.\n"
_IDENTIFIER = re.compile(r"[A-Za-z_]\w*", re.ASCII)
# What no parameter can be called in a module. In LLVM IR and SPIR-V, C's keywords are names too.
_RESERVED = """
    arguments await break case catch class const continue debugger default delete do else enum eval
    export extends false finally for function if implements import in instanceof interface let new
    null package private protected public return static super switch this throw true try typeof var
    void while with yield
""".split()  # noqa: SIM905
_TYPED_ARRAYS = {
    ("int", 1): "Int8Array | Uint8Array | Uint8ClampedArray",
    ("int", 2): "Int16Array | Uint16Array",
    ("int", 4): "Int32Array | Uint32Array",
    ("int", 8): "BigInt64Array | BigUint64Array",
    ("float", 4): "Float32Array",
    ("float", 8): "Float64Array",
}
_HANDLES = {"image": "KernelImage", "sampler": "Sampler", "local": "LocalMemory"}


class Module(NamedTuple):
    script: str
    declarations: str
    warnings: list[Diagnostic]


def write_module(translator: Translator) -> Module:
    if not translator.kernels:
        help = "for a template, name an instance, as in --instance 'reduce<float, 256>'"
        raise Unsupported(Diagnostic("error", "the input has no kernel", help, translator.name))
    kernels = {name: _variants(translator, name) for name in translator.kernels}
    common = _read("common.d.ts")
    # With an export named `then`, `await import(...)` would call it.
    taken = {"kernels", "then", *re.findall(r"export (?:declare )?\w+ (\w+)", common)}
    exported = [name for name in kernels if _IDENTIFIER.fullmatch(name) and name not in taken]
    kinds = {
        each["source"]["kind"] for variants in kernels.values() for each in variants[0].bindings
    }
    names = ["printf"] * ("printf" in kinds) + _SCRIPTS
    script = [_HEADER, _data(kernels), *[_read(f"{name}.js") for name in names]]
    script.append(_exports(exported, "const {} = kernels[{}];"))
    signatures = [f"  {_json(name)}: {_signature(each[0])};\n" for name, each in kernels.items()]
    table = "/** Every kernel, by its name in the source. */\nexport declare const kernels: {\n"
    table += "".join(signatures) + "};\n"
    exports = _exports(exported, "declare const {}: (typeof kernels)[{}];")
    declarations = [_HEADER, common, table, exports]
    warnings = {str(each): each for variants in kernels.values() for each in variants[0].warnings}
    return Module("\n".join(script), "\n".join(declarations), list(warnings.values()))


def _variants(translator: Translator, name: str) -> list[Variant]:
    """First one with native features, if any help; last one with all its buffers joined."""
    native = Native(tuple(NATIVE_FEATURES.values()), WARP_SIZE)
    variants = [translator.variant(name, native)]
    try:
        if set(variants[0].reflection["features"]) & set(NATIVE_FEATURES):
            variants.append(translator.variant(name, Native()))
            native = Native()
    except Unsupported:
        pass  # A call on a device without them says which it lacks.
    buffers = variants[0].positions("buffer")
    named = [sorted({*translator.positions(name, keys)} & {*buffers}) for keys in translator.joins]
    asked = [join for join in named if 1 < len(join) < len(buffers)]
    if asked:
        variants.append(translator.variant(name, native, asked))
    try:
        if len(buffers) > 1:
            variants.append(translator.variant(name, native, [buffers]))
    except Unsupported:
        pass  # Only a call with arrays that overlap needs it, and that call says so.
    return variants


def _data(kernels: dict[str, list[Variant]]) -> str:
    stores: dict[str, tuple[int, Any]] = {}
    lines = [f"const RULES = {_json(RULES)};", "const KERNELS = ["]
    for name, variants in kernels.items():
        lines.append(f"  {{name: {_json(name)}, variants: [")
        for variant in variants:
            for binding in variant.stores:  # An initializer may be long, so it stands once.
                source = binding["source"]
                position, _ = stores.setdefault(store_name(source), (len(stores), source))
                binding["source"] = {"kind": "store", "position": position}
            lines.append(f"    {{wgsl: {_json(variant.wgsl)},")
            lines.append(f"     reflection: {_json(variant.reflection)}}},")
        lines.append("  ]},")
    lines += ["];", f"const STORES = {_json([source for _, source in stores.values()])};", ""]
    return "\n".join(lines)


def _exports(names: list[str], definition: str) -> str:
    """An export may have a name that no variable can, such as `delete`."""
    return "".join(
        f"{definition.format(f'kernel{at}', _json(name))}\nexport {{kernel{at} as {name}}};\n"
        for at, name in enumerate(names)
    )


def _signature(variant: Variant) -> str:
    parameters = []
    for at, argument in enumerate(variant.arguments):
        name = argument["source"]["name"]
        label = name if _IDENTIFIER.fullmatch(name) else str(at)
        label = f"${label}" if label != name or label in _RESERVED else label
        parameters.append(f"{label}: {_HANDLES.get(argument['kind']) or _data_type(argument)}")
    return f"({', '.join([*parameters, '$range: LaunchRange'])}) => Promise<void>"


def _data_type(argument: dict[str, Any]) -> str:
    type = argument.get("type") or argument.get("elementType") or {"kind": "opaque"}
    scalar = type["element"] if type["kind"] == "vector" else type
    arrays = _TYPED_ARRAYS.get((scalar["kind"], scalar.get("size", 0)), "ArrayBufferView")
    if argument["kind"] == "buffer":
        return f"Pointer<{arrays}>"
    numbers = {"float": "number", "int": "number | bigint | boolean"}
    return numbers.get(type["kind"], f"Parts | {arrays} | Bytes")


def _json(data: object) -> str:
    """It may also stand in a page's script element."""
    return re.sub("<(?=[/!])", r"\\u003c", json.dumps(data, separators=(",", ":")))


def _read(name: str) -> str:
    return resources.files("spirula.launch.javascript").joinpath(name).read_text("utf-8")
