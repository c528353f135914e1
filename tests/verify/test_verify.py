"""Each class of fault is planted in a sound module, and the verifier must name it."""

import pytest

from ir import modules
from ir.modules import Named
from snippets import kernel_assembly
from spirula.grammar import op
from spirula.grammar.enums import StorageClass
from spirula.ir import form, opcodes
from spirula.ir.atomic import atomic_type
from spirula.ir.builder import Builder
from spirula.ir.graph import Block
from spirula.ir.module import Function
from spirula.ir.tree import Case, If, Loop
from spirula.ir.values import Inst
from spirula.passes.common.editing import add_parameter, new_variable, retype
from spirula.verify.module import least_form, verify

GRAPH = form.GRAPHS | form.MERGES | form.TYPED_POINTERS
TREE = form.TREES | form.TYPED_POINTERS


def bare(m, opcode, *args):
    return Inst(opcode, m.module.types.void, list(args))


def copy_of(value):
    return Inst(op.CopyObject, value.type, [value])


def put(sequence, position, value):
    sequence[position] = value


def stray_block(m):
    return Block("stray", bare(m, op.Unreachable))


def forget_forward(m):
    m.odd.forward = m.module.constants.number(m.odd.type, 1)
    m.body.body.remove(m.odd)


def constant_of_a_local(m):
    vector = m.module.types.vector(m.count.type, 2)
    m.done.body.append(copy_of(m.module.constants.composite(vector, [m.count, m.count])))


def repeat_case(m):
    m.body.terminator.literals = (1, 1)
    m.body.targets.append(m.then)


# The rule, a part of the message, and how to break it.
IN_GRAPHS = [
    ("definition", "stands twice", lambda m: m.done.body.append(m.next)),
    ("definition", "block stands twice", lambda m: m.main.blocks.append(m.done)),
    ("definition", "%odd stands nowhere", lambda m: m.body.body.remove(m.odd)),
    ("definition", "%twice stands nowhere", lambda m: m.module.functions.remove(m.twice)),
    ("definition", "stands in 'twice'", lambda m: put(m.next.args, 0, m.value)),
    ("definition", "stands in 'main'", constant_of_a_local),
    (
        "definition",
        "stands nowhere",
        lambda m: m.entry_point.bound.append(copy_of(m.odd)),
    ),
    ("definition", "has no body", lambda m: m.main.blocks.clear()),
    ("forward", "still stands", lambda m: setattr(m.next, "forward", m.count)),
    ("forward", "%odd was replaced, and is still used", forget_forward),
    ("operands", "1 arguments", lambda m: m.next.args.pop()),
    ("operands", "3 arguments", lambda m: m.next.args.append(m.count)),
    ("operands", "0 literals", lambda m: setattr(m.total, "literals", ())),
    ("type", "IAdd needs", lambda m: put(m.next.args, 0, m.odd)),
    ("type", "Store needs", lambda m: put(m.join.body[0].args, 1, m.odd)),
    ("type", "argument 1", lambda m: put(m.then.body[0].args, 1, m.odd)),
    ("type", "number of arguments", lambda m: m.then.body[0].args.append(m.odd)),
    ("type", "a bool as its condition", lambda m: put(m.again.terminator.args, 0, m.count)),
    ("type", "its own storage class", lambda m: setattr(m.table, "literals", (12,))),
    ("signature", "parameters", lambda m: m.twice.parameters.append(copy_of(m.value))),
    ("signature", "result type", lambda m: m.done.terminator.become(op.ReturnValue, [m.count])),
    ("terminator", "in a block's body", lambda m: m.done.body.append(bare(m, op.Return))),
    ("terminator", "is no terminator", lambda m: m.done.terminator.become(op.Nop, [])),
    ("terminator", "needs 2", lambda m: m.again.targets.pop()),
    ("terminator", "a case twice", repeat_case),
    ("terminator", "not a block of", lambda m: put(m.then.targets, 0, stray_block(m))),
    ("terminator", "its merge", lambda m: setattr(m.head.merge, "block", stray_block(m))),
    ("phi", "in a block's body", lambda m: m.join.body.insert(0, m.join.phis.pop())),
    ("phi", "is none", lambda m: m.chosen.become(op.CopyObject, [m.count])),
    ("phi", "each predecessor", lambda m: put(m.chosen.sources, 0, m.body)),
    ("phi", "each predecessor", lambda m: m.chosen.args.pop()),
    ("phi", "each predecessor", lambda m: put(m.again.targets, 0, m.join)),
    ("phi", "another type", lambda m: put(m.chosen.args, 0, m.odd)),
    ("dominance", "every path", lambda m: put(m.next.args, 0, m.then.body[0])),
    ("dominance", "every path", lambda m: put(m.chosen.args, 1, m.then.body[0])),
    ("dominance", "defined later", lambda m: put(m.next.args, 0, m.next)),
    ("dominance", "entry block", lambda m: put(m.again.targets, 0, m.entry)),
    ("tree", "in a graph", lambda m: m.done.body.append(bare(m, opcodes.EXIT_LOOP))),
    ("tree", "both blocks and a tree", lambda m: setattr(m.main, "tree", [])),
]


