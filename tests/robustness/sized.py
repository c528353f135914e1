"""Inputs whose size in one respect can be chosen, for the limits that a route has."""

from snippets import kernel, kernel_assembly, shader

DATA = "ptr addrspace(1) %data"
SEED = f"%n = load i32, {DATA}\n%c = icmp eq i32 %n, 0"


def lines(count, line):
    """`line` for each `n` below `count`; `m` is `n + 1`."""
    return "\n".join([line.format(n=n, m=n + 1) for n in range(count)])


def inlined_calls(count):
    """Each call is of a function of 1,000 instructions that takes a pointer."""
    stores = lines(999, f"store i32 {{n}}, {DATA}")
    before = f"define internal spir_func void @f({DATA}) {{\n{stores}\nret void\n}}"
    return kernel(lines(count, f"call spir_func void @f({DATA})"), before)


def wide_lanes(count):
    type = f"<{count} x i4096>"
    return kernel(f"%a = load {type}, {DATA}\n%b = add {type} %a, %a\nstore {type} %b, {DATA}")


def _pointer_into(count):
    """`%p` may point into `count` variables."""
    choice = "%slot{n} = alloca i32\n%p{m} = select i1 %c, ptr %p{n}, ptr %slot{n}"
    return f"{SEED}\n%p0 = alloca i32\n{lines(count - 1, choice)}".replace(f"%p{count - 1} ", "%p ")


def cases(accesses):
    """Each access has 250 cases."""
    return kernel(f"{_pointer_into(250)}\n{lines(accesses, 'store i32 {n}, ptr %p')}")


def traced_objects(count):
    """Tracing takes a step for each object of each pointer: half the square of `count`."""
    return kernel(f"{_pointer_into(count)}\nstore i32 1, ptr %p")


def moved_parts(count, times=1):
    return kernel(lines(times, f"store [{count} x i32] zeroinitializer, {DATA}"))


def private_array(size):
    return kernel(f"""{SEED}
        %array = alloca [{size} x i8]
        %element = getelementptr i8, ptr %array, i32 %n
        store i8 1, ptr %element
        %first = load i8, ptr %array
        store i8 %first, {DATA}""")


def table(size):
    """Its last byte is not zero. The limit grows with the input, so `size` leaves that out."""
    zeros = "[ZEROS000 x i8]"
    declared = f"@t = addrspace(2) constant {{{zeros}, i8}} {{{zeros} zeroinitializer, i8 1}}"
    text = kernel(f"%a = load i32, ptr addrspace(2) @t\nstore i32 %a, {DATA}", declared)
    return text.replace("ZEROS000", f"{size + 16 * len(text) - 1:8}")


def variable(size):
    declared = f"@v = addrspace(1) global [{size} x i8] zeroinitializer"
    return kernel("store i8 1, ptr addrspace(1) @v", declared)


def argument_by_value(size):
    """Words alone would be one member more than a struct may have."""
    return kernel("").replace(DATA, f"ptr byval([{size - 16} x i8]) %value, <4 x float> %rest")


def local_sizes(count):
    name = "@__enqueue_kernel_varargs"
    generic = "ptr addrspace(4)"
    queue = 'target("spirv.Queue")'
    before = f"""
        declare spir_func i32 {name}({queue}, i32, ptr, {generic}, {generic}, i32, ptr)
        define spir_kernel void @block({generic} %literal{", ptr addrspace(3)" * count}) {{
        ret void
        }}"""
    body = f"""
        %range = alloca {{i32, [3 x i64], [3 x i64], [3 x i64]}}
        %sizes = alloca [{count} x i64]
        %captured = alloca {{i32, i32}}
        %literal = addrspacecast ptr %captured to {generic}
        %status = call spir_func i32 {name}({queue} %queue, i32 0, ptr %range,
            {generic} addrspacecast (ptr @block to {generic}), {generic} %literal,
            i32 {count}, ptr %sizes)"""
    return kernel(body, before).replace(DATA, f"{queue} %queue")


def long_name(size):
    """An OpEntryPoint of `size` words."""
    return kernel("").replace("main_kernel", "k" * (4 * (size - 3) - 1))


def blocks(count):
    return kernel(lines(count - 1, "br label %b{n}\nb{n}:"))


