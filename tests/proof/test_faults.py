"""Each kind of fault is planted in what a pass has made, and the proof must name it."""

import os
import subprocess
import sys

import pytest

import spirula
from ir.modules import Named, read
from referees import CHECKOUT, tools, webgpu
from snippets import shader
from spirula.grammar import op
from spirula.grammar.enums import Scope, StorageClass
from spirula.ir import opcodes, tree
from spirula.ir.builder import Builder
from spirula.ir.graph import Merge
from spirula.ir.values import Inst
from spirula.passes.barriers import barrier_loop
from spirula.passes.common.loop_merges import Shape
from spirula.passes.structurize import flatten, structurizer
from spirula.proof.flattening import prove_flattened
from spirula.proof.loops import prove_loop_closed, prove_loop_merges
from spirula.proof.meeting import prove_all_meet
from spirula.proof.prove import prove, prove_structured
from spirula.proof.snapshot import Snapshot

NAMES = "main cell entry head first second latch done x a b sum is_small"
# Its phis swap, one case falls into the next, and `sum` is used outside its loop.
SHADER = shader(
    """%x = OpLoad %uint %cell
    %is_small = OpULessThan %bool %x %two
    OpBranch %head
    %head = OpLabel
    %a = OpPhi %uint %x %entry %b %latch
    %b = OpPhi %uint %two %entry %a %latch
    OpSwitch %a %latch 1 %first 2 %second
    %first = OpLabel
    OpStore %cell %a
    OpBranch %second
    %second = OpLabel
    %sum = OpIAdd %uint %a %b
    OpBranchConditional %is_small %done %latch
    %latch = OpLabel
    OpStore %cell %b
    OpBranch %head
    %done = OpLabel
    OpStore %cell %sum""",
    """%two = OpConstant %uint 2
    %pointer = OpTypePointer Private %uint
    %cell = OpVariable %pointer Private""",
).replace("%void =", "".join(f'OpName %{n} "{n}"\n' for n in NAMES.split()) + "%void =", 1)


class Structured(Named):
    """The shader as a tree that is yet to be proved. Its names are those of the graph."""

    def __init__(self):
        super().__init__(read(SHADER))
        self.before = Snapshot(self.module, self.main, "the pass")
        structurizer._structurize(self.module, self.main, [])
        self.loop, self.switch, self.guard, self.exit = self.all(opcodes.is_construct)

    def all(self, accepts):
        return [inst for inst in self.main.instructions() if accepts(inst.op)]

    def stores(self, name):
        stores = self.all(lambda opcode: opcode == op.Store)
        return [store for store in stores if store.args[0].name == name]

    def remove(self, inst):
        for sequence in tree.all_sequences(self.main.tree):
            if inst in sequence:
                sequence.remove(inst)
        return inst

    def bare(self, opcode, *args):
        return Inst(opcode, self.module.types.void, list(args))


def swap_arms(t):
    t.exit.then, t.exit.otherwise = t.exit.otherwise, t.exit.then


def swap_cases(t):
    first, second, _ = t.switch.cases
    first.values, second.values = second.values, first.values


def copy_in_sequence(t):
    """The second copy reads what the first has written."""
    store = t.stores("b")[-1]
    store.args[1] = Inst(op.Load, t.a.type, [t.stores("a")[0].args[0]])
    t.loop.body.insert(t.loop.body.index(store), store.args[1])


def use_too_early(t):
    t.loop.body.insert(0, Inst(op.LogicalNot, t.x.type, [t.sum]))


def use_what_continue_skips(t):
    late = Inst(op.LogicalNot, t.is_small.type, [t.is_small])
    t.switch.cases[2].body.append(t.bare(opcodes.CONTINUE))
    t.loop.body.insert(t.loop.body.index(t.switch) + 1, late)
    t.loop.continuing.append(Inst(op.LogicalNot, late.type, [late]))


def share_a_variable(t):
    variable = t.stores("a")[0].args[0]
    variable.type = t.module.types.pointer(StorageClass.Workgroup, variable.type.element)


def put(sequence, position, value):
    sequence[position] = value