def loop(m):
    return m.first(opcodes.LOOP)


def switch(m):
    return m.first(opcodes.SWITCH)


def when(m, *then):
    construct = If(m.module.types.void, m.module.constants.number(m.module.types.boolean, 1))
    construct.then = list(then)
    return construct


def skip_a_value(m):
    loop(m).body.insert(0, when(m, bare(m, opcodes.CONTINUE)))


def leave_continuing(m):
    loop(m).continuing.insert(0, when(m, bare(m, op.Return)))


def exit_across_a_loop(m):
    inner = Loop(m.module.types.void)
    inner.body.append(bare(m, opcodes.EXIT_SWITCH))
    switch(m).cases[0].body.insert(0, inner)


IN_TREES = [
    ("tree", "end in a terminator", lambda m: m.main.tree.pop()),
    ("tree", "not the last", lambda m: m.main.tree.append(bare(m, op.Return))),
    ("tree", "in a tree", lambda m: loop(m).body.insert(0, bare(m, op.Branch))),
    ("tree", "one default", lambda m: switch(m).cases.append(Case([], True))),
    ("tree", "a case twice", lambda m: switch(m).cases.append(Case([1], False))),
    ("tree", "cannot leave", lambda m: m.main.tree.insert(-1, when(m, bare(m, opcodes.CONTINUE)))),
    ("tree", "cannot leave", lambda m: switch(m).cases[0].body.append(bare(m, opcodes.EXIT_LOOP))),
    ("tree", "cannot leave", lambda m: loop(m).body.append(bare(m, opcodes.BREAK_IF, m.odd))),
    ("tree", "cannot leave", leave_continuing),
    ("tree", "cannot leave", exit_across_a_loop),
    ("dominance", "%odd is out of sight", lambda m: m.main.tree.insert(-1, copy_of(m.odd))),
    ("dominance", "%odd is out of sight", lambda m: loop(m).body.insert(0, copy_of(m.odd))),
    ("dominance", "out of sight", lambda m: loop(m).body.append(copy_of(m.first(op.FunctionCall)))),
    ("dominance", "out of sight", skip_a_value),
    ("type", "integer as its selector", lambda m: put(switch(m).args, 0, m.odd)),
    ("operands", "0 arguments", lambda m: switch(m).args.clear()),
]


def found(module, flags, rule):
    return [each.message for each in verify(module, flags) if each.rule == rule]


def test_the_sound_modules_pass():
    assert verify(modules.graph(), GRAPH) == verify(modules.tree(), TREE) == []
    assert (least_form(modules.graph()), least_form(modules.tree())) == (GRAPH, TREE)


@pytest.mark.parametrize(("rule", "words", "plant"), IN_GRAPHS)
def test_a_fault_in_a_graph(rule, words, plant):
    module = modules.graph()
    plant(Named(module))
    assert any(words in message for message in found(module, GRAPH, rule))


@pytest.mark.parametrize(("rule", "words", "plant"), IN_TREES)
def test_a_fault_in_a_tree(rule, words, plant):
    module = modules.tree()
    plant(Named(module))
    assert any(words in message for message in found(module, TREE, rule))


def test_a_violation_names_the_function_the_instruction_and_the_rule():
    m = Named(modules.graph())
    m.body.body.remove(m.odd)
    assert [str(each) for each in verify(m.module, GRAPH)] == [
        "in 'main': the operand %odd stands nowhere [definition]\n  BranchConditional %odd"
    ]


def with_atomics():
    m = Named(modules.graph())
    types = m.module.types
    counter = new_variable(m.module, StorageClass.Workgroup, atomic_type(types, False), "", m.main)
    m.module.globals.append(counter)
    return m.module


def with_stage_parameter():
    m = Named(modules.graph())
    add_parameter(m.module, m.main, m.module.types.u32, "index")
    return m.module


def with_stale_interface():
    m = Named(modules.graph())
    m.entry_point.interface.append(m.module.globals.pop())
    return m.module


def with_opencl_builtin():
    before = '%cl = OpExtInstImport "OpenCL.std"'
    body = "%word = OpLoad %uint %data\n%zeros = OpExtInst %uint %cl clz %word"
    return modules.read(kernel_assembly(body, needs=before))


