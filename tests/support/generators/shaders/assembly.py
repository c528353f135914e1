"""Print a generated function as a whole module of SPIR-V assembly, for Vulkan 1.1 or OpenCL."""

from generators.shaders.model import CELLS, INVOCATIONS

TYPES = {"v": "%uint", "c": "%bool"}
SHADER_HEAD = f"""\
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %global_id
OpExecutionMode %main LocalSize {INVOCATIONS} 1 1
OpDecorate %global_id BuiltIn GlobalInvocationId
OpDecorate %words ArrayStride 4
OpDecorate %Buffer Block
OpMemberDecorate %Buffer 0 Offset 0
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0"""
KERNEL_HEAD = """\
OpCapability Addresses
OpCapability Kernel
OpCapability Int64
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %main "main_kernel" %global_id
OpDecorate %global_id BuiltIn GlobalInvocationId"""
DECLARATIONS = f"""\
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%zero = OpConstant %uint 0
%cells = OpConstant %uint {CELLS}
%Scratch = OpTypeArray %uint %cells
%zeros = OpConstantNull %Scratch
%to_Scratch = OpTypePointer Function %Scratch
%to_scratch = OpTypePointer Function %uint"""
SHADER_START = """\
%action = OpTypeFunction %void
%uint3 = OpTypeVector %uint 3
%words = OpTypeRuntimeArray %uint
%Buffer = OpTypeStruct %words
%to_uint3 = OpTypePointer Input %uint3
%to_Buffer = OpTypePointer StorageBuffer %Buffer
%to_cell = OpTypePointer StorageBuffer %uint
%global_id = OpVariable %to_uint3 Input
%buffer = OpVariable %to_Buffer StorageBuffer
%main = OpFunction %void None %action
%b0 = OpLabel
  %scratch = OpVariable %to_Scratch Function %zeros
  %ids = OpLoad %uint3 %global_id
  %id = OpCompositeExtract %uint %ids 0"""
KERNEL_START = """\
%size = OpTypeInt 64 0
%size3 = OpTypeVector %size 3
%to_size3 = OpTypePointer Input %size3
%to_cell = OpTypePointer CrossWorkgroup %uint
%action = OpTypeFunction %void %to_cell
%global_id = OpVariable %to_size3 Input
%main = OpFunction %void None %action
%buffer = OpFunctionParameter %to_cell
%b0 = OpLabel
  %scratch = OpVariable %to_Scratch Function %zeros
  %ids = OpLoad %size3 %global_id
  %wide_id = OpCompositeExtract %size %ids 0
  %id = OpUConvert %uint %wide_id"""
# The head, the start of the function, and the instruction that points to a word of the buffer.
DIALECTS = {
    "shader": (SHADER_HEAD, SHADER_START, "OpAccessChain %to_cell %buffer %zero"),
    "kernel": (KERNEL_HEAD, KERNEL_START, "OpPtrAccessChain %to_cell %buffer"),
}


def write(blocks, dialect="shader"):
    head, start, pointer = DIALECTS[dialect]
    writer = _Writer(pointer)
    code = [
        "  %base = OpIMul %uint %id %cells",
        f"  %slot = {pointer} %base",
        "  %v_word = OpLoad %uint %slot",
    ]
    for block in blocks:
        if block is not blocks[0]:
            code.append(f"{writer.name(block)} = OpLabel")
        code += [f"  {line}" for line in writer.lines(block)]
    constants = [f"%k{value} = OpConstant %uint {value}" for value in sorted(writer.constants)]
    return "\n".join([head, DECLARATIONS, *constants, start, *code, "OpFunctionEnd", ""])


class _Writer:
    def __init__(self, pointer):
        self.pointer = pointer
        self.constants = set()

    def name(self, item):
        if isinstance(item, int):
            self.constants.add(item)
            return f"%k{item}"
        return f"%{item}" if isinstance(item, str) else f"%b{item.number}"

    def names(self, *items):
        return " ".join(map(self.name, items))

    def lines(self, block):
        for result, sources in block.phis.items():
            pairs = " ".join(self.names(value, source) for source, value in sources.items())
            yield f"%{result} = OpPhi %uint {pairs}"
        for result, operation, *operands in block.body:
            yield from self.instruction(result, operation, self.names(*operands))
        if block.continue_target:
            yield f"OpLoopMerge {self.names(block.merge, block.continue_target)} None"
        elif block.merge:
            yield f"OpSelectionMerge {self.name(block.merge)} None"
        yield from self.terminator(block)

    def instruction(self, result, operation, operands):
        match operation:
            case "cell":
                yield f"%{result}_index = OpIAdd %uint %base {operands}"
                yield f"%{result} = {self.pointer} %{result}_index"
            case "scratch":
                yield f"%{result} = OpAccessChain %to_scratch %scratch {operands}"
            case "Store":
                yield f"OpStore {operands}"
            case _:
                yield f"%{result} = Op{operation} {TYPES[result[0]]} {operands}"

    def terminator(self, block):
        match block.kind:
            case "branch":
                yield f"OpBranch {self.names(*block.targets)}"
            case "if" | "never":
                yield f"OpBranchConditional {self.names(block.operand, *block.targets)}"
            case "switch":
                cases = zip(block.literals, block.targets[1:], strict=True)
                rest = "".join(f" {literal} {self.name(target)}" for literal, target in cases)
                yield f"OpSwitch {self.names(block.operand, block.targets[0])}{rest}"
            case "return":
                yield f"OpStore %slot {self.name(block.operand)}"
                yield "OpReturn"
            case "unreachable":
                yield "OpUnreachable"