TREE_FAULTS = {
    "the edge from %second to %done leads to %latch": swap_arms,
    "the edge from %head to %first leads to %second": swap_cases,
    "from %head to %latch comes to a case": lambda t: t.switch.cases[0].values.append(7),
    "from %first to %second leads to %latch": lambda t: t.remove(t.stores("to_second")[1]),
    "does not clear the flag to_second": lambda t: t.remove(t.stores("to_second")[0]),
    "from %latch to %head gives another value to '%a": lambda t: t.remove(t.stores("a")[1]),
    "nothing explains 'Store %b": copy_in_sequence,
    "from %second to %done finds another operand": lambda t: t.remove(t.stores("sum")[0]),
    "from %head to %first finds other code": lambda t: t.remove(t.stores("cell")[2]),
    "which it does not decide": lambda t: put(t.switch.args, 0, t.x),
    "is used out of sight": lambda t: put(t.stores("cell")[0].args, 1, t.sum),
    "cannot leave from here": lambda t: t.switch.cases[2].body.append(t.bare(opcodes.EXIT_LOOP)),
    "nothing explains 'Store %cell": lambda t: t.loop.body.append(t.bare(op.Store, t.cell, t.x)),
    "leaves the function in another way": lambda t: put(t.main.tree, -1, t.bare(op.Kill)),
    "IAdd .* is used out of sight": use_too_early,
    "LogicalNot .* is used out of sight": use_what_continue_skips,
    "Phi .* is used out of sight": lambda t: put(t.stores("cell")[2].args, 1, t.a),
    "nothing explains '%a.* Variable": share_a_variable,
    "nothing explains 'ControlBarrier": lambda t: t.loop.body.append(t.bare(op.ControlBarrier)),
    "Load %cell' stands twice": lambda t: t.loop.body.append(t.x),
    "is not the last": lambda t: t.loop.body.insert(0, t.bare(opcodes.CONTINUE)),
    "does not end in a terminator": lambda t: t.main.tree.pop(),
    "has a case twice": lambda t: t.switch.cases[0].values.append(2),
    "needs exactly one default": lambda t: t.switch.cases.append(tree.Case([], True)),
    "Return' cannot leave": lambda t: t.loop.continuing.append(t.bare(op.Return)),
    "Branch' cannot leave": lambda t: t.loop.body.append(t.bare(op.Branch)),
    "%is_small' cannot leave": lambda t: t.loop.body.append(t.bare(opcodes.BREAK_IF, t.is_small)),
}


def test_the_sound_tree_passes_and_loses_its_markers():
    structured = Structured()
    assert structured.all(lambda opcode: opcode == op.Nop)
    prove(structured.before)
    assert not structured.all(lambda opcode: opcode == op.Nop)


@pytest.mark.parametrize("message", TREE_FAULTS)
def test_a_fault_in_a_tree(message):
    structured = Structured()
    TREE_FAULTS[message](structured)
    with pytest.raises(AssertionError, match=f"broke the control flow of 'main'.*{message}"):
        prove(structured.before)


GRAPH_FAULTS = {
    "the edge from %second to %done leads to %latch": lambda g: g.second.targets.reverse(),
    "from %entry to %head gives another value to '%b": lambda g: put(g.b.args, 0, g.x),
    "%sum is not defined on every path": lambda g: put(g.latch.body[0].args, 1, g.sum),
    "it needs one value for each predecessor": lambda g: put(g.first.targets, 0, g.head),
    "%first stands twice": lambda g: g.latch.body.extend(g.first.body),
}


@pytest.mark.parametrize("message", GRAPH_FAULTS)
def test_a_fault_in_a_graph(message):
    graph = Named(read(SHADER))
    before = Snapshot(graph.module, graph.main, "the pass")
    GRAPH_FAULTS[message](graph)
    with pytest.raises(AssertionError, match=message):
        prove(before)


def resume_elsewhere(g):
    g.iteration.targets[1:] = g.iteration.targets[:0:-1]


def drop_the_second_barrier(g):
    del g.iteration.phis[0].sources[1].body[0]


def narrow_the_fence(g):
    _, wait = g.meeting.targets
    wait.body[0].args[1] = g.module.constants.number(g.module.types.u32, Scope.Workgroup)


BARRIER_LOOP_FAULTS = [
    ("the edge from the start to %entry leads to %first", resume_elsewhere),
    ("the meeting of the barrier loop", drop_the_second_barrier),
    ("the meeting of the barrier loop", narrow_the_fence),
]


