"""Nothing recurses on the depth of an input.

The chains are longer than Python is allowed to recurse, so the interpreted build would show it, and
`--long` makes them long enough to overflow the compiled build's stack.
"""

import contextlib
import sys
import traceback

import pytest

import spirula
from referees import tools
from snippets import kernel, shader

DEPTH = 350
DATA = "ptr addrspace(1) %data"
DEBUG = """
!llvm.dbg.cu = !{!cu}
!llvm.module.flags = !{!version}
!version = !{i32 2, !"Debug Info Version", i32 3}
!file = !DIFile(filename: "a.cl", directory: "/")
!cu = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !file, emissionKind: FullDebug)
!signature = !DISubroutineType(types: !{null, !0})
!main = distinct !DISubprogram(name: "k", file: !file, type: !signature, spFlags: DISPFlagDefinition, unit: !cu)
"""  # noqa: E501


def links(depth, form):
    """A line for each link: `n` is its number, and `m` that of the next."""
    return "".join(form.format(n=n, m=n + 1) + "\n" for n in range(depth))


def with_debug(body, nodes):
    text = kernel(body).replace("%data) {", "%data) !dbg !main {") + DEBUG + nodes
    for number, name in enumerate(["cu", "version", "file", "signature", "main", "at"]):
        text = text.replace(f"!{name}", f"!{9_000_000 + number}")
    return text


def debug_types(depth):
    link = "!{n} = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !{m}, size: 64)"
    return with_debug("", links(depth, link) + f'!{depth} = !DIBasicType(name: "int", size: 32)')


def debug_scopes(depth):
    nodes = '!0 = !DIBasicType(name: "int", size: 32)\n!at = !DILocation(line: 1, scope: !1)\n'
    link = "!{n} = distinct !DILexicalBlock(scope: !{m}, file: !file)"
    nodes += (
        links(depth, link).partition("\n")[2] + f"!{depth} = distinct !DILexicalBlock(scope: !main)"
    )
    return with_debug(f"store i32 1, {DATA}, !dbg !at", nodes)


def debug_inlining(depth):
    nodes = '!0 = !DIBasicType(name: "int", size: 32)\n'
    link = "!{n} = distinct !DILocation(line: 1, scope: !main, inlinedAt: !{m})"
    nodes += (
        links(depth, link).partition("\n")[2] + f"!{depth} = !DILocation(line: 1, scope: !main)"
    )
    return with_debug(f"store i32 1, {DATA}, !dbg !1", nodes)


def addresses(depth):
    link = "%p{m} = getelementptr i32, ptr addrspace(1) %p{n}, i32 1"
    first = f"%p0 = getelementptr i32, {DATA}, i32 0\n"
    return kernel(first + links(depth, link) + f"store i32 1, ptr addrspace(1) %p{depth}")


def pointers_in_memory(depth):
    link = "%p{m} = load ptr addrspace(1), ptr addrspace(1) %p{n}"
    first = f"%p0 = getelementptr i32, {DATA}, i32 0\n"
    return kernel(first + links(depth, link) + f"store i32 1, ptr addrspace(1) %p{depth}")


def globals_(depth):
    link = "@g{n} = addrspace(1) global ptr addrspace(1) @g{m}"
    before = links(depth, link) + f"@g{depth} = addrspace(1) global i32 0"
    return kernel("store i32 1, ptr addrspace(1) @g0", before)


def aliases(depth):
    link = "@g{n} = alias i32, ptr addrspace(1) @g{m}"
    before = links(depth, link) + f"@g{depth} = addrspace(1) global i32 0"
    return kernel("store i32 1, ptr addrspace(1) @g0", before)


def calls(depth):
    link = "define void @f{n}() {{\ncall void @f{m}()\nret void\n}}"
    return kernel(
        "call void @f0()", links(depth, link) + f"define void @f{depth}() {{\nret void\n}}"
    )


def typed_pointers(depth):
    before = links(depth, "%s{n} = type {{%s{m}*}}") + f"%s{depth} = type {{i32}}"
    return kernel("%a = alloca %s0", before).replace(DATA, "i32 addrspace(1)* %data")


