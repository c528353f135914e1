"""Modules for the tests of the IR, and ways to find things in them."""

from snippets import kernel, shader
from spirula.input import formats
from spirula.passes.structurize.structurizer import structurize
from spirula.routes.reading import read_module

NAMED = "entry head body then join again done count next odd total table chosen twice value"
# A loop around a selection, with a phi for each, a call and a variable.
SHADER = (
    shader(
        """\
%total = OpVariable %private Function
OpBranch %head
%head = OpLabel
%count = OpPhi %uint %zero %entry %next %again
OpLoopMerge %done %again Unroll
OpBranch %body
%body = OpLabel
%odd = OpIEqual %bool %count %one
OpSelectionMerge %join None
OpSwitch %count %join 1 %then
%then = OpLabel
%called = OpFunctionCall %uint %twice %count
OpBranch %join
%join = OpLabel
%chosen = OpPhi %uint %called %then %one %body
OpStore %total %chosen Volatile|Aligned 4
OpBranch %again
%again = OpLabel
%next = OpIAdd %uint %count %one
OpBranchConditional %odd %done %head
%done = OpLabel""",
        """\
%zero = OpConstant %uint 0
%one = OpConstant %uint 1
%private = OpTypePointer Function %uint
%words = OpTypeRuntimeArray %uint
%block = OpTypeStruct %words
%buffer = OpTypePointer Uniform %block
%table = OpVariable %buffer Uniform
%unary = OpTypeFunction %uint %uint
%twice = OpFunction %uint DontInline %unary
%value = OpFunctionParameter %uint
%start = OpLabel
%sum = OpIAdd %uint %value %value
OpReturnValue %sum
OpFunctionEnd""",
    )
).replace(
    "%void =",
    "".join(f'OpName %{name} "{name}"\n' for name in [*NAMED.split(), "main"])
    + """\
OpMemberName %block 0 "words"
OpDecorate %words ArrayStride 4
OpDecorate %block BufferBlock
OpMemberDecorate %block 0 Offset 0
OpDecorate %table DescriptorSet 0
OpDecorate %table Binding 2
%void =""",
)


def read(source, options=None):
    data = source.encode() if isinstance(source, str) else source
    return read_module(*formats.identify("input", data), options)


def graph():
    return read(SHADER)


def tree():
    module = graph()
    structurize(module)
    return module


def llvm(body, before=""):
    return read(kernel(body, before))


class Named:
    """A module's values and blocks, as attributes. The first of a name is taken."""

    def __init__(self, module):
        self.module = module
        self.entry_point = module.entry_points[0]
        things = [*module.globals]
        for function in module.functions:
            things += [function, *function.parameters, *function.blocks, *function.instructions()]
        vars(self).update({thing.name: thing for thing in reversed(things) if thing.name})

    def first(self, opcode):
        return next(inst for inst in self.main.instructions() if inst.op == opcode)
