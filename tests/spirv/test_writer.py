"""What the SPIR-V writer adds to a module that was built by hand, and what it refuses."""

import re

import pytest

from referees import tools
from spirula.errors import Unsupported
from spirula.grammar import op
from spirula.grammar.enums import (
    AddressingModel,
    BuiltIn,
    Decoration,
    ExecutionModel,
    GroupOperation,
    MemoryModel,
    Scope,
    StorageClass,
)
from spirula.input.source import Source
from spirula.ir.builder import Builder
from spirula.ir.module import EntryPoint, Function, Module
from spirula.ir.target import Target
from spirula.ir.values import FAST_MATH, NO_SIGNED_WRAP, Inst
from spirula.spirv.write.writer import write_binary


class Kernel:
    """A module with one empty kernel."""

    def __init__(self):
        self.module = Module(Source("in.ll", b"", False))
        self.module.addressing = AddressingModel.Physical64
        self.module.memory_model = MemoryModel.OpenCL
        self.types = self.module.types
        self.build = Builder(self.module)
        self.main = self.function("main")
        self.module.entry_points.append(EntryPoint(ExecutionModel.Kernel, self.main, "main"))

    def function(self, name):
        """Add a function, and build in it from now on."""
        function = Function(self.types.function(self.types.void, []), name)
        function.blocks.append(self.build.new_block(""))
        function.blocks[0].terminator.op = op.Return
        self.build.out = function.blocks[0].body
        self.module.functions.append(function)
        return function

    def any(self, type):
        return self.module.constants.undefined(type)

    def pointer_to(self, type, space=StorageClass.CrossWorkgroup):
        return self.any(self.types.pointer(space, type))

    def variable(self, name, space, type, *initializer):
        variable = Inst(op.Variable, self.types.pointer(space, type), list(initializer), (space,))
        variable.name = name
        self.module.globals.append(variable)
        return variable

    def binary(self, max_version=0x10600, extensions=()):
        return write_binary(self.module, Target("spirv", max_version, set(extensions)))

    def text(self, **options):
        binary = self.binary(**options)
        tools.spirv_val(binary)
        return tools.spirv_dis(binary)


def copy(kernel, value):
    kernel.build.unary(op.CopyObject, value)


def atomic(kernel, opcode, type):
    scope, relaxed = kernel.build.u32(Scope.Device), kernel.build.u32(0)
    kernel.build.emit(opcode, type, [kernel.pointer_to(type), scope, relaxed, kernel.any(type)])


def subgroup_sum(kernel, operation, *cluster):
    args = [kernel.build.u32(number) for number in (Scope.Subgroup, 1, *cluster)]
    kernel.build.emit(op.GroupNonUniformIAdd, kernel.types.u32, args, (operation,))


def select_pair(kernel):
    pair = kernel.any(kernel.types.vector(kernel.types.u32, 2))
    kernel.build.emit(op.Select, pair.type, [kernel.any(kernel.types.boolean), pair, pair])


def copy_memory(kernel, *masks):
    pointer = kernel.pointer_to(kernel.types.u32)
    kernel.build.emit(op.CopyMemory, kernel.types.void, [pointer, pointer], masks)


def image(kernel, dim, access):
    type = kernel.types.get(op.TypeImage, [kernel.types.void], (dim, 0, 0, 0, 0, 0, access))
    copy(kernel, kernel.any(type))


# How to build it, the capabilities beside Addresses and Kernel, and the minor version.
NEEDS = [
    (lambda k: None, "", 0),
    (lambda k: k.module.entry_points.clear(), "Linkage", 0),
    (lambda k: copy(k, k.any(k.types.vector(k.types.u8, 8))), "Vector16 Int8", 0),
    (lambda k: copy(k, k.pointer_to(k.types.floating(16))), "Float16Buffer", 0),
    (lambda k: k.build.load(k.pointer_to(k.types.floating(16))), "Float16", 0),
    (lambda k: copy(k, k.pointer_to(k.types.floating(64), 8)), "Float64 GenericPointer", 0),
    (lambda k: atomic(k, op.AtomicIAdd, k.types.u64), "Int64 Int64Atomics", 0),
    (lambda k: image(k, 0, 2), "ImageBasic ImageReadWrite Sampled1D", 0),
    (lambda k: subgroup_sum(k, GroupOperation.Reduce), "GroupNonUniformArithmetic", 3),
    (lambda k: subgroup_sum(k, GroupOperation.ClusteredReduce, 4), "GroupNonUniformClustered", 3),
    (select_pair, "", 4),
    (lambda k: copy_memory(k, 2, 4), "", 0),
    (lambda k: copy_memory(k, 2, 4, 2, 8), "", 4),
]