@pytest.mark.parametrize(("message", "fault"), BARRIER_LOOP_FAULTS)
def test_a_fault_in_a_barrier_loop(message, fault):
    module = read(SHADER)
    graph, make = Named(module), Builder(module)
    make.out = graph.first.body
    fence = [make.u32(Scope.Workgroup), make.u32(Scope.Device), make.u32(barrier_loop.LOCAL_FENCE)]
    stop = make.emit(op.ControlBarrier, make.types.void, fence)
    before = Snapshot(module, graph.main, "the pass", {stop})
    barrier_loop.BarrierLoop(module, graph.main, [])._build()
    barrier_loop._Carrier(module, graph.main).run()
    fault(Named(module))
    with pytest.raises(AssertionError, match=message):
        prove(before, may_be_unordered=True)


def test_a_barrier_that_is_left_outside_the_meeting():
    """It would count as the one wait on its edge, though not all come to it together."""
    module = read(SHADER)
    graph, make = Named(module), Builder(module)
    make.out = graph.first.body
    fence = [make.u32(Scope.Workgroup), make.u32(Scope.Workgroup), make.u32(0)]
    stop = make.emit(op.ControlBarrier, make.types.void, fence)
    before = Snapshot(module, graph.main, "the pass", {stop})
    loop = barrier_loop.BarrierLoop(module, graph.main, [])
    loop._numbers.clear()
    loop._build()
    barrier_loop._Carrier(module, graph.main).run()
    with pytest.raises(AssertionError, match="nothing explains 'ControlBarrier"):
        prove(before, may_be_unordered=True)


def test_a_meeting_that_some_pass_by():
    module = read(SHADER)
    (function,) = module.functions
    barrier_loop.build_barrier_loops(module, [function])
    structurizer.structurize(module)
    prove_all_meet(function)
    cases = next(inst for inst in function.instructions() if inst.op == opcodes.SWITCH).cases
    cases[0].body.append(Inst(opcodes.CONTINUE, module.types.void, []))
    with pytest.raises(AssertionError, match="may miss the meeting"):
        prove_all_meet(function)


ENDLESS = """__attribute__((reqd_work_group_size(8, 1, 1)))
kernel void spin(global volatile uint *d) {
    local uint ring[8];
    uint lane = get_local_id(0), own = d[lane];
    for (uint met = 0; met < 4; own = own * 77 + 1) {
        while (own == 12345) d[lane]++;
        if (own % 3 == 0) {
            ring[lane] = own;
            barrier(CLK_LOCAL_MEM_FENCE);
            own += ring[7 - lane];
            met++;
        }
    }
    d[lane] = own;
}"""


@pytest.mark.executes
def test_an_endless_loop_stays_in_the_barrier_loop():
    """Outside it, the first invocation would decide for all whether they enter."""
    text = spirula.translate(tools.clang(22, ENDLESS, ["-O2", "-cl-std=CL1.2"]), to="wgsl").text
    assert "resume_at" in text
    assert "agreed" not in text
    webgpu.validate(text)


def test_an_endless_loop_after_the_barrier_loop():
    module = read(SHADER.replace("OpReturn", "OpBranch %done"))
    (function,) = module.functions
    barrier_loop.BarrierLoop(module, function, [])._build()
    barrier_loop._Carrier(module, function).run()
    structurizer.structurize(module)
    with pytest.raises(AssertionError, match="may miss the meeting"):
        prove_all_meet(function)


@pytest.mark.parametrize(
    ("merge", "again", "is_shared"),
    [("first", "latch", False), ("entry", "latch", False), ("done", "first", False),
     ("done", "latch", True)],
)  # fmt: skip
def test_an_unfit_merge_of_a_hinted_loop(merge, again, is_shared):
    graph = Named(read(SHADER))
    shape = Shape(graph.main)
    graph.head.merge = Merge(graph.done, graph.latch, (0,))
    with pytest.raises(AssertionError, match="no fit merge"):  # It ends in a switch.
        prove_loop_merges(graph.main, shape.flow, shape.loops, [graph.head])
    graph.head.terminator.op = op.BranchConditional
    prove_loop_merges(graph.main, shape.flow, shape.loops, [graph.head])
    graph.head.merge = Merge(getattr(graph, merge), getattr(graph, again), (0,))
    graph.second.merge = Merge(graph.done, None, (0,)) if is_shared else None
    with pytest.raises(AssertionError, match="the loop %head has no fit merge of its own"):
        prove_loop_merges(graph.main, shape.flow, shape.loops, [graph.head])