def repeated_constant(levels):
    """Each constant holds the one before it twice, so its text doubles."""
    level = "%t{m} = OpTypeStruct %t{n} %t{n}\n%c{m} = OpConstantComposite %t{m} %c{n} %c{n}"
    before = f"""%one = OpConstant %uint 1
        %t0 = OpTypeStruct %uint
        %c0 = OpConstantComposite %t0 %one
        {lines(levels, level)}
        %pointer = OpTypePointer UniformConstant %t{levels}
        %table = OpVariable %pointer UniformConstant %c{levels}"""
    return kernel_assembly("", before)


def replicated(count, is_constant):
    types = f"%count = OpConstant %uint {count}\n%array = OpTypeArray %uint %count\n"
    made = "%all = Op{}ReplicateEXT %array %count"
    before = types + "%pointer = OpTypePointer Function %array\n"
    before += made.format("ConstantComposite") if is_constant else ""
    body = "%local = OpVariable %pointer Function\n"
    body += "" if is_constant else made.format("CompositeConstruct")
    needs = 'OpCapability ReplicatedCompositesEXT\nOpExtension "SPV_EXT_replicated_composites"'
    return kernel_assembly(f"{body}\nOpStore %local %all", before, needs)


def copied_parts(count):
    before = f"""%count = OpConstant %uint {count}
        %element = OpTypeStruct %uint
        %other = OpTypeStruct %uint
        %array = OpTypeArray %element %count
        %twin = OpTypeArray %other %count
        %zeros = OpConstantNull %array"""
    body = "%copy = OpCopyLogical %twin %zeros\n%first = OpCompositeExtract %uint %copy 0 0"
    text = kernel_assembly(f"{body}\nOpStore %data %first", before)
    return text.replace("%void =", 'OpName %other "Other"\n%void =')


def _shader(body, before, decorations="", interface=""):
    numbers = "%float = OpTypeFloat 32\n%zero = OpConstant %uint 0\n%one = OpConstant %uint 1"
    text = shader(body, f"{numbers}\n{before}").replace("%void =", f"{decorations}\n%void =")
    return text.replace('"main"', f'"main" {interface}')


def _vertex_shader(body, before, decorations):
    text = _shader(body, before, decorations, "%out").replace("GLCompute", "Vertex")
    return text.replace("OpExecutionMode %main LocalSize 1 1 1\n", "")


def _bound(variable, binding=0, group=0):
    return f"OpDecorate {variable} DescriptorSet {group}\nOpDecorate {variable} Binding {binding}"


_BLOCK = "OpDecorate %block Block\nOpMemberDecorate %block 0 Offset 0"
_WORD_BLOCK = """%block = OpTypeStruct %uint
    %to_block = OpTypePointer Uniform %block
    %to_word = OpTypePointer Uniform %uint"""


def function_copies(count):
    """A function of 1,000 instructions is passed `count` global variables in turn."""
    before = f"""%pointer = OpTypePointer Private %uint
        {lines(count, "%v{n} = OpVariable %pointer Private")}
        %taker = OpTypeFunction %void %pointer
        %take = OpFunction %void None %taker
        %given = OpFunctionParameter %pointer
        %start = OpLabel
        {lines(999, "OpStore %given %one")}
        OpReturn
        OpFunctionEnd"""
    return _shader(lines(count, "%call{n} = OpFunctionCall %void %take %v{n}"), before)


def converted_parts(loads):
    """Each load converts a struct of 250 row-major matrices, which takes 1,501 steps."""
    member = "OpMemberDecorate %block {n} RowMajor\nOpMemberDecorate %block {n} MatrixStride 16"
    offsets = [f"OpMemberDecorate %block {n} Offset {32 * n}" for n in range(250)]
    before = f"""%column = OpTypeVector %float 2
        %matrix = OpTypeMatrix %column 2
        %block = OpTypeStruct {"%matrix " * 250}
        %to_block = OpTypePointer Uniform %block
        %buffer = OpVariable %to_block Uniform"""
    decorations = ["OpDecorate %block Block", lines(250, member), *offsets, _bound("%buffer")]
    return _shader(lines(loads, "%x{n} = OpLoad %block %buffer"), before, "\n".join(decorations))


