"""Each predicate holds for exactly the instructions whose names say so."""

import re

import pytest

from spirula.grammar import glsl_std, op, opencl_std
from spirula.grammar.instructions import INSTRUCTIONS
from spirula.ir import opcodes
from spirula.ir.opcodes import TYPE_OPERAND

SETS = {0: "", opencl_std.FIRST: "cl.", glsl_std.FIRST: "glsl."}
TREE = "IF SWITCH LOOP EXIT_SWITCH EXIT_LOOP CONTINUE BREAK_IF UNIFORM_LOAD"
CUDA = "WARP_SYNC WARP_SHUFFLE WARP_BALLOT WARP_MATCH WARP_REDUCE BARRIER_COUNT"
NAMES = {
    **{opcode: SETS[opcode & ~0xFFFF] + name for opcode, name in INSTRUCTIONS.names()},
    **{getattr(opcodes, name): f"ir.{name}" for name in f"{TREE} {CUDA}".split()},
    TYPE_OPERAND: "ir.TYPE_OPERAND",
    opcodes.RAW + op.IAdd: "raw.IAdd",
}

ORDER = "(Equal|NotEqual|(Less|Greater)Than(Equal)?)"
# `{name}` stands for the pattern of `is_name`.
PATTERNS = {
    "is_extended": "{opencl_std}|{glsl_std}",
    "is_opencl_std": r"cl\..*",
    "is_glsl_std": r"glsl\..*",
    "is_core_type": (
        "Type(Void|Bool|Int|Float|Vector|Matrix|Opaque|Pointer|Function|(Device)?Event|ReserveId"
        "|Queue|Pipe)|{image_or_sampler_type}|{aggregate_type}"
    ),
    "is_image_or_sampler_type": "Type(Image|Sampler|SampledImage)",
    "is_aggregate_type": "Type((Runtime)?Array|Struct)",
    "is_alias_declaration": "Alias.*Decl.*",
    "is_constant": "{fixed_constant}|{spec_constant}",
    "is_fixed_constant": "Constant(True|False|Composite|Sampler|Null|)",
    "is_spec_constant": "{spec_scalar}|SpecConstant(Composite|Op)",
    "is_spec_scalar": "SpecConstant(True|False|)",
    "is_unlisted": "String|ExtInstImport|Asm(Target)?INTEL|Alias.*Decl.*",
    "is_variable": "(Untyped)?Variable(KHR)?",
    "is_chain": "(?!Raw).*AccessChain.*",
    "is_typed_chain": ".*AccessChain",
    "is_untyped_chain": "Untyped.*AccessChainKHR",
    "is_pointer_chain": ".*PtrAccessChain.*",
    "is_generic_cast": "PtrCastToGeneric|GenericCast.*",
    "is_composite_operation": (
        "Vector(.*Dynamic|Shuffle)|Composite(Construct|Extract|Insert)|CopyObject|Transpose"
    ),
    "is_computation": (
        "{conversion}|{arithmetic}|{relational}|{shift}|{bit_field}|Bitwise(Or|Xor|And)|Not"
        "|BitReverse|BitCount"
    ),
    "is_conversion": (
        "{numeric_conversion}|{generic_cast}|Convert(PtrToU|UToPtr)|QuantizeToF16|Bitcast"
    ),
    "is_numeric_conversion": "{resize}|(Sat)?Convert[FSU]To[FSU]",
    "is_division": "[FSU](Div|Mod|Rem)",
    "is_matrix_product": "VectorTimesMatrix|MatrixTimes(Vector|Matrix)",
    "is_resize": "[FSU]Convert",
    "is_arithmetic": (
        "[FISU](Negate|Add|Sub|Mul|Div|Mod|Rem)|(Vector|Matrix)Times.*|OuterProduct|Dot"
        "|{extended_arithmetic}"
    ),
    "is_extended_arithmetic": "IAddCarry|ISubBorrow|[SU]MulExtended",
    "is_integer_dot": "(S|U|SU)Dot(AccSat)?",
    "is_relational": (
        "Any|All|Is(Nan|Inf|Finite|Normal)|SignBitSet|LessOrGreater|(O|Uno)rdered|Select"
        "|{logical}|{compare}"
    ),
    "is_logical": "Logical.*",
    "is_compare": "{integer_compare}|{float_compare}",
    "is_integer_compare": f"[ISU]{ORDER}",
    "is_float_compare": f"F(Ord|Unord){ORDER}",
    "is_shift": "Shift.*",
    "is_bitwise": "Bitwise(Or|Xor|And)|Not",
    "is_bit_field": "BitField.*",
    "is_image_access": "{image_sample}|Image(Fetch|Gather|DrefGather|Read|Write)",
    "is_image_sample": "ImageSample.*Lod",
    "is_projective_sample": "ImageSampleProj.*",
    "is_image_query": "ImageQuery.*",
    "is_memory_access": "Load|Store|CopyMemory.*",
    "is_ballot": "GroupNonUniform(Inverse)?Ballot.*",
    "is_function_exit": "Kill|Return.*|Unreachable",
    "is_atomic": "Atomic(?!Flag).*",
    "is_vector_transfer": r"cl\.v(load|store).*",
    "is_pipe_transfer": "(Reserved)?(Read|Write)Pipe",
    "is_barrier": r"ControlBarrier|ir\.UNIFORM_LOAD",
    "is_non_uniform_group": "GroupNonUniform.*(?<!KHR)(?<!EXT)",
    "is_subgroup_operation": "{non_uniform_group}|(Subgroup|GroupNonUniform).*KHR",
    "is_non_uniform_arithmetic": "GroupNonUniform([IFSU](Add|Mul|Min|Max)|(Bitwise|Logical).*)",
    "is_uniform_collective": "Group(All|Any|Broadcast|[IFSU](Add|Min|Max)|([IF]Mul|Bit|Log).*KHR)",
    "is_intel_subgroup": "Subgroup(Shuffle.*|(Image)?Block(Read|Write))INTEL",
    "is_warp_operation": r"ir\.WARP_.*",
    "is_derivative": "(DPdx|DPdy|Fwidth).*",
    "takes_derivatives": "{derivative}|.*ImplicitLod|ImageQueryLod",
    "is_terminator": (
        "{branch}|Kill|Return.*|Unreachable|Terminate(Invocation|RayKHR)|IgnoreIntersectionKHR"
        "|EmitMeshTasksEXT|AbortKHR"
    ),
    "is_branch": "Branch.*|Switch",
    "is_construct": r"ir\.(IF|SWITCH|LOOP)",
    "is_construct_exit": r"ir\.(EXIT_.*|CONTINUE|BREAK_IF)",
    "is_control": "{construct}|{construct_exit}|{terminator}",
    "is_pure": (
        "{computation}|{composite_operation}|{chain}|{integer_dot}|CopyLogical|FmaKHR"
        "|Ptr(Equal|NotEqual|Diff)|SampledImage|Image"
        r"|cl\.(?!vload|vstore|printf|prefetch|(fract|frexp|lgamma_r|modf|remquo|sincos)$).*"
        r"|glsl\.(?!InterpolateAt|(Modf|Frexp)$).*"
    ),
}
# Reads memory, writes it, is convergent.
EFFECTS = {
    (False, False, False): "{pure}|{variable}|Phi|{branch}|Return.*|ArrayLength|ImageQuerySize",
    (True, False, False): (
        r"Load|AtomicLoad|Image(Read|Fetch|Sample.*ExplicitLod)|cl\.vload.*|glsl\.InterpolateAt.*"
    ),
    (False, True, False): (
        r"Store|AtomicStore|ImageWrite|cl\.(vstore.*|frexp|sincos)|glsl\.(Modf|Frexp)"
    ),
    (True, True, False): (
        r"Atomic(?!Load|Store).*|CopyMemory.*|MemoryBarrier|{pipe_transfer}|cl\.printf"
    ),
    (False, False, True): "{derivative}|ImageQueryLod|{subgroup_operation}|Group(All|Broadcast)",
    (True, False, True): "ImageSample.*ImplicitLod",
    (True, True, True): (
        r"{barrier}|FunctionCall|ExtInst|GroupAsyncCopy|Group.*Pipe.*|Subgroup.*INTEL|raw\..*"
        r"|{warp_operation}|ir\.BARRIER_COUNT"
    ),
}


