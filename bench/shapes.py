"""Inputs that are deep, wide or long, at any size, for `scaling.py`.

python bench/shapes.py SHAPE SIZE {llvm,kernel,shader,bare} > FILE

A size counts blocks; for a dense graph it counts edges, and for a shape that is no graph, the
things that it has many of. "bare" is the shader without its merge instructions.
"""

import sys
from dataclasses import dataclass, field

FORMATS = ("llvm", "kernel", "shader", "bare")
# One SPIR-V instruction holds 16,383 cases at most. So a shape with one wide instruction comes
# this many times in a row, and each copy grows with the size.
COPIES = 8


@dataclass
class Program:
    """LLVM IR and Shader assembly of like meaning: what is global, and the entry point's body.

    A body starts in the block `%entry`, has the uniform `%seed` and the pointer `%data`, and leaves
    its result in `%result`. A shape that only one language has leaves the other's part empty.
    """

    llvm: list = field(default_factory=list)
    shader: list = field(default_factory=list)
    llvm_globals: list = field(default_factory=list)
    shader_globals: list = field(default_factory=list)
    shader_functions: list = field(default_factory=list)


@dataclass
class Block:
    """It adds the value of the block `uses`, or a constant, to the value that control brings."""

    targets: list
    merge: str = ""
    continue_target: str = ""
    uses: str = ""
    is_latch: bool = False


def from_graph(graph, hinted=False, barriers=False, uniform=True):
    """The graph starts at its first block, and ends by going to "end"."""
    graph = {**graph, "end": Block([])}
    sources = {name: {} for name in graph}
    sources[next(iter(graph))]["entry"] = None
    for name, block in graph.items():
        for target in block.targets:
            sources[target][name] = None
    program = Program(llvm_globals=["declare spir_func void @_Z7barrierj(i32) convergent"])
    program.llvm_globals += ["!0 = distinct !{!0, !1}", '!1 = !{!"llvm.loop.unroll.disable"}']
    llvm, shader = program.llvm, program.shader
    if uniform:
        llvm.append("%entry_y = add i32 %seed, 1")
        shader.append("%entry_y = OpIAdd %uint %seed %1u")
    else:
        llvm.append("%entry_y = load i32, ptr addrspace(1) %data")
        shader.append("%entry_y = OpLoad %uint %data")
    llvm.append(f"br label %{next(iter(graph))}")
    shader.append(f"OpBranch %{next(iter(graph))}")
    for name, block in graph.items():
        llvm += _llvm_block(name, block, list(sources[name]), hinted, barriers)
        shader += _shader_block(name, block, list(sources[name]), hinted, barriers)
    llvm.append("%result = add i32 %end_y, 1")
    shader.append("%result = OpIAdd %uint %end_y %1u")
    return program


def _llvm_block(name, block, sources, hinted, barriers):
    yield f"{name}:"
    value = f"%{sources[0]}_y"
    if len(sources) > 1:
        value = f"%{name}_x"
        yield f"{value} = phi i32 " + ", ".join([f"[%{each}_y, %{each}]" for each in sources])
    yield f"%{name}_y = add i32 {value}, {f'%{block.uses}_y' if block.uses else 1}"
    if barriers:
        yield "call spir_func void @_Z7barrierj(i32 1)"
    hint = ", !llvm.loop !0" if hinted and block.is_latch else ""
    match block.targets:
        case [target]:
            yield f"br label %{target}{hint}"
        case [yes, no]:
            yield f"%{name}_c = icmp ult i32 %{name}_y, %seed"
            yield f"br i1 %{name}_c, label %{yes}, label %{no}{hint}"
        case [default, *cases]:
            listed = " ".join([f"i32 {n}, label %{case}" for n, case in enumerate(cases)])
            yield f"switch i32 %{name}_y, label %{default} [{listed}]{hint}"


def _shader_block(name, block, sources, hinted, barriers):
    yield f"%{name} = OpLabel"
    value = f"%{sources[0]}_y"
    if len(sources) > 1:
        value = f"%{name}_x"
        yield f"{value} = OpPhi %uint " + " ".join([f"%{each}_y %{each}" for each in sources])
    yield f"%{name}_y = OpIAdd %uint {value} {f'%{block.uses}_y' if block.uses else '%1u'}"
    if barriers:
        yield "OpControlBarrier %2u %2u %264u"
    if len(block.targets) == 2:
        yield f"%{name}_c = OpULessThan %bool %{name}_y %seed"
    if block.continue_target:
        control = "DontUnroll" if hinted else "None"
        yield f"OpLoopMerge %{block.merge} %{block.continue_target} {control}"
    elif block.merge:
        yield f"OpSelectionMerge %{block.merge} None"
    match block.targets:
        case [target]:
            yield f"OpBranch %{target}"
        case [yes, no]:
            yield f"OpBranchConditional %{name}_c %{yes} %{no}"
        case [default, *cases]:
            listed = " ".join([f"{n} %{case}" for n, case in enumerate(cases)])
            yield f"OpSwitch %{name}_y %{default} {listed}"


