"""A small file that speaks of something huge is translated or refused, and costs little."""

import pytest

from fuzzing.mutate_bitcode import Bitcode, Bits, Block, Entry, record
from referees import tools
from robustness import capped
from snippets import kernel, shader

HUGE = 2**31
TYPE_BLOCK, FUNCTION_BLOCK, STRING_TABLE = 17, 12, 23
POINTER = "ptr addrspace(1) %data"
ARRAY = f"[{HUGE} x i32]"
# A struct with 2**60 leaves.
DOUBLING = "%s0 = type {i32}\n" + "".join(f"%s{n + 1} = type {{%s{n}, %s{n}}}\n" for n in range(60))
CHAIN = "".join(f"!{n} = !{{!{n + 1}}}\n" for n in range(5000)) + "!5000 = !{!0}\n"

KERNELS = {
    "zero table": kernel(
        f"%i = load i32, {POINTER}\n%p = getelementptr i32, ptr addrspace(2) @g, i32 %i\n"
        f"%x = load i32, ptr addrspace(2) %p\nstore i32 %x, {POINTER}",
        f"@g = addrspace(2) constant {ARRAY} zeroinitializer",
    ),
    "stored zero": kernel(f"store {ARRAY} zeroinitializer, {POINTER}"),
    "stored odd zero": kernel(f"store [{HUGE} x i33] zeroinitializer, {POINTER}"),
    "changed zero": kernel(
        f"%a = insertvalue {ARRAY} zeroinitializer, i32 1, 5\nstore {ARRAY} %a, {POINTER}"
    ),
    "copied array": kernel(f"%a = load {ARRAY}, {POINTER}\nstore volatile {ARRAY} %a, {POINTER}"),
    "allocation": kernel(f"%a = alloca i32, i64 {HUGE}\nstore volatile i32 1, ptr %a"),
    "fill": kernel(
        f"call void @llvm.memset.p1.i64({POINTER}, i8 7, i64 {HUGE}, i1 false)",
        "declare void @llvm.memset.p1.i64(ptr addrspace(1), i8, i64, i1)",
    ),
    "doubling struct": kernel(f"store %s60 zeroinitializer, {POINTER}", DOUBLING),
    "doubling variable": kernel(
        f"%a = alloca %s28\n%v = load %s28, {POINTER}\nstore volatile %s28 %v, ptr %a", DOUBLING
    ),
    "metadata chain": kernel(
        "br label %loop\nloop:\nbr i1 undef, label %loop, label %end, !llvm.loop !0\nend:"
    )
    + CHAIN,
    "value number": kernel(f"%4000000000 = load i32, {POINTER}") + "!4000000000 = !{}\n",
}


def _private(type, declarations):
    before = f"{declarations}\n%null = OpConstantNull {type}\n%p = OpTypePointer Private {type}"
    return shader(
        "%x = OpLoad " + type + " %v\nOpStore %v %x", f"{before}\n%v = OpVariable %p Private %null"
    )


SHADERS = {
    "null array": _private("%a", f"%n = OpConstant %uint {HUGE - 1}\n%a = OpTypeArray %uint %n"),
    "doubling struct": _private(
        "%s60",
        "%s0 = OpTypeStruct %uint\n"
        + "".join(f"%s{n + 1} = OpTypeStruct %s{n} %s{n}\n" for n in range(60)),
    ),
    "doubling constant": shader(
        "%x = OpCopyObject %s60 %c60",
        "%s0 = OpTypeStruct %bool\n%c0 = OpConstantComposite %s0 %yes\n"
        + "".join(
            f"%s{n + 1} = OpTypeStruct %s{n} %s{n}\n"
            f"%c{n + 1} = OpConstantComposite %s{n + 1} %c{n} %c{n}\n"
            for n in range(60)
        ),
    ),
    "last id": shader("%4194302 = OpLogicalNot %bool %yes"),
}


# One child takes all the inputs, and names each before it starts on it.
TO_EVERY_TARGET = """
import pathlib, sys, spirula

def attempt(source, target):
    try:
        return spirula.translate(source, target).data
    except spirula.Unsupported:
        return None

for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    print(path.name, file=sys.stderr, flush=True)
    attempt(path, "wgsl")
    if module := attempt(path, None):
        attempt(module, "llvm")
        attempt(module, "tree")
"""


@pytest.mark.parametrize("texts", [KERNELS, SHADERS], ids=["kernels", "shaders"])
def test_huge_things(texts, tmp_path):
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    status, said = capped.python("-c", TO_EVERY_TARGET, tmp_path, seconds=5 * capped.CPU_SECONDS)
    assert (status, said.splitlines()) == (0, sorted(texts))


def with_first_record(block_id, make):
    """Bitcode in which `make(block, entry)` stands for the first record of a block."""
    module = Bitcode(tools.llvm_as(kernel(f"store i32 1, {POINTER}")))
    blocks = [module.top]
    for block in blocks:
        blocks += [entry for entry in block.entries if isinstance(entry, Block)]
    (block,) = (block for block in blocks if block.id == block_id)
    entry = next(entry for entry in block.entries if getattr(entry, "values", None))
    return module.rewritten({id(entry): [make(block, entry)]}, module.chains[id(block)])


def raw(block, kind, *fields, blob=None):
    out = Bits()
    out.put(kind, block.width)
    for field in fields:
        out.put_vbr(field, 6)
    return Entry(out.bits, out.at, None, blob)


BITCODE = {
    "number of types": (TYPE_BLOCK, lambda block, _: record(block, [1, 2**40])),
    "number of blocks": (FUNCTION_BLOCK, lambda block, _: record(block, [1, HUGE])),
    "number of operands": (FUNCTION_BLOCK, lambda block, _: raw(block, 3, 1, HUGE)),
    "size of a blob": (STRING_TABLE, lambda block, _: raw(block, 4, HUGE, blob=b"main")),
}


@pytest.mark.parametrize("name", BITCODE)
def test_counts_in_bitcode(name, tmp_path):
    status, said = capped.translate(tmp_path, with_first_record(*BITCODE[name]), "opencl")
    assert "out of memory" not in said
    assert status == 1 or (status, name) == (0, "number of types"), said  # That one is a hint.
