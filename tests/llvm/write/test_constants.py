"""Numbers keep their bits, and specialization constants come to what every LLVM reads."""

import pytest

import spirula
from llvm.write.modules import assert_holds, module, written


def holding(values):
    """Declarations of a global for each pair of a type and a constant, named by its position."""
    declarations, annotations = "", ""
    for n, (type, constant) in enumerate(values):
        declarations += f"%k{n} = {constant.replace('$', type)}\n"
        declarations += f"%p{n} = OpTypePointer CrossWorkgroup {type}\n"
        declarations += f"%g{n} = OpVariable %p{n} CrossWorkgroup %k{n}\n"
        annotations += f'OpName %g{n} "g{n}"\n'
    return declarations, annotations


def check(cases, before="", annotations="", **options):
    declarations, names = holding([case[:2] for case in cases])
    listing = written(module("", before + declarations, names + annotations), **options)
    start = "@g{} = internal addrspace(1) global {}\n"
    assert_holds(listing, *[start.format(n, case[2]) for n, case in enumerate(cases)])


def test_numbers_keep_their_bits():
    before = """
        %i4 = OpTypeInt 4 0
        %i96 = OpTypeInt 96 0
        %brain = OpTypeFloat 16 BFloat16KHR
        %quote = OpConstant %i8 34
        %high = OpConstant %i8 200
        %text = OpTypeArray %i8 %c2
    """
    cases = [
        ("%i4", "OpConstant $ 9", "i4 -7"),
        ("%i64", "OpConstant $ 0x8000000000000000", "i64 -9223372036854775808"),
        ("%i64", "OpConstant $ 0x7FFFFFFFFFFFFFFF", "i64 9223372036854775807"),
        ("%i96", "OpConstant $ !0 !0x80000000 !1", f"i96 {3 << 63}"),
        ("%i96", "OpConstant $ !0xFFFFFFFE !0xFFFFFFFF !0xFFFFFFFF", "i96 -2"),
        ("%f16", "OpConstant $ -2", "half 0xHC000"),
        ("%brain", "OpConstant $ !0x3F80", "bfloat 0xR3F80"),
        ("%f32", "OpConstant $ 0.1", "float 0x3FB99999A0000000"),
        ("%f32", "OpConstant $ !0x7FA00001", "float 0x7FF4000020000000"),
        ("%f32", "OpConstant $ !1", "float 0x36A0000000000000"),
        ("%f64", "OpConstant $ -0.0", "double -0.000000e+00"),
        ("%f64", "OpConstant $ !1 !0xFFF80000", "double 0xFFF8000000000001"),
        ("%bool", "OpConstantTrue $", "i1 true"),
        ("%text", "OpConstantComposite $ %quote %high", r'[2 x i8] c"\22\C8"'),
        ("%v2", "OpConstantCompositeReplicateEXT $ %c3", "<2 x i32> <i32 3, i32 3>"),
        ("%global", "OpConstantNull $", "ptr addrspace(1) null"),
    ]
    check(cases, before)


def test_operations_are_folded_with_the_given_values():
    before = """
        %n = OpSpecConstant %i32 2
        %kept = OpSpecConstant %i32 5
        %x = OpSpecConstant %f32 1
        %flag = OpSpecConstantFalse %bool
        %both = OpSpecConstantComposite %v2 %n %kept
        %length = OpSpecConstantOp %i32 SNegate %n
        %sized = OpTypeArray %i8 %length
        %odd = OpConstant %i64 0x1000001000000001
    """
    ids = "OpDecorate %n SpecId 1\nOpDecorate %x SpecId 2\nOpDecorate %flag SpecId 3\n"
    cases = [
        ("%i32", "OpSpecConstantOp $ IMul %n %kept", "i32 -15"),
        ("%i32", "OpSpecConstantOp $ SMod %n %kept", "i32 2"),
        ("%f32", "OpSpecConstantOp $ FMul %x %x", "float 6.250000e+00"),
        ("%f32", "OpSpecConstantOp $ ConvertSToF %n", "float -3.000000e+00"),
        ("%f32", "OpSpecConstantOp $ ConvertUToF %odd", "float 0x43B0000020000000"),
        ("%i32", "OpSpecConstantOp $ ConvertFToS %x", "i32 2"),
        ("%i32", "OpSpecConstantOp $ Select %flag %c1 %c2", "i32 1"),
        ("%i64", "OpSpecConstantOp $ Bitcast %both", f"i64 {0x5FFFFFFFD}"),
        ("%i32", "OpSpecConstantOp $ CompositeExtract %both 1", "i32 5"),
        ("%sized", "OpConstantNull $", "[3 x i8] zeroinitializer"),
    ]
    check(cases, before, ids + "OpDecorate %kept SpecId 4", spec={1: -3, 2: 2.5, 3: True})