LATE_BLOCK = "br label %first\nsecond:\nbr label %end\nfirst:\nbr label %second\nend:"
HINTED = "br label %loop\nloop:\nbr i1 true, label %loop, label %end, !llvm.loop !0\nend:"
GLOBAL = "@g = addrspace(1) global i32 0"
WITH_FLAG = {
    "GRAPHS": modules.graph,
    "TREES": modules.tree,
    "UNORDERED_BLOCKS": lambda: modules.llvm(LATE_BLOCK),
    "UNREACHABLE_BLOCKS": lambda: modules.llvm("ret void\nnever:"),
    "MERGES": modules.graph,
    "LOOP_HINTS": lambda: modules.llvm(
        HINTED, '!0 = distinct !{!0, !1}\n!1 = !{!"llvm.loop.unroll.disable"}'
    ),
    "TYPED_POINTERS": modules.graph,
    "UNTYPED_POINTERS": lambda: modules.llvm(""),
    "PHYSICAL_ADDRESSES": lambda: modules.llvm("%n = ptrtoint ptr addrspace(1) %data to i64"),
    "VARIABLE_POINTERS": lambda: modules.llvm("%p = load ptr, ptr addrspace(1) %data"),
    "ANY_WIDTHS": lambda: modules.llvm("%n = load [2 x i24], ptr addrspace(1) %data"),
    "BUILTIN_CALLS": lambda: modules.llvm(
        "%n = call i32 @llvm.ctpop.i32(i32 5)", "declare i32 @llvm.ctpop.i32(i32)"
    ),
    "OPENCL_BUILTINS": with_opencl_builtin,
    "CONSTANT_EXPRESSIONS": lambda: modules.llvm(
        "store i64 ptrtoint (ptr addrspace(1) @g to i64), ptr addrspace(1) %data", GLOBAL
    ),
    "MISPLACED_VARIABLES": lambda: modules.llvm("br label %late\nlate:\n%v = alloca i32"),
    "ATOMIC_TYPES": with_atomics,
    "STAGE_PARAMETERS": with_stage_parameter,
    "STALE_INTERFACES": with_stale_interface,
}


def retype_the_table(m):
    """As WGSL's atomics do, with a chain that goes by the old type."""
    build = Builder(m.module)
    word = build.types.pointer(StorageClass.Uniform, build.types.u32)
    m.done.body.append(build.make(op.AccessChain, word, [m.table, build.u32(0), m.count]))
    m.table.type = build.types.pointer(StorageClass.Uniform, build.types.u32)


def take_a_lost_address(m):
    types = m.module.types
    lost = Function(types.function(types.void, []), "lost")
    pointer = types.pointer(StorageClass.CodeSectionINTEL, lost.type)
    m.module.globals.append(Inst(op.ConstantFunctionPointerINTEL, pointer, [lost]))


# The flags that suspend a rule.
SUSPENDING = {
    "UNCHECKED_USES": ("dominance", lambda m: put(m.next.args, 0, m.next)),
    "STALE_ADDRESSES": ("definition", take_a_lost_address),
    "FORWARDS": ("forward", forget_forward),
    "RETYPED_VARIABLES": ("type", retype_the_table),
}


@pytest.mark.parametrize("name", SUSPENDING)
def test_a_flag_suspends_its_rule(name):
    rule, plant = SUSPENDING[name]
    module = modules.graph()
    plant(Named(module))
    assert {each.rule for each in verify(module, GRAPH)} == {rule}
    assert verify(module, GRAPH | getattr(form, name)) == []
    assert least_form(module) == GRAPH | getattr(form, name)


@pytest.mark.parametrize(
    "body",
    [
        "switch i1 true, label %end []\nend:",
        "%v = alloca i1\n%b = load i1, ptr %v\n%c = bitcast i1 %b to <1 x i1>",
    ],
)
def test_a_bool_is_an_integer_only_among_any_widths(body):
    module = modules.llvm(body)
    assert verify(module, form.LLVM_IR) == []
    assert verify(module, form.LLVM_IR & ~form.ANY_WIDTHS) != []


def test_a_retyped_variable_keeps_its_storage_class():
    m = Named(modules.graph())
    retype_the_table(m)
    retype(m.module, m.table, StorageClass.StorageBuffer, m.table.type.element)
    assert found(m.module, -1, "type")


def test_every_flag_is_tested_and_named():
    names = form.form_name(-1).split(" | ")
    assert sorted(names) == sorted([*WITH_FLAG, *SUSPENDING])
    assert [getattr(form, name) for name in names] == [1 << bit for bit in range(len(names))]


@pytest.mark.parametrize("name", WITH_FLAG)
def test_what_the_form_excludes(name):
    flag = getattr(form, name)
    module = WITH_FLAG[name]()
    assert verify(module, -1) == []
    assert [each.message for each in verify(module, ~flag)] == [f"the form excludes {name}"]


def test_verifying_leaves_block_numbers_and_marks():
    m = Named(modules.graph())
    m.join.index = m.odd.mark = 77
    verify(m.module, GRAPH)
    assert m.join.index == m.odd.mark == 77


def test_depth_takes_no_stack():
    m = Named(modules.tree())
    nest = when(m)
    for _ in range(5000):
        nest = when(m, nest)
    m.main.tree.insert(-1, nest)
    assert verify(m.module, TREE) == []


def test_a_variadic_call_is_checked_as_far_as_it_has_parameters():
    before = "@text = addrspace(2) constant i8 0\ndeclare i32 @printf(ptr addrspace(2), ...)"
    body = "%call = call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @text, i32 1)"
    m = Named(modules.llvm(body, before))
    assert verify(m.module, form.LLVM_IR) == []
    assert found(m.module, ~form.BUILTIN_CALLS, "form")
    m.call.args[1] = m.data
    assert found(m.module, form.LLVM_IR, "type")
