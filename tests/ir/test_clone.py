"""A clone equals its original in every field, shares nothing with it, and translates alike."""

import pytest

from ir import modules
from kernels import KERNELS
from spirula import translate
from spirula.input.source import Source
from spirula.ir.clone import clone
from spirula.options import make_options
from spirula.routes import llvm, opencl, tree, vulkan, wgsl
from spirula.routes.kernels import to_compute_shader
from spirula.routes.option_table import KERNEL, SHADER
from spirula.routes.pipeline import Pipeline
from spirula.spirv.write.writer import write_binary


def fields(thing):
    """Whether its class is compiled or not."""
    for listing in ("__mypyc_attrs__", "__slots__"):
        if hasattr(thing, listing):
            return [name for name in getattr(thing, listing) if name != "__dict__"]
    return list(vars(thing))


def assert_twins(original, twin):
    twins = {}
    pending = [(original, twin, "module")]
    while pending:
        old, new, field = pending.pop()
        assert type(old) is type(new), field
        if old is None or isinstance(old, (int, str, Source)):
            assert old == new, field
            continue
        assert old is not new or isinstance(old, tuple), f"{field} is shared"
        if isinstance(old, set):
            assert old == new, field
        elif isinstance(old, dict):
            pending.append((list(old.items()), list(new.items()), field))
        elif isinstance(old, (list, tuple)):
            assert len(old) == len(new), field
            pending += [(*pair, field) for pair in zip(old, new, strict=True)]
        elif id(old) not in twins:
            twins[id(old)] = new
            pending += [(getattr(old, name), getattr(new, name), name) for name in fields(old)]
        elif type(old).__name__ != "Annotation":  # These never change, so may be shared or not.
            assert twins[id(old)] is new, field


def with_debug_information():
    return modules.read(KERNELS["linked_list"].compile(22, "-O2 -g"), make_options())


def with_diagnostics():
    module = modules.graph()
    module.warn_once(module.functions[0], "something")
    return module


@pytest.mark.parametrize(
    "make", [modules.graph, modules.tree, with_debug_information, with_diagnostics]
)
def test_every_field_is_copied(make):
    module = make()
    assert_twins(module, clone(module))


def test_no_field_is_forgotten_while_it_has_its_default():
    module = modules.graph()
    m = modules.Named(module)
    for thing in (module, module.types, module.entry_points[0], m.main, m.odd, m.odd.type, m.head):
        for name in fields(thing):
            value = getattr(thing, name)
            if isinstance(value, (int, str)):
                other = not value if isinstance(value, bool) else value + type(value)(1)
                setattr(thing, name, other)
    assert_twins(module, clone(module))


def test_a_long_chain_takes_no_stack():
    steps = "\n".join(f"%v{n + 1} = add i32 %v{n}, 1" for n in range(3000))
    module = modules.llvm(f"%v0 = load i32, ptr addrspace(1) %data\n{steps}")
    assert_twins(module, clone(module))


INPUTS = {
    "llvm": lambda: KERNELS["tagged_unions"].compile(22, "-O2 -g"),
    "kernel": lambda: translate(INPUTS["llvm"]()).data,
    "shader": lambda: modules.SHADER,
}


def to_wgsl(pipeline, options):
    is_kernel = pipeline.module.is_kernel
    pipeline.module.target = wgsl.make_target(options, KERNEL if is_kernel else SHADER)
    return wgsl.translate(
        pipeline, options, to_compute_shader(pipeline, options) if is_kernel else None
    )


def to_vulkan(pipeline, options):
    pipeline.module.target = vulkan.make_target(options)
    return vulkan.translate(pipeline, options, to_compute_shader(pipeline, options))


def to_tree(pipeline, options):
    return tree.translate(pipeline, options, False)


ROUTES = {
    ("llvm", "opencl"): opencl.translate,
    ("llvm", "vulkan"): to_vulkan,
    ("llvm", "wgsl"): to_wgsl,
    ("kernel", "llvm"): llvm.translate,
    ("kernel", "tree"): to_tree,
    ("kernel", "vulkan"): to_vulkan,
    ("kernel", "wgsl"): to_wgsl,
    ("shader", "wgsl"): to_wgsl,
    ("shader", "tree"): to_tree,
    ("shader", "vulkan"): lambda pipeline, options: write_binary(
        pipeline.module, pipeline.module.target
    ),
}


@pytest.mark.parametrize(("kind", "target"), ROUTES)
def test_a_clone_translates_alike_in_either_order(kind, target):
    def read():
        return modules.read(source, make_options() if target == "opencl" else None)

    def translated(module):
        return ROUTES[kind, target](Pipeline(module), make_options())

    source = INPUTS[kind]()
    expected = translated(read())
    for order in (1, -1):
        original = read()
        for module in [original, clone(original)][::order]:
            assert translated(module) == expected