def first_ending_in(blocks, opcode):
    return next(block for block in blocks if block.terminator.op == opcode)


FLATTENING_FAULTS = {
    "the edge from #.* leads to #": (
        lambda blocks: first_ending_in(blocks, op.BranchConditional).targets.reverse()
    ),
    "#0 has other code": lambda blocks: blocks[0].body.reverse(),
    "#0 has less code": lambda blocks: blocks[0].body.pop(),
    "does not declare": lambda blocks: setattr(blocks[1], "merge", None),
    "#0 declares a construct": lambda blocks: setattr(blocks[0], "merge", blocks[1].merge),
    "has other cases": (
        lambda blocks: setattr(first_ending_in(blocks, op.Switch).terminator, "literals", (2, 1))
    ),
    "a block is missing": list.pop,
    "a block is left over": lambda blocks: blocks.append(blocks[0]),
}


@pytest.mark.parametrize("message", FLATTENING_FAULTS)
def test_a_fault_in_a_flattened_tree(message):
    module = read(SHADER)
    structurizer.structurize(module)
    (function,) = module.functions
    root = function.tree
    flatten.flatten(module)
    FLATTENING_FAULTS[message](function.blocks)
    with pytest.raises(AssertionError, match=message):
        prove_flattened(function, root)


def test_a_graph_is_no_tree():
    graph = Named(read(SHADER))
    with pytest.raises(AssertionError, match="it is still a graph"):
        prove_structured(Snapshot(graph.module, graph.main, "the pass"))


def test_an_open_loop():
    graph = Named(read(SHADER))
    with pytest.raises(AssertionError, match="leaves its loop without a phi"):
        prove_loop_closed(Snapshot(graph.module, graph.main, "the pass"))


HINTED = """target triple = "spir64-unknown-unknown"
define spir_kernel void @main(i1 %again) {
entry:
  br label %head
head:
  br i1 %again, label %head, label %done, !llvm.loop !0
done:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}"""
NO_FLAGS = (
    "from spirula.passes.structurize import structurizer as s; s.assign_flags = lambda graph: None;"
    "import spirula.__main__"
)
OWN_MERGES = (
    "from spirula.passes.common import loop_merges as m;"
    "m.free_merges = lambda shape, headers: dict(zip(headers, headers));"
    "from spirula.cli.llvm_spirv.main import run; run()"
)


@pytest.mark.parametrize(
    ("program", "words", "said"),
    [
        (NO_FLAGS, "translate in.spvasm -o out.wgsl", "'main': the edge from %"),
        (NO_FLAGS, "translate in.spvasm --to tree -o out.txt", "'main': the edge from %"),
        (NO_FLAGS, "translate in.spvasm --to wgsl --out-dir . -j1", "'main': the edge from %"),
        (NO_FLAGS, "repair in.spvasm -o out.spv", "'main': the edge from %"),
        (OWN_MERGES, "in.ll -o out.spv", "'main': the loop %head"),
    ],
    ids=["wgsl", "tree", "batch", "repair", "llvm-spirv"],
)
def test_a_failure_is_exit_70_and_writes_nothing(program, words, said, tmp_path):
    """With a pass that is broken on purpose. Only the interpreted source can be changed so."""
    (tmp_path / "in.spvasm").write_text(SHADER)
    (tmp_path / "in.ll").write_text(HINTED)
    done = subprocess.run(
        [sys.executable, "-c", program, *words.split()],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(CHECKOUT / "src")},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 70, done.stderr
    assert f"broke the control flow of {said}" in done.stderr
    assert {path.name for path in tmp_path.glob("[!.]*")} == {"in.spvasm", "in.ll"}


def test_a_shader_with_a_terminator_of_ray_tracing_is_structured_anew():
    source = SHADER.replace("OpReturn", "OpIgnoreIntersectionKHR").replace("GLCompute", "AnyHitKHR")
    source = source.replace("OpExecutionMode %main LocalSize 1 1 1\n", "")
    needs = 'OpCapability RayTracingKHR\nOpExtension "SPV_KHR_ray_tracing"\nOpMemoryModel'
    source = source.replace("OpMemoryModel", needs)
    result = spirula.repair(tools.spirv_as(source))
    assert "anew" in result.warnings[-1].message
    tools.spirv_val(result.data)