def mangled(depth):
    name = f"_Z3abs{'P' * depth}i"
    return kernel(f"call i32 @{name}(i32 1)", f"declare i32 @{name}(i32)")


def specializations(depth):
    before = "%c0 = OpSpecConstant %uint 1\n"
    before += links(depth, "%c{m} = OpSpecConstantOp %uint IAdd %c{n} %c0")
    before += f"%a = OpTypeArray %uint %c{depth}\n%p = OpTypePointer Workgroup %a\n"
    before += "%v = OpVariable %p Workgroup\n%q = OpTypePointer Workgroup %uint"
    return shader(f"%e = OpAccessChain %q %v %c0\nOpStore %e %c{depth}", before)


def copies(depth):
    body = "%v0 = OpVariable %p Function\n" + links(depth, "%v{m} = OpCopyObject %p %v{n}")
    return shader(body + f"OpStore %v{depth} %yes", "%p = OpTypePointer Function %bool")


def forward_pointers(depth):
    before = links(depth + 1, "OpTypeForwardPointer %p{n} CrossWorkgroup")
    before += links(depth, "%s{n} = OpTypeStruct %p{m}\n%p{n} = OpTypePointer CrossWorkgroup %s{n}")
    before += f"%p{depth} = OpTypePointer CrossWorkgroup %uint\n%action = OpTypeFunction %void %p0"
    return kernel_module(
        before, "%x = OpFunctionParameter %p0\n%entry = OpLabel\n%y = OpLoad %s0 %x"
    )


def constant_operations(depth):
    before = "%c0 = OpConstant %uint 1\n" + links(
        depth, "%c{m} = OpSpecConstantOp %uint IAdd %c{n} %c0"
    )
    before += "%p = OpTypePointer CrossWorkgroup %uint\n%action = OpTypeFunction %void %p\n"
    before += f"%g = OpVariable %p CrossWorkgroup %c{depth}"
    return kernel_module(
        before, f"%x = OpFunctionParameter %p\n%entry = OpLabel\nOpStore %x %c{depth}"
    )


def kernel_module(before, body):
    return (
        "OpCapability Addresses\nOpCapability Kernel\nOpMemoryModel Physical32 OpenCL\n"
        'OpEntryPoint Kernel %main "main"\n%void = OpTypeVoid\n%uint = OpTypeInt 32 0\n'
        f"{before}\n%main = OpFunction %void None %action\n{body}\nOpReturn\nOpFunctionEnd\n"
    )


LLVM = [debug_types, debug_scopes, debug_inlining, addresses, pointers_in_memory, globals_, aliases]
LLVM += [calls, typed_pointers, mangled]
SPIRV = [specializations, copies, forward_pointers, constant_operations]


@pytest.fixture
def depth(long_run):
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(len(traceback.extract_stack()) + DEPTH)
    yield 100_000 if long_run else DEPTH
    sys.setrecursionlimit(limit)


def attempt(source, target, **options):
    with contextlib.suppress(spirula.Unsupported):
        return spirula.translate(source, target, **options).data
    return None


@pytest.mark.parametrize("make", LLVM)
def test_llvm(make, depth):
    text = make(depth)
    attempt(text, "wgsl")
    module = attempt(text, "opencl")
    assert module is None or attempt(module, "llvm")


def test_bitcode_constants():
    value = "i64 sub (" * 1100 + "i64 ptrtoint (ptr addrspace(1) @g to i64)" + ", i64 1)" * 1100
    bitcode = tools.llvm_as(kernel(f"store {value}, {DATA}", "@g = addrspace(1) global i32 0"))
    attempt(bitcode, "wgsl")
    assert attempt(attempt(bitcode, "opencl"), "llvm")


@pytest.mark.parametrize("make", SPIRV)
def test_spirv(make, depth):
    module = spirula.translate(make(depth)).data
    for target in ("wgsl", "llvm", "tree"):
        attempt(module, target)
    attempt(module, None, entry="main")
