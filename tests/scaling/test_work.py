"""Work grows as the input does, and growth that cannot be linear is refused. Nothing is timed."""

import cProfile
import importlib.util
import pstats
import tracemalloc

import pytest

import spirula
from referees import CHECKOUT, tools
from snippets import kernel, kernel_assembly, shader

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("unverified")]

_spec = importlib.util.spec_from_file_location("shapes", CHECKOUT / "bench" / "shapes.py")
shapes = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(shapes)

STRUCTURED = {"nested_ifs", "nested_loops", "row_of_hinted_loops", "diamonds", "wide_switches"}


def made(shape, size, format):
    return shapes.encode(shapes.SHAPES[shape](size), format)


def work(call, data):
    """The calls made, which only the interpreted source shows in full, and the output's size."""
    profile = cProfile.Profile()
    output = profile.runcall(call, data)
    return pstats.Stats(profile).total_calls, len(getattr(output, "data", output))


def to(target):
    return lambda data: spirula.translate(data, to=target)


@pytest.mark.parametrize(
    ("shape", "format", "call", "size"),
    [
        ("exits_from_a_nest", "llvm", to("opencl"), 300),
        ("unreachable_switches", "shader", spirula.check, 150),
        ("wide_structs", "llvm", to("vulkan"), 200),
        ("nested_loops", "shader", to("wgsl"), 200),
        ("crossed_ladder", "kernel", to("vulkan"), 100),
        ("barriers_on_loaded_values", "llvm", to("wgsl"), 50),
    ],
)
def test_four_times_the_input_takes_under_five_times_the_work(shape, format, call, size):
    call(made(shape, 48, format))
    small, large = (work(call, made(shape, each, format)) for each in (size, 4 * size))
    assert large[0] < 5 * small[0]
    assert large[1] <= 5 * small[1]


def test_many_variables_that_live_across_one_wide_switch_take_linear_memory():
    """Calls do not show the length of a list that is copied."""

    def peak(size):
        source = made("exits_from_a_nest", size, "shader")
        tracemalloc.start()
        try:
            to("wgsl")(source)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(48)
    assert peak(3200) < 4.5 * peak(800)


def test_the_faults_of_a_wide_switch_do_not_each_quote_all_of_it():
    small, large = (spirula.check(made("complete_graph", n * n, "shader")) for n in (20, 80))
    longest = [max(len(fault.instruction) for fault in faults) for faults in (small, large)]
    assert 0 < longest[1] < 1.5 * longest[0]
    assert large[0].instruction.endswith(", ...")


def test_the_shapes_are_valid():
    for shape in shapes.SHAPES:
        program = shapes.SHAPES[shape](48)
        if program.llvm:
            tools.opt_verify(shapes.llvm_text(program))
        if shape in STRUCTURED or not program.llvm:
            tools.spirv_val(shapes.encode(program, "shader"), "vulkan1.1")


def test_each_loop_of_a_deep_nest_keeps_an_exit_as_its_merge():
    result = spirula.translate(made("exits_from_a_nest", 300, "llvm"), check=True)
    tools.spirv_val(result.data)
    assert tools.spirv_dis(result.data).count("OpLoopMerge") == 100
    assert not result.notes


def test_variables_that_would_need_too_many_phis_stay_in_memory():
    result = spirula.translate(made("variables_in_a_nest", 2400, "llvm"), to="wgsl")
    assert result.text.count("\n") < 100 * 2400


def test_pointers_into_too_many_objects_are_refused():
    tools.spirv_val(to("vulkan")(made("pointers_with_many_roots", 100, "llvm")).data, "vulkan1.1")
    with pytest.raises(spirula.Unsupported, match="too many objects"):
        to("vulkan")(made("pointers_with_many_roots", 1400, "llvm"))


def test_closing_loops_with_too_many_phis_is_refused():
    assert spirula.repair(made("values_leaving_a_nest", 80, "kernel"), lcssa=True).warnings
    with pytest.raises(spirula.Unsupported, match="closing the loops needs"):
        spirula.repair(made("values_leaving_a_nest", 1400, "kernel"), lcssa=True)


LARGE = "[8000 x i32]"
SWELLING = {
    "moved as values": kernel(
        "\n".join(
            f"%a{n} = load {LARGE}, ptr addrspace(1) %data\n"
            f"store {LARGE} %a{n}, ptr addrspace(1) %data"
            for n in range(7)
        )
    ),
    "parts as one value": kernel(f"""
        %n = load i32, ptr addrspace(1) %data
        %c = icmp eq i32 %n, 0
        %a = insertvalue [8000 x {LARGE}] zeroinitializer, i32 %n, 0, 0
        %b = select i1 %c, [8000 x {LARGE}] %a, [8000 x {LARGE}] zeroinitializer
        %m = extractvalue [8000 x {LARGE}] %b, 0, 0
        store i32 %m, ptr addrspace(1) %data"""),
}