def in_a_row(count, part):
    """`part(name, after)` gives blocks whose names start with `name`; the first is `name`."""
    graph = {}
    for n in range(count):
        graph |= part(f"p{n}_", f"p{n + 1}_" if n + 1 < count else "end")
    return graph


def nested_ifs(size):
    count = size // 2
    graph = {f"if{n}": Block([f"if{n + 1}", f"join{n}"], f"join{n}") for n in range(count)}
    graph[f"if{count}"] = Block([f"join{count - 1}"])
    for n in reversed(range(count)):
        graph[f"join{n}"] = Block([f"join{n - 1}" if n else "end"], uses=f"if{n}")
    return from_graph(graph)


def _loop_nest(count):
    graph = {f"head{n}": Block([f"head{n + 1}"], f"exit{n}", f"latch{n}") for n in range(count)}
    graph[f"head{count}"] = Block([f"latch{count - 1}"])
    for n in reversed(range(count)):
        graph[f"latch{n}"] = Block([f"head{n}", f"exit{n}"], uses=f"head{n}", is_latch=True)
        graph[f"exit{n}"] = Block([f"latch{n - 1}" if n else "end"])
    return graph


def nested_loops(size):
    return from_graph(_loop_nest(size // 3))


def nested_hinted_loops(size):
    return from_graph(_loop_nest(size // 3), hinted=True)


def values_leaving_a_nest(size):
    """A value of each loop is used after them all."""
    count = size // 4
    graph = _loop_nest(count)
    graph["exit0"].targets = ["use0"]
    for n in range(count):
        graph[f"use{n}"] = Block([f"use{n + 1}" if n + 1 < count else "end"], uses=f"head{n}")
    return from_graph(graph)


def exits_from_a_nest(size):
    """Hinted loops, from each of which an edge of its own leaves them all. It is not structured."""
    count = size // 3
    graph = {f"head{n}": Block([f"head{n + 1}", f"out{n}"]) for n in range(count)}
    graph[f"head{count}"] = Block([f"latch{count - 1}"])
    for n in reversed(range(count)):
        onward = f"latch{n - 1}" if n else "out0"
        graph[f"latch{n}"] = Block([f"head{n}", onward], is_latch=True)
    for n in reversed(range(count)):
        graph[f"out{n}"] = Block([f"out{n - 1}" if n else "end"])
    return from_graph(graph, hinted=True)


def row_of_hinted_loops(size):
    def loop(name, after):
        latch, out = name + "latch", name + "out"
        return {
            name: Block([latch, out], out, latch),
            latch: Block([name], is_latch=True),
            out: Block([after]),
        }

    return from_graph(in_a_row(size // 3, loop), hinted=True)


def else_if_chains(size):
    """All arms meet in one block, as in LLVM; so the shader declares no merges."""
    count = size // COPIES // 2

    def chain(name, after):
        graph = {}
        for n in range(count):
            graph[f"{name}{n or ''}"] = Block([f"{name}then{n}", f"{name}{n + 1}"])
            graph[f"{name}then{n}"] = Block([after])
        return graph | {f"{name}{count}": Block([after])}

    return from_graph(in_a_row(COPIES, chain))


def _diamond(name, after):
    sides = [name + "left", name + "right"]
    return {name: Block(sides, after), **{side: Block([after]) for side in sides}}


def diamonds(size):
    return from_graph(in_a_row(size // 3, _diamond))


def crossed_ladder(size):
    count = size // 2
    graph = {"top": Block(["left0", "right0"])}
    for n in range(count):
        below = [f"left{n + 1}", f"right{n + 1}"] if n + 1 < count else ["end"]
        graph |= {f"left{n}": Block(below), f"right{n}": Block(below[::-1])}
    return from_graph(graph)


def _switches(size, falls_through):
    def switch(name, after):
        cases = [f"{name}case{n}" for n in range(size // COPIES)]
        onward = [*cases[1:], after] if falls_through else [after] * len(cases)
        graph = {case: Block([target]) for case, target in zip(cases, onward, strict=True)}
        return {name: Block([after, *cases], after), **graph}

    return in_a_row(COPIES, switch)


def wide_switches(size):
    return from_graph(_switches(size, falls_through=False))


def barriers_falling_through(size):
    return from_graph(_switches(size, falls_through=True), barriers=True)


def barriers_on_loaded_values(size):
    """No compiler can see that the invocations agree on the way."""
    return from_graph(in_a_row(size // 3, _diamond), barriers=True, uniform=False)


def complete_graph(size):
    names = [f"node{n}" for n in range(int(size**0.5))]
    return from_graph({name: Block(["end", *names]) for name in names})


def many_functions(size):
    """Each calls the one before it."""
    count = size // 4
    program = Program([f"%result = call spir_func i32 @f{count - 1}(i32 %seed)"])
    program.shader = [f"%result = OpFunctionCall %uint %f{count - 1} %seed"]
    program.shader_globals = ["%unary = OpTypeFunction %uint %uint"]
    for n in range(count):
        step = f"call spir_func i32 @f{n - 1}(i32 %x)" if n else "add i32 %x, 1"
        program.llvm_globals.append(
            f"define internal spir_func i32 @f{n}(i32 %x) {{\n%y = {step}\nret i32 %y\n}}"
        )
        step = f"OpFunctionCall %uint %f{n - 1} %x{n}" if n else "OpIAdd %uint %x0 %1u"
        program.shader_functions.append(
            f"%f{n} = OpFunction %uint None %unary\n%x{n} = OpFunctionParameter %uint\n"
            f"%start{n} = OpLabel\n%y{n} = {step}\nOpReturnValue %y{n}\nOpFunctionEnd"
        )
    return program


def many_kernels(size):
    kernel = "(ptr addrspace(1) %to, i32 %x) {\nstore i32 %x, ptr addrspace(1) %to\nret void\n}"
    kernels = [f"define spir_kernel void @kernel{n}{kernel}" for n in range(size // 8)]
    return Program(["%result = add i32 %seed, 1"], llvm_globals=kernels)


def many_types(size):
    """Each struct has a variable, which the value passes through."""
    count = size // 4
    program = Program(["%v0 = add i32 %seed, 1"], ["%v0 = OpIAdd %uint %seed %1u"])
    program.shader_globals = ["%word_pointer = OpTypePointer Private %uint"]
    for n in range(count):
        program.llvm_globals.append(f"%type{n} = type {{ float, i32 }}")
        program.llvm += [
            f"%slot{n} = alloca %type{n}",
            f"%field{n} = getelementptr %type{n}, ptr %slot{n}, i32 0, i32 1",
            f"store i32 %v{n}, ptr %field{n}\n%v{n + 1} = load i32, ptr %field{n}",
        ]
        program.shader_globals += [
            f"%type{n} = OpTypeStruct %bool %uint\n%pointer{n} = OpTypePointer Private %type{n}",
            f"%slot{n} = OpVariable %pointer{n} Private",
        ]
        program.shader += [
            f"%field{n} = OpAccessChain %word_pointer %slot{n} %1u",
            f"OpStore %field{n} %v{n}\n%v{n + 1} = OpLoad %uint %field{n}",
        ]
    program.llvm.append(f"%result = add i32 %v{count}, 1")
    program.shader.append(f"%result = OpIAdd %uint %v{count} %1u")
    return program


def long_constant_arrays(size):
    count = size // COPIES
    program = Program(["%v0 = add i32 %seed, 1"], ["%v0 = OpIAdd %uint %seed %1u"])
    program.shader_globals = [
        f"%length = OpConstant %uint {count}\n%table = OpTypeArray %uint %length",
        "%pointer = OpTypePointer Private %table\n%word_pointer = OpTypePointer Private %uint",
    ]
    for n in range(COPIES):
        numbers = range(n * count, (n + 1) * count)
        listed = ", ".join([f"i32 {number}" for number in numbers])
        program.llvm_globals.append(f"@table{n} = addrspace(2) constant [{count} x i32] [{listed}]")
        program.llvm += [
            f"%item{n} = getelementptr i32, ptr addrspace(2) @table{n}, i32 %v{n}",
            f"%v{n + 1} = load i32, ptr addrspace(2) %item{n}",
        ]
        program.shader_globals += [f"%n{number} = OpConstant %uint {number}" for number in numbers]
        program.shader_globals += [
            f"%all{n} = OpConstantComposite %table " + " ".join([f"%n{each}" for each in numbers]),
            f"%table{n} = OpVariable %pointer Private %all{n}",
        ]
        program.shader += [
            f"%item{n} = OpAccessChain %word_pointer %table{n} %v{n}",
            f"%v{n + 1} = OpLoad %uint %item{n}",
        ]
    program.llvm.append(f"%result = add i32 %v{COPIES}, 1")
    program.shader.append(f"%result = OpIAdd %uint %v{COPIES} %1u")
    return program


def many_variables(size):
    """As at -O0: each `if` changes a variable of its own, and all are read at the end."""
    count = size // 4
    llvm = [f"%slot{n} = alloca i32\nstore i32 %seed, ptr %slot{n}" for n in range(count)]
    shader = [f"%slot{n} = OpVariable %word_pointer Function" for n in range(count)]
    llvm.append("%c = icmp ult i32 %seed, 7\n%v0 = add i32 %seed, 1")
    shader.append("%c = OpULessThan %bool %seed %2u\n%v0 = OpIAdd %uint %seed %1u")
    for n in range(count):
        llvm.append(f"br i1 %c, label %then{n}, label %join{n}\nthen{n}:")
        llvm.append(f"store i32 1, ptr %slot{n}\nbr label %join{n}\njoin{n}:")
        shader.append(f"OpSelectionMerge %join{n} None\nOpBranchConditional %c %then{n} %join{n}")
        shader.append(f"%then{n} = OpLabel\nOpStore %slot{n} %1u\nOpBranch %join{n}")
        shader.append(f"%join{n} = OpLabel")
    for n in range(count):
        llvm.append(f"%w{n} = load i32, ptr %slot{n}\n%v{n + 1} = add i32 %v{n}, %w{n}")
        shader.append(f"%w{n} = OpLoad %uint %slot{n}\n%v{n + 1} = OpIAdd %uint %v{n} %w{n}")
    llvm.append(f"%result = add i32 %v{count}, 1")
    shader.append(f"%result = OpIAdd %uint %v{count} %1u")
    return Program(llvm, shader, shader_globals=["%word_pointer = OpTypePointer Function %uint"])


def variables_in_a_nest(size):
    """The innermost loop changes them all, so in SSA form each would need a phi in each loop."""
    count = size // 4
    llvm = [f"%slot{n} = alloca i32\nstore i32 %seed, ptr %slot{n}" for n in range(count)]
    llvm.append("%c = icmp ult i32 %seed, 7")
    llvm += [f"br label %head{n}\nhead{n}:" for n in range(count)]
    for n in range(count):
        llvm.append(f"%v{n} = load i32, ptr %slot{n}\nstore i32 %v{n}, ptr %slot{(n + 2) % count}")
    llvm += [f"br i1 %c, label %head{n}, label %out{n}\nout{n}:" for n in reversed(range(count))]
    return Program([*llvm, "%result = load i32, ptr %slot0"])


def many_arrays(size):
    """Each is indexed at run time, so it stays in memory."""
    count = size // 4
    llvm = ["%v0 = add i32 %seed, 1"]
    for n in range(count):
        llvm += [
            f"%slot{n} = alloca [4 x i32]\nstore i32 %seed, ptr %slot{n}",
            f"%item{n} = getelementptr i32, ptr %slot{n}, i32 %v{n}",
            f"%v{n + 1} = load i32, ptr %item{n}",
        ]
    return Program([*llvm, f"%result = add i32 %v{count}, 1"])


def pointers_with_many_roots(size):
    """Each pointer may point into one more variable than the one before it, and is followed."""
    count = size // 4
    llvm = ["%p0 = alloca i32\n%c = icmp ult i32 %seed, 7"]
    for n in range(count):
        llvm += [
            f"%slot{n} = alloca i32\n%p{n + 1} = select i1 %c, ptr %p{n}, ptr %slot{n}",
            f"store i32 {n}, ptr %p{n + 1}",
        ]
    return Program([*llvm, "%result = load i32, ptr %p0"])


def wide_structs(size):
    """Each member is written once."""
    count = size // COPIES // 2
    program = Program()
    for n in range(COPIES):
        program.llvm_globals.append(f"%type{n} = type {{ {', '.join(['i32'] * count)} }}")
        for member in range(count):
            name = f"%field{n}_{member}"
            place = f"%type{n}, ptr addrspace(1) %data, i32 {n}, i32 {member}"
            program.llvm.append(f"{name} = getelementptr {place}")
            program.llvm.append(f"store i32 %seed, ptr addrspace(1) {name}")
    program.llvm.append("%result = add i32 %seed, 1")
    return program


def unreachable_switches(size):
    """A nest that never runs. After each inner switch, its case falls through to the next."""
    count = size // 3
    shader = ["OpSelectionMerge %switch0 None\nOpSwitch %seed %way\n%way = OpLabel\nOpReturn"]
    for n in range(count):
        shader.append(f"%switch{n} = OpLabel\nOpSelectionMerge %merge{n} None")
        shader.append(f"OpSwitch %seed %merge{n} 0 %switch{n + 1} 1 %next{n}")
    shader.append(f"%switch{count} = OpLabel")
    for n in reversed(range(count)):
        shader.append(f"OpBranch %next{n}\n%next{n} = OpLabel\nOpBranch %merge{n}")
        shader.append(f"%merge{n} = OpLabel")
    return Program(shader=[*shader, "%result = OpIAdd %uint %seed %1u"])


SHAPES = {
    shape.__name__: shape
    for shape in [
        nested_ifs, nested_loops, nested_hinted_loops, values_leaving_a_nest, exits_from_a_nest,
        row_of_hinted_loops, else_if_chains, diamonds, crossed_ladder, wide_switches,
        barriers_falling_through, barriers_on_loaded_values, complete_graph, many_functions,
        many_types, long_constant_arrays, many_variables, variables_in_a_nest, many_arrays,
        pointers_with_many_roots, wide_structs, unreachable_switches, many_kernels,
    ]
}  # fmt: skip

_SHADER_START = """\
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 64 1 1
OpDecorate %inputs Block
OpMemberDecorate %inputs 0 Offset 0
OpDecorate %outputs BufferBlock
OpMemberDecorate %outputs 0 Offset 0
OpDecorate %input DescriptorSet 0
OpDecorate %input Binding 1
OpDecorate %output DescriptorSet 0
OpDecorate %output Binding 0
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%action = OpTypeFunction %void
%0u = OpConstant %uint 0
%1u = OpConstant %uint 1
%2u = OpConstant %uint 2
%264u = OpConstant %uint 264
%inputs = OpTypeStruct %uint
%outputs = OpTypeStruct %uint
%inputs_pointer = OpTypePointer Uniform %inputs
%outputs_pointer = OpTypePointer Uniform %outputs
%buffer_pointer = OpTypePointer Uniform %uint
%input = OpVariable %inputs_pointer Uniform
%output = OpVariable %outputs_pointer Uniform"""


def llvm_text(program):
    return "\n".join([
        'target triple = "spir64-unknown-unknown"',
        *program.llvm_globals,
        "define spir_kernel void @main_kernel(ptr addrspace(1) %data, i32 %seed) {\nentry:",
        *program.llvm,
        "store i32 %result, ptr addrspace(1) %data\nret void\n}\n",
    ])  # fmt: skip


def shader_text(program, merges=True):
    variables = [line for line in program.shader if "OpVariable" in line]
    text = "\n".join([
        _SHADER_START,
        *program.shader_globals,
        *program.shader_functions,
        "%main = OpFunction %void None %action\n%entry = OpLabel",
        *variables,
        "%data = OpAccessChain %buffer_pointer %output %0u",
        "%given = OpAccessChain %buffer_pointer %input %0u\n%seed = OpLoad %uint %given",
        *program.shader[len(variables) :],
        "OpStore %data %result\nOpReturn\nOpFunctionEnd\n",
    ])  # fmt: skip
    if merges:
        return text
    return "\n".join([line for line in text.split("\n") if "Merge " not in line])


def encode(program, format):
    """LLVM text, or binary SPIR-V. The kernel is spirula's translation, block for block."""
    import spirula
    from spirula.input.source import Source
    from spirula.spirv.text.assembler import assemble

    if format == "llvm":
        return llvm_text(program).encode()
    if format == "kernel":
        return spirula.translate(llvm_text(program), to="opencl").data
    return assemble(Source("shape", shader_text(program, format == "shader").encode(), True))


if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[1] not in SHAPES or sys.argv[3] not in FORMATS:
        sys.exit(f"{__doc__}\nThe shapes: {', '.join(SHAPES)}")
    sys.stdout.buffer.write(encode(SHAPES[sys.argv[1]](int(sys.argv[2])), sys.argv[3]))
