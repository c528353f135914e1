"""Text and bitcode of one module give one result, whoever wrote them."""

import csv
import struct

import pytest

import spirula
from llvm.read import HEADER, SAMPLER, read, translate_both
from referees import tools
from spirula.grammar.extensions import all_extensions
from spirula.ir.printer import Printer, block_name

SOURCE = """
typedef struct node { global struct node *next[2]; char tag; float3 place; } node;
constant sampler_t nearest = CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP;
constant short table[] = {3, -1, 4, 1, -5};

static node moved(node n, float by) { n.place += by; return n; }

__attribute__((reqd_work_group_size(8, 1, 1)))
kernel void walk(global node *nodes, read_only image2d_t image, local float *scratch, int count) {
    event_t copied = async_work_group_copy(scratch, (global float *)nodes, 8, 0);
    wait_group_events(1, &copied);
    global node *at = nodes + get_global_id(0);
    #pragma unroll 2
    for (int step = 0; at && step < count; step++) {
        *at = moved(*at, read_imagef(image, nearest, (int2)(step, 0)).x * scratch[step]);
        switch (at->tag) { case 1: case 5: at->tag = table[step % 5]; break; case 9: return; }
        at = at->next[at->tag & 1];
    }
}
"""


def test_the_sampler():
    translate_both(SAMPLER)


@pytest.mark.parametrize("flags", ["-O0 -g", "-O2", "-O3 -g", "-O1 --target=spir"])
@pytest.mark.parametrize("version", [14, 19, 22])
def test_clang(version, flags):
    text = tools.clang(version, SOURCE, flags.split())
    bitcode = tools.clang(version, SOURCE, flags.split(), bitcode=True)
    module = spirula.translate(text, to="opencl", check=True).data
    tools.spirv_val(module)
    assert spirula.translate(bitcode, to="opencl", check=True).data == module


def test_alignments_that_text_leaves_out():
    types = ["i8", "i16", "i64", "i24", "double", "<3 x float>", "ptr", "[3 x i64]", "{ i8, i16 }"]
    body = "".join(
        f"%a{n} = alloca {type}\n%v{n} = load {type}, ptr %p\nstore {type} %v{n}, ptr %a{n}\n"
        for n, type in enumerate([*types, "<{ i8, i64 }>"])
    )
    for layout in ("", "e-i64:64-v96:128", "e-i16:16:64-f64:32-a:16:32"):
        text = (
            f'{HEADER}target datalayout = "{layout}"\ndefine void @f(ptr %p) {{{body} ret void }}'
        )
        assert describe(read(text)) == describe(read(tools.llvm_as(text)))


def test_constants_that_llvm_simplifies():
    constants = [
        "i32 add (i32 1, i32 2)",
        "i8 trunc (i32 257 to i8)",
        "float bitcast (i32 1065353216 to float)",
        "i64 ptrtoint (ptr addrspace(1) null to i64)",
        "ptr addrspace(1) inttoptr (i64 0 to ptr addrspace(1))",
        "ptr addrspace(1) getelementptr ([2 x i32], ptr addrspace(1) @g, i64 0, i64 0)",
        "ptr addrspace(4) addrspacecast (ptr addrspace(1) undef to ptr addrspace(4))",
        "<2 x i32> <i32 0, i32 0>",
        "<2 x float> splat (float -0.0)",
        "[2 x i8] [i8 undef, i8 poison]",
        '[2 x i8] c"\\00\\00"',
        "i64 -9223372036854775808",
    ]
    body = "".join(f"store {constant}, ptr addrspace(1) %p\n" for constant in constants)
    translate_both(
        f"{HEADER}@g = addrspace(1) global [2 x i32] zeroinitializer\n"
        f"define spir_kernel void @k(ptr addrspace(1) %p) {{{body} ret void }}"
    )


def test_wrapped_bitcode():
    bitcode = tools.llvm_as(SAMPLER)
    wrapped = struct.pack("<5I", 0x0B17C0DE, 0, 20, len(bitcode), 0) + bitcode + bytes(12)
    assert describe(read(wrapped)) == describe(read(bitcode))


def test_line_endings_and_layout_do_not_matter():
    squeezed = SAMPLER.replace("\n  ", " /* a comment } */ ").replace("; preds = %defines", "")
    for text in (SAMPLER.replace("\n", "\r\n"), SAMPLER.replace("  ", "\t").rstrip(), squeezed):
        assert describe(read(text)) == describe(read(SAMPLER))


def test_the_corpus_reads_alike_or_is_refused(shared, long_run):
    folder = shared / "corpus" / "llvm-ir"
    with open(folder / "manifest.tsv") as manifest:
        paths = [row["path"] for row in csv.DictReader(manifest, delimiter="\t")]
    # To allow that extension is to have its functions refused, and they should be read too.
    allowed = [name for name in all_extensions() if name != "SPV_INTEL_vector_compute"]
    refused = []
    for position, path in enumerate(paths):
        text = (folder / path).read_text(errors="surrogateescape")
        try:
            module = read(text, allowed)
        except spirula.Error as error:
            assert error.diagnostics[0].line and error.diagnostics[0].help, path
            refused.append(path)
            continue
        if long_run or position % 8 == 0:
            assert describe(read(tools.llvm_as(text), allowed)) == describe(module), path
    assert [path for path in refused if "/extensions/" not in path] == [
        "test/transcoding/BuildNDRange_2.ll"  # It has an alloca in global memory.
    ]
    assert len(refused) <= 12


def describe(module):
    """The IR as lines, but for what llvm-as upgrades: intrinsics' names and lifetimes' sizes."""
    printer = Printer()

    def line(inst):
        return printer.instruction(inst), inst.flags, annotations(inst.decorations or [])

    def annotations(some):
        return [(one.kind, one.literals) for one in some]

    lines = [line(inst) for inst in module.globals + module.source_notes]
    lines += [(entry.name, annotations(entry.modes)) for entry in module.entry_points]
    for function in module.functions:
        if function.name.startswith("llvm."):
            continue
        lines += [line(function), function.control, function.parameter_type_names]
        lines += [line(parameter) for parameter in function.parameters]
        lines += [
            (block_name(b), b.loop_hint, [t.index for t in b.targets]) for b in function.blocks
        ]
        for inst in function.instructions():
            callee = inst.args[0].name if inst.args else ""
            if callee.startswith("llvm."):
                last = [printer.value(arg) for arg in inst.args[1:][-1:]]
                lines.append((callee.split(".")[1], inst.literals, last))
            else:
                lines.append(line(inst))
    return lines