def places(count):
    before = "%pointer = OpTypePointer Workgroup %uint\n"
    before += lines(count, "%v{n} = OpVariable %pointer Workgroup")
    body = "%p0 = OpCopyObject %pointer %v0\n"
    body += lines(count - 1, "%p{m} = OpSelect %pointer %yes %p{n} %v{m}")
    text = _shader(f"{body}\nOpStore %p{count - 1} %one", before)
    return f"OpCapability VariablePointers\n{text}"


def descriptors(count):
    before = f"""{_WORD_BLOCK}
        %count = OpConstant %uint {count}
        %array = OpTypeArray %block %count
        %to_array = OpTypePointer Uniform %array
        %buffers = OpVariable %to_array Uniform"""
    body = """%first = OpAccessChain %to_word %buffers %zero %zero
        %index = OpLoad %uint %first
        %chosen = OpAccessChain %to_word %buffers %index %zero
        %word = OpLoad %uint %chosen"""
    return _shader(body, before, f"{_BLOCK}\n{_bound('%buffers')}")


def _output_array(count, decoration):
    before = f"""%count = OpConstant %uint {count}
        %array = OpTypeArray %float %count
        %nothing = OpConstantNull %array
        %pointer = OpTypePointer Output %array
        %out = OpVariable %pointer Output"""
    return _vertex_shader("OpStore %out %nothing", before, f"OpDecorate %out {decoration}")


def location(number):
    return _output_array(1, f"Location {number}")


def locations(count):
    return _output_array(count, "Location 0")


def clip_distances(count):
    return "OpCapability ClipDistance\n" + _output_array(count, "BuiltIn ClipDistance")


def bindings(count, group=0):
    before = f"{_WORD_BLOCK}\n{lines(count, '%b{n} = OpVariable %to_block Uniform')}"
    decorations = f"{_BLOCK}\n{lines(count, _bound('%b{n}', '{n}', group))}"
    return _shader(lines(count, "%x{n} = OpLoad %block %b{n}"), before, decorations)


def shader_array(count):
    before = f"""%count = OpConstant %uint {count}
        %array = OpTypeArray %uint %count
        %to_array = OpTypePointer Private %array
        %to_word = OpTypePointer Private %uint
        %table = OpVariable %to_array Private"""
    return _shader("%first = OpAccessChain %to_word %table %zero\nOpStore %first %one", before)


def buffer_words(count):
    before = f"""%count = OpConstant %uint {count}
        %array = OpTypeArray %uint %count
        %block = OpTypeStruct %array
        %to_block = OpTypePointer StorageBuffer %block
        %to_word = OpTypePointer StorageBuffer %uint
        %buffer = OpVariable %to_block StorageBuffer"""
    body = "%first = OpAccessChain %to_word %buffer %zero %zero\nOpStore %first %one"
    return _shader(body, before, f"{_BLOCK}\nOpDecorate %array ArrayStride 4\n{_bound('%buffer')}")


def override_expression(count):
    """An array of `count` elements, one of them replaced by an override."""
    before = f"""%given = OpSpecConstant %uint 1
        %count = OpConstant %uint {count}
        %array = OpTypeArray %uint %count
        %ones = OpSpecConstantComposite %array {"%given " * count}
        %changed = OpSpecConstantOp %array CompositeInsert %zero %ones 0
        %pointer = OpTypePointer Private %array
        %table = OpVariable %pointer Private"""
    return _shader(
        "OpStore %table %changed", before, 'OpName %given "n"\nOpDecorate %given SpecId 0'
    )


def override_insertion(count):
    """As `override_expression`, but the input does not grow with the array."""
    before = f"""%given = OpSpecConstant %uint 1
        %count = OpConstant %uint {count}
        %array = OpTypeArray %uint %count
        %zeros = OpConstantNull %array
        %changed = OpSpecConstantOp %array CompositeInsert %given %zeros 0
        %pointer = OpTypePointer Private %uint
        %word = OpVariable %pointer Private"""
    body = "%second = OpCompositeExtract %uint %changed 1\nOpStore %word %second"
    return _shader(body, before, "OpDecorate %given SpecId 0")