def expanded(pattern):
    return re.sub(r"\{(\w+)\}", lambda name: f"({expanded(PATTERNS[f'is_{name[1]}'])})", pattern)


def named(pattern):
    matcher = re.compile(expanded(pattern))
    return {name for name in NAMES.values() if matcher.fullmatch(name)}


def holding(predicate):
    return {name for opcode, name in NAMES.items() if predicate(opcode)}


@pytest.mark.parametrize("predicate", PATTERNS)
def test_a_predicate_agrees_with_the_names(predicate):
    assert holding(getattr(opcodes, predicate)) == named(PATTERNS[predicate]) != set()


@pytest.mark.parametrize("effects", EFFECTS)
def test_effects(effects):
    asked = (opcodes.reads_memory, opcodes.writes_memory, opcodes.is_convergent)
    found = holding(lambda opcode: tuple(predicate(opcode) for predicate in asked) == effects)
    for alternative in re.findall(r"(?:\([^)]*\)|[^|])+", EFFECTS[effects]):
        assert set() != named(alternative) <= found


def test_vendor_instructions_have_a_suffix():
    core_since = named("TerminateInvocation|DemoteToHelperInvocation|.*DecorateString")
    suffixed = named(r"\w+(KHR|EXT|ARM|QCOM|AMDX?|NV|INTEL|ALTERA|VALVE)")
    assert holding(opcodes.is_vendor) == suffixed | core_since | named("{integer_dot}")


def test_every_predicate_is_tested():
    public = {name for name in dir(opcodes) if re.match("(is|takes|reads|writes)_", name)}
    assert public - set(PATTERNS) == {"is_vendor", "reads_memory", "writes_memory", "is_convergent"}