@pytest.mark.parametrize("message", SWELLING)
def test_small_inputs_that_would_swell_are_refused(message):
    with pytest.raises(spirula.Unsupported, match=message):
        to("vulkan")(SWELLING[message])


def test_a_type_is_visited_once_however_many_paths_lead_to_it():
    types = [f"%u{n} = type {{%t{n}}}\n%t{n + 1} = type {{i32, %t{n}, %u{n}}}" for n in range(26)]
    body = """
        %n = load i32, ptr addrspace(1) %data
        %a = insertvalue %t26 zeroinitializer, i32 %n, 0
        %m = extractvalue %t26 %a, 0
        store i32 %m, ptr addrspace(1) %data"""
    source = kernel(body, "\n".join(["%t0 = type {i32}", *types]))
    assert work(to("wgsl"), source)[0] < 1_000_000


def struct_ladder(name, height):
    """Each struct holds the one before twice, so the last has 2**height paths to its numbers."""
    steps = [f"%{name}{n + 1} = OpTypeStruct %{name}{n} %{name}{n}" for n in range(height)]
    return "\n".join([f"%{name}0 = OpTypeStruct %uint", *steps])


def test_a_logical_copy_gets_one_helper_for_each_struct():
    types = f"{struct_ladder('a', 18)}\n{struct_ladder('b', 18)}\n%zero = OpConstantNull %a18"
    source = shader("%copy = OpCopyLogical %b18 %zero", types)
    source = source.replace("%void =", 'OpName %b0 "Other"\n%void =', 1)
    assert work(to("wgsl"), source)[0] < 1_000_000
    assert to("wgsl")(source).text.count("fn to_") == 19


def test_atomics_are_looked_for_once_in_each_struct():
    types = f"""{struct_ladder("a", 22)}
        %zero = OpConstant %uint 0
        %one = OpConstant %uint 1
        %workgroup = OpConstant %uint 2
        %whole = OpTypeStruct %a22 %uint
        %to_whole = OpTypePointer Workgroup %whole
        %to_uint = OpTypePointer Workgroup %uint
        %shared = OpVariable %to_whole Workgroup"""
    body = """
        %counter = OpAccessChain %to_uint %shared %one
        %old = OpAtomicIAdd %uint %counter %workgroup %zero %one
        %copy = OpLoad %whole %shared
        OpStore %shared %copy"""
    source = shader(body, types).replace('"main"', '"main" %shared')
    assert work(to("wgsl"), source)[0] < 1_000_000


def test_a_parameter_of_wide_structs_is_judged_once_for_each():
    wide = [f"%s{n + 1} = OpTypeStruct" + f" %s{n}" * 60 for n in range(4)]
    types = (
        "\n".join(["%s0 = OpTypeFloat 32", *wide])
        + """
        %pointer = OpTypePointer Function %s4
        %taker = OpTypeFunction %void %pointer
        %take = OpFunction %void None %taker
        %given = OpFunctionParameter %pointer
        %start = OpLabel
        OpReturn
        OpFunctionEnd"""
    )
    body = "%local = OpVariable %pointer Function\n%call = OpFunctionCall %void %take %local"
    assert work(to("wgsl"), shader(body, types))[0] < 1_000_000


def test_a_constant_with_pointers_is_packed_once_however_often_it_is_shared():
    steps = [
        f"%a{n + 1} = OpTypeArray %a{n} %two\n%c{n + 1} = OpConstantComposite %a{n + 1} %c{n} %c{n}"
        for n in range(20)
    ]
    types = """%two = OpConstant %uint 2
        %null = OpConstantNull %buffer
        %a0 = OpTypeStruct %buffer %uint
        %c0 = OpConstantComposite %a0 %null %two"""
    body = f"""%n = OpLoad %uint %data
        %changed = OpCompositeInsert %a20 %n %c20 {"0 " * 20} 1
        %other = OpCompositeExtract %uint %changed {"1 " * 20} 1
        OpStore %data %other"""
    source = kernel_assembly(body, "\n".join([types, *steps]))
    assert work(to("vulkan"), source)[0] < 1_000_000


def chains_without_indices(count):
    types = """%one = OpConstant %uint 1
        %pointer = OpTypePointer Private %uint
        %p0 = OpVariable %pointer Private"""
    links = [
        f"%p{n + 1} = OpAccessChain %pointer %p{n}\nOpStore %p{n + 1} %one" for n in range(count)
    ]
    return shader("\n".join(links), types)


def test_each_access_chain_of_a_long_row_is_followed_once():
    to("wgsl")(chains_without_indices(1))
    small, large = (work(to("wgsl"), chains_without_indices(each))[0] for each in (300, 1200))
    assert large < 5 * small