def nested_selections(depth):
    header = "OpSelectionMerge %m{n} None\nOpBranchConditional %yes %t{n} %m{n}\n%t{n} = OpLabel"
    body = lines(depth, header)
    ends = [f"OpBranch %m{n}\n%m{n} = OpLabel" for n in reversed(range(depth))]
    return shader("\n".join([body, *ends]))


def values_leaving_loops(count):
    """Each value leaves a nest of 200 loops, and needs a phi of one entry after each."""
    body = [
        SEED,
        lines(200, "br label %head{n}\nhead{n}:"),
        lines(count, "%v{n} = add i32 %n, {m}"),
    ]
    body += [f"br i1 %c, label %head{n}, label %out{n}\nout{n}:" for n in reversed(range(200))]
    return kernel("\n".join([*body, lines(count, f"store i32 %v{{n}}, {DATA}")]))


def switch(count):
    """A kernel's switch of `count` values, which all lead to one block."""
    values = lines(count, "i32 {n}, label %case")
    body = f"{SEED}\nswitch i32 %n, label %end [{values}]\ncase:\nstore i32 1, {DATA}"
    return kernel(f"{body}\nbr label %end\nend:")


def clauses(count):
    """A shader's switch of `count` blocks, of which one is the default."""
    head = f"OpSelectionMerge %end None\nOpSwitch %one %c0 {lines(count - 1, '{n} %c{m}')}"
    blocks = lines(count, "%c{n} = OpLabel\nOpReturn")
    return _shader(f"{head}\n{blocks}\n%end = OpLabel", "")


def parameters(count):
    before = f"""define internal spir_func i32 @f({", ".join(["i32"] * count)}) noinline {{
        ret i32 %0
        }}"""
    call = f"%r = call spir_func i32 @f({', '.join(['i32 %n'] * count)})"
    return kernel(f"{SEED}\n{call}\nstore i32 %r, {DATA}", before)


def members(count):
    before = f"""%struct = OpTypeStruct {"%uint " * count}
        %pointer = OpTypePointer Private %struct
        %to_word = OpTypePointer Private %uint
        %all = OpVariable %pointer Private"""
    return _shader("%first = OpAccessChain %to_word %all %zero\nOpStore %first %one", before)


def kernel_members(count):
    """The struct is a function's result, so it is not taken apart."""
    before = f"""%struct = type {{{", ".join(["i32"] * count)}}}
        define internal spir_func %struct @f() noinline {{
        ret %struct zeroinitializer
        }}"""
    body = "%all = call spir_func %struct @f()\n%first = extractvalue %struct %all, 0"
    return kernel(f"{body}\nstore i32 %first, {DATA}", before)


def nested_value(depth, level="OpTypeStruct %t{n}"):
    """A shader's value of a type of this depth, from which the one word is taken."""
    before = f"""%t0 = OpTypeInt 32 1
        {lines(depth, "%t{m} = " + level)}
        %nothing = OpConstantNull %t{depth}
        %pointer = OpTypePointer Private %t0
        %word = OpVariable %pointer Private"""
    body = f"""%all = OpSelect %t{depth} %yes %nothing %nothing
        %inmost = OpCompositeExtract %t0 %all {"0 " * depth}
        OpStore %word %inmost"""
    return _shader(body, before, interface="%word")


def nested_arrays(depth):
    return nested_value(depth, "OpTypeArray %t{n} %one")


def chain(count):
    """A pointer's type counts as a level, so only an untyped one can have so long a chain."""
    before = f"""%one = OpConstant %uint 1
        %zero = OpConstant %uint 0
        %t0 = OpTypeInt 8 0
        {lines(count, "%t{m} = OpTypeArray %t{n} %one")}
        %untyped = OpTypeUntypedPointerKHR CrossWorkgroup"""
    body = f"%inmost = OpUntypedAccessChainKHR %untyped %t{count} %data {'%zero ' * count}"
    needs = "OpCapability Int8\nOpCapability UntypedPointersKHR\n"
    return kernel_assembly(body, before, needs + 'OpExtension "SPV_KHR_untyped_pointers"')


def global_variables(count):
    return kernel("", lines(count, "@v{n} = addrspace(1) global i32 0"))


def local_variables(count):
    return kernel(lines(count, "%v{n} = alloca i32"))