ADDRESSES = """
    %array = OpTypeArray %i32 %c4
    %to_array = OpTypePointer CrossWorkgroup %array
    %generic = OpTypePointer Generic %i32
    %table = OpVariable %to_array CrossWorkgroup
    %third = OpSpecConstantOp %global InBoundsAccessChain %table %c2
    %address = OpSpecConstantOp %i64 ConvertPtrToU %third
    %eight = OpConstant %i64 8
"""


def test_addresses_stay_expressions():
    third = "getelementptr inbounds ([4 x i32], ptr addrspace(1) @t, i32 0, i32 2)"
    address = f"ptrtoint (ptr addrspace(1) {third} to i64)"
    cast = f"ptr addrspace(4) addrspacecast (ptr addrspace(1) {third} to ptr addrspace(4))"
    cases = [
        ("%generic", "OpSpecConstantOp $ PtrCastToGeneric %third", cast),
        ("%i64", "OpSpecConstantOp $ ISub %address %eight", f"i64 sub (i64 {address}, i64 8)"),
        ("%global", "OpSpecConstantOp $ Bitcast %table", "ptr addrspace(1) @t"),
    ]
    check(cases, ADDRESSES, 'OpName %table "t"')


def test_an_expression_that_llvm_lacks_is_computed_in_the_function():
    product = "%product = OpSpecConstantOp %i64 IMul %address %eight\n"
    body = "%low = OpUConvert %i32 %product\nOpStore %words %low"
    assert_holds(written(module(body, ADDRESSES + product)), " = mul i64 ptrtoint (")


def test_a_saturated_conversion_is_not_folded_as_a_plain_one():
    declarations = "%big = OpConstant %i32 300\n%x = OpSpecConstantOp %i8 UConvert %big"
    source = module("%y = OpIAdd %i8 %x %x", declarations, "OpDecorate %x SaturatedConversion")
    assert_holds(written(source), "convert_uchar_satj(i32 300)")


def test_a_layout_follows_the_given_length_of_an_array():
    declarations = """
        %n = OpSpecConstant %i32 2
        %array = OpTypeArray %i32 %n
        %record = OpTypeStruct %array %i32
        %to_record = OpTypePointer CrossWorkgroup %record
        %g = OpVariable %to_record CrossWorkgroup
        %last = OpSpecConstantOp %global AccessChain %g %c1
    """
    annotations = "OpDecorate %n SpecId 1\nOpMemberDecorate %record 1 Offset 20"
    source = module("%size = OpSizeOf %i32 %g\nOpStore %last %size", declarations, annotations)
    assert_holds(written(source, spec={1: 5}), "store i32 24,")


def test_such_an_expression_is_refused_in_an_initializer():
    declarations, _ = holding([("%i64", "OpSpecConstantOp $ IMul %address %eight")])
    with pytest.raises(spirula.Unsupported, match="OpIMul cannot be written as a constant"):
        spirula.translate(module("", ADDRESSES + declarations), to="llvm")


def test_values_that_do_not_fit_or_have_no_constant():
    source = module("", "%n = OpSpecConstant %i8 2", "OpDecorate %n SpecId 1")
    with pytest.raises(spirula.InvalidInput, match="cannot be 256"):
        spirula.translate(source, to="llvm", spec={1: 256})
    warnings = spirula.translate(source, to="llvm", spec={9: 1}).warnings
    assert [warning.message for warning in warnings] == ["no specialization constant has the id 9"]


def test_a_long_chain_of_expressions_does_not_recurse():
    chain = "".join(
        f"%e{n + 1} = OpSpecConstantOp %global PtrAccessChain %e{n} %c1\n" for n in range(3000)
    )
    declarations = f"%e0 = OpVariable %global CrossWorkgroup\n{chain}"
    listing = written(module("OpStore %e3000 %c1", declarations))
    assert listing.count(" = getelementptr i32") > 2900


@pytest.mark.parametrize("part", ["OpConstant %f32 0", "OpConstantNull %f32"])
def test_a_replicated_zero_may_have_any_length(part):
    declarations, annotations = holding([("%array", "OpConstantCompositeReplicateEXT $ %part")])
    before = f"%n = OpConstant %i32 100000\n%array = OpTypeArray %f32 %n\n%part = {part}\n"
    listing = written(module("", before + declarations, annotations))
    assert_holds(listing, "[100000 x float] zeroinitializer")
