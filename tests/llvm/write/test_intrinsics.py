"""Imports with the names that LLVM reserves are right or refused."""

import pytest

import spirula
from llvm.write.modules import assert_holds, module, written
from referees import tools
from spirula.cli.llvm_spirv import main as llvm_spirv
from spirula.passes.to_llvm.builtin_calls import intrinsics


def importing(rows, declarations="", head=""):
    """Each row is a name and its types, the result first. The kernel calls them all."""
    annotations = functions = body = ""
    signatures = {}
    for at, (name, types) in enumerate(rows):
        result, *parameters = ids = [f"%{type}" for type in types.split()]
        signature = signatures.setdefault(" ".join(ids), f"%type{at}")
        annotations += f'OpDecorate %callee{at} LinkageAttributes "llvm.{name}" Import\n'
        functions += f"%callee{at} = OpFunction {result} None {signature}\n"
        for position, type in enumerate(parameters):
            functions += f"%callee{at}_{position} = OpFunctionParameter {type}\n"
            body += f"%a{at}_{position} = OpUndef {type}\n"
        functions += "OpFunctionEnd\n"
        arguments = " ".join(
            "%true" if type == "%bool" else f"%a{at}_{position}"
            for position, type in enumerate(parameters)
        )
        body += f"%r{at} = OpFunctionCall {result} %callee{at} {arguments}\n"
    types = "".join(f"{id} = OpTypeFunction {ids}\n" for ids, id in signatures.items())
    return module(body, types + declarations, annotations, functions, head)


IRREGULAR = [
    ("abs.i32", "i32 i32 bool"),
    ("ctlz.v2i32", "v2 v2 bool"),
    ("cttz.i8", "i8 i8 bool"),
    ("bswap.i16", "i16 i16"),
    ("bswap.v3i32", "v3 v3"),
    ("powi.v2f32.i32", "vf vf i32"),
    ("ldexp.v2f32.v2i32", "vf vf v2"),
    ("memcpy.p1.p0.i32", "void global private i32 bool"),
    ("memmove.p1.p1.i64", "void global global i64 bool"),
    ("memset.p0.i64", "void private i8 i64 bool"),
]


def test_every_known_type_is_llvms():
    widths = {0: "void", 1: "bool", 64: "i64"}
    rows = [(name, " ".join(map(widths.get, each))) for name, each in intrinsics._FIXED.items()]
    rows += IRREGULAR
    irregular = {name.split(".")[0] for name, _ in IRREGULAR}
    for name, (kind, shape) in intrinsics._OVERLOADED.items():
        if name in irregular:
            continue
        types = {"f16": "f16", "v2f32": "vf"} if kind == "f" else {"i1": "bool", "v3i32": "v3"}
        rows += [(f"{name}.{end}", f"{type} " * shape.count("T")) for end, type in types.items()]
    rows.append(("acme.count", "i32 f32"))
    listing = written(importing(rows))
    assert_holds(listing, *[f"@llvm.{name}(" for name, _ in rows])


@pytest.mark.parametrize(
    "name, types",
    [
        ("fabs.f32", "i32 i32"),
        ("fabs.f32", "f32 f32 f32"),
        ("fabs.f32", "f64 f64"),
        ("fma.f32", "f32 f32 f64 f32"),
        ("ctpop.i32", "void"),
        ("bswap.i8", "i8 i8"),
        ("ctlz.i32", "i32 i32"),
        ("powi.v2f32.v2i32", "vf vf v2"),
        ("memcpy.p0.p0.i64", "void global global i64 bool"),
        ("memset.p1.i64", "void global i32 i64 bool"),
        ("trap", "i32"),
        ("readcyclecounter", "f64"),
    ],
)
def test_a_wrong_type_is_refused_even_if_vouched_for(name, types):
    source = importing([(name, types)]).encode()
    with pytest.raises(spirula.InvalidInput, match="does not have that intrinsic's type"):
        llvm_spirv.translate(["-r", "--spirv-allow-unknown-intrinsics"], source)


@pytest.mark.parametrize(
    "name", ["memcpy.inline.p0.p0.i64", "dbg.value", "fabs", "amdgcn.workitem.id.x"]
)
def test_a_type_that_is_not_known_is_refused(name):
    with pytest.raises(spirula.Unsupported, match="is not known"):
        spirula.translate(importing([(name, "i32")]), to="llvm")


def test_a_name_from_the_time_of_typed_pointers():
    source = importing([("memmove.p1i8.p1i8.i64", "void global global i64 bool")])
    assert_holds(written(source), "call void @llvm.memmove.p1.p1.i64(")


def test_an_immediate_must_be_a_constant():
    source = importing([("ctlz.i32", "i32 i32 bool")]).replace("%a0_0 %true", "%a0_0 %a0_1")
    with pytest.raises(spirula.InvalidInput, match="is not a constant"):
        spirula.translate(source, to="llvm")


def test_the_user_may_vouch_for_a_type():
    source = importing([("lround.i32.f32", "i32 f32")]).encode()
    bitcode = llvm_spirv.translate(["-r", "--spirv-allow-unknown-intrinsics=llvm.lround"], source)
    assert "call i32 @llvm.lround.i32.f32(" in tools.llvm_dis(bitcode, 19)
    with pytest.raises(spirula.Unsupported, match="is not known"):
        llvm_spirv.translate(["-r", "--spirv-allow-unknown-intrinsics=llvm.other"], source)


def test_an_intrinsic_has_no_address():
    declarations = """
        %code = OpTypePointer CodeSectionINTEL %type0
        %address = OpConstantFunctionPointerINTEL %code %callee0
    """
    head = 'OpCapability FunctionPointersINTEL\nOpExtension "SPV_INTEL_function_pointers"'
    source = importing([("acme.count", "i32")], declarations, head)
    source = source.replace("OpReturn", "%n = OpConvertPtrToU %i64 %address\nOpReturn")
    with pytest.raises(spirula.Unsupported, match="has no address"):
        spirula.translate(source, to="llvm")


@pytest.mark.parametrize("name", ["llvm.used", "llvm.global_ctors"])
@pytest.mark.parametrize("linkage", ["Import", "Export"])
def test_a_list_of_another_type_is_refused(name, linkage):
    declarations = """
        %array = OpTypeArray %i32 %c2
        %pointer = OpTypePointer CrossWorkgroup %array
        %list = OpVariable %pointer CrossWorkgroup
    """
    source = module("", declarations, f'OpDecorate %list LinkageAttributes "{name}" {linkage}')
    with pytest.raises(spirula.Unsupported, match="is not the array"):
        spirula.translate(source, to="llvm")


@pytest.mark.parametrize("name", ["memcpy.p1.p1.i32", "memcpy.p1i8.p1i8.i32"])
def test_an_import_of_an_intrinsic_that_spirula_calls_too(name):
    source = importing([(name, "void global global i32 bool")])
    source = source.replace("OpReturn", "OpCopyMemorySized %words %words %c4\nOpReturn")
    listing = written(source)
    assert listing.count("call void @llvm.memcpy.p1.p1.i32(") == 2