@pytest.mark.parametrize(("build", "capabilities", "minor"), NEEDS)
def test_just_what_is_needed_is_declared(build, capabilities, minor):
    kernel = Kernel()
    build(kernel)
    text = kernel.text()
    found = set(re.findall(r"OpCapability (\w+)", text))
    assert found == {"Addresses", "Kernel", *capabilities.split()}
    assert f"; Version: 1.{minor}" in text


def test_a_version_above_the_limit_is_refused_at_its_cause():
    kernel = Kernel()
    select_pair(kernel)
    with pytest.raises(Unsupported, match=r"--spirv-version 1\.4") as refusal:
        kernel.binary(max_version=0x10300)
    assert "Select" in refusal.value.diagnostics[0].instruction


def test_an_extension_must_be_allowed():
    kernel = Kernel()
    atomic(kernel, op.AtomicFAddEXT, kernel.types.floating(64))
    with pytest.raises(Unsupported, match="--extension SPV_EXT_shader_atomic_float_add"):
        kernel.binary()
    text = kernel.text(extensions=["SPV_EXT_shader_atomic_float_add", "SPV_KHR_linkonce_odr"])
    assert re.findall(r"Capability (Atomic\w+)", text) == ["AtomicFloat64AddEXT"]
    assert text.count("OpExtension") == 1


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda types: types.integer(33), "33 bits"),
        (lambda types: types.vector(types.u32, 5), "5 components"),
        (lambda types: types.array(types.u32, 0), "length 0"),
        (lambda types: types.struct([types.u32] * 65534), "SPV_INTEL_long_composites"),
        (lambda types: types.untyped_pointer(5), "SPV_KHR_untyped_pointers"),
    ],
)
def test_impossible_types_are_refused(make, message):
    kernel = Kernel()
    copy(kernel, kernel.any(make(kernel.types)))
    with pytest.raises(Unsupported, match=message):
        kernel.binary()


def test_flags_never_raise_the_version():
    kernel = Kernel()
    real, whole = kernel.any(kernel.types.f32), kernel.any(kernel.types.u32)
    kernel.build.binary(op.FMul, real, real).flags = FAST_MATH
    kernel.build.unary(op.FNegate, real).flags = FAST_MATH
    kernel.build.binary(op.IMul, whole, whole).flags = NO_SIGNED_WRAP
    fast = "FPFastMathMode NotNaN|NotInf|NSZ|AllowRecip|Fast"
    assert re.findall(r"OpDecorate %\w+ (.*)", kernel.text()) == [fast]
    text = kernel.text(extensions=["SPV_KHR_no_integer_wrap_decoration"])
    assert re.findall(r"OpDecorate %\w+ (.*)", text) == [fast, "NoSignedWrap"]
    assert "; Version: 1.0" in text


@pytest.mark.parametrize(("version", "listed"), [(0, "%id"), (0x10400, "%id %table %target")])
def test_interfaces_follow_calls_and_initializers(version, listed):
    kernel = Kernel()
    kernel.module.version = version
    types = kernel.types
    id = kernel.variable("id", StorageClass.Input, types.u32)
    id.decorate(Decoration.BuiltIn, (BuiltIn.WorkDim,))
    target = kernel.variable("target", StorageClass.CrossWorkgroup, types.u32)
    table = kernel.variable("table", StorageClass.CrossWorkgroup, target.type, target)
    kernel.variable("unused", StorageClass.CrossWorkgroup, types.u32)
    caller = kernel.main
    for _ in range(2000):
        callee = kernel.function("")
        caller.blocks[0].body.append(Inst(op.FunctionCall, types.void, [callee]))
        caller = callee
    kernel.build.load(id)
    kernel.build.load(table)
    text = tools.spirv_dis(kernel.binary())
    assert f'"main" {listed}\n' in text
    assert "%unused = OpVariable" in text


def test_the_order_of_building_does_not_show():
    binaries = []
    for widths in ([8, 16, 64], [64, 16, 8]):
        kernel = Kernel()
        ones = {w: kernel.module.constants.number(kernel.types.integer(w), 1) for w in widths}
        for width in sorted(ones):
            copy(kernel, ones[width])
        binaries += [kernel.binary(), kernel.binary()]
    assert len(set(binaries)) == 1


def test_a_long_chain_of_constants_needs_no_recursion():
    kernel = Kernel()
    value = one = kernel.build.u32(1)
    for _ in range(5000):
        value = kernel.module.constants.expression(op.IAdd, one.type, [value, one], ())
    copy(kernel, value)
    assert tools.spirv_dis(kernel.binary()).count("OpSpecConstantOp") == 5000


def test_a_value_that_stands_nowhere_is_our_own_fault():
    kernel = Kernel()
    lost = kernel.build.make(op.Not, kernel.types.u32, [kernel.build.u32(1)])
    lost.name = "lost"
    copy(kernel, lost)
    with pytest.raises(AssertionError, match="never written: %lost"):
        kernel.binary()
