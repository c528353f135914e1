"""Memory that a shader's invocations share. CPU drivers hide races, so read the text."""

import pytest

import spirula
from passes.to_wgsl.support import assert_same, build, dispatch, translate, words
from referees import tools, webgpu

SCOPES = "#extension GL_KHR_memory_scope_semantics : enable\n"
MEMORY_MODEL = "#pragma use_vulkan_memory_model\n" + SCOPES
GROUP = "layout(local_size_x = 4) in;\n#define id gl_LocalInvocationIndex\n"


@pytest.mark.executes
@pytest.mark.parametrize("layout", ["std430", "std140", "scalar", "std430, row_major"])
@pytest.mark.parametrize("qualifier", ["", "coherent"])
def test_what_is_stored_by_component_holds_scalars_at_the_same_bytes(layout, qualifier):
    module = build(f"""{GROUP}
        struct Item {{ float before; vec3 three; float after; ivec2 two[2]; }};
        layout(binding = 0, {layout}) {qualifier} buffer Data {{
            float first; vec4 four; mat4x3 matrix; vec3 threes[4]; Item items[8];
        }};
        shared uvec4 tile;
        shared bvec4 marks;
        void main() {{
            tile[id] = id + 10;
            marks[id] = id > 1;
            four[id] = tile[id];
            matrix[id][id % 3] = 5;
            threes[id].y = first;
            items[id].three.z = 7;
            items[id].two[id & 1].y = 8;
            memoryBarrierBuffer();
            barrier();
            items[4 + id] = items[3 - id];
            items[4 + id].three = matrix * four + threes[id] + vec3(tile.wzy) + vec3(marks.wzy);
        }}""")
    (result,) = assert_same([module], dispatch(words(1, 512)), tolerance=1e-6)
    assert "var<workgroup> tile: array<u32, 4>;" in result.text
    declarations = result.text.split("fn ")[0].splitlines()
    members = [line for line in declarations if any(f" {n}:" in line for n in ("four", "matrix"))]
    assert members
    assert not [line for line in members if "vec" in line or "mat" in line.split(":")[1]]


def test_whole_vectors_stay_vectors():
    text = translate(f"""{GROUP} layout(binding = 0) buffer Data {{ vec4 whole[4]; vec4 part; }};
        void main() {{ whole[id] = vec4(whole[id].y); part[id] = 1; }}""").text
    assert "whole: array<vec4f, 4>" in text
    assert "@align(16) part: array<f32, 4>" in text


def test_the_columns_of_a_row_major_matrix_are_stored_as_scalars():
    text = translate(f"""{GROUP} layout(binding = 0, row_major) buffer Data {{ mat4 m; }};
        void main() {{ m[id] = vec4(id); }}""").text
    assert "m: array<array<f32, 4>, 4>" in text


def test_half_floats_keep_their_alignment():
    text = translate(f"""{GROUP} layout(binding = 0) buffer Data {{ float16_t a; f16vec4 v; }};
        void main() {{ v[id] = a; }}""").text
    assert "@align(8) v: array<f16, 4>" in text


@pytest.mark.parametrize("qualifier", ["coherent", "volatile"])
def test_coherent_members_are_atomic_under_either_memory_model(qualifier):
    source = f"""{GROUP}
        layout(binding = 0) buffer Data {{ {qualifier} vec2 seen; uint plain; }};
        shared uint tile[4];
        void main() {{ tile[id] = plain; barrier(); seen += tile[0]; plain = 1; }}"""
    text = translate(source).text
    assert "seen: array<atomic<u32>, 2>" in text
    assert "plain: u32" in text
    assert "tile: array<u32, 4>" in text
    assert translate(MEMORY_MODEL + source).text == text


@pytest.mark.executes
def test_volatile_workgroup_memory_is_atomic():
    module = build(f"""{GROUP} layout(binding = 0) buffer Data {{ uint d[]; }};
        shared bool go;
        shared vec2 pair;
        void main() {{
            if (id == 0) {{ go = true; pair = vec2(3, 4); }}
            barrier();
            if (go && pair == vec2(3, 4)) {{ barrier(); d[id] = uint(pair.y); }}
        }}""")
    marks = "OpDecorate %go Volatile\nOpDecorate %pair Volatile\nOpDecorate"
    module = tools.spirv_as(tools.spirv_dis(module).replace("OpDecorate", marks, 1), "vulkan1.2")
    (result,) = assert_same([module], dispatch(words(1)))
    assert "go: atomic<u32>" in result.text
    assert "pair: array<atomic<u32>, 2>" in result.text


ORDERED = f"""{SCOPES}{GROUP}
    layout(binding = 0) coherent buffer Data {{ uint flag, count; uint data[]; }};
    layout(binding = 1) buffer Other {{ uint other[]; }};
    layout(binding = 2, r32ui) coherent uniform uimage2D image;
    layout(binding = 3) coherent buffer Halves {{ float16_t small; }};
    shared uint tile[4], signal;
    shared bool is_last;
    #define group gl_WorkGroupID.x
    #define RELEASE gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease
    #define ACQUIRE gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire
    void lock() {{ while (atomicCompSwap(flag, 0, 1) != 0) {{}} memoryBarrierBuffer(); }}
    void unlock() {{ memoryBarrierBuffer(); atomicExchange(flag, 0); }}
"""
LAST_GROUP = """{}; memoryBarrier(); barrier();
    if (id == 0) is_last = atomicAdd(count, 1) == gl_NumWorkGroups.x - 1;
    barrier(); if (is_last) other[id] = {};"""


@pytest.mark.parametrize(
    "body",
    [
        LAST_GROUP.format("data[group] = 1", "data[id]"),
        LAST_GROUP.format("atomicAdd(data[id], 1)", "data[id]"),
        LAST_GROUP.format(
            "imageStore(image, ivec2(group), uvec4(1))", "imageLoad(image, ivec2(id)).x"
        ),
        "lock(); other[0] += id; unlock();",
        "lock(); other[0] = id; other[1] = id; unlock();",
        "if (group == 0) { other[0] = 1; atomicStore(flag, 1u, RELEASE); }"
        "else if (atomicLoad(flag, ACQUIRE) == 1) other[1] = other[0];",
        "if (group == 0) { data[0] = 1; memoryBarrier(); flag = 1; }"
        "else { while (flag == 0) {} memoryBarrier(); other[0] = data[0]; }",
        "tile[id] = id; memoryBarrierShared(); if (atomicAdd(signal, 1) == 3) other[0] = tile[0];",
        "while (imageLoad(image, ivec2(0)).x == 0) {} imageStore(image, ivec2(1), uvec4(1));",
        "if (group == 0) small = 1.0hf; else while (small == 0.0hf) {}",
    ],
)
def test_handing_data_over_without_a_barrier_is_a_loss(body):
    module = build(f"{ORDERED} void main() {{ {body} }}")
    with pytest.raises(spirula.Unsupported, match="--accept relaxed-atomics"):
        spirula.translate(module, to="wgsl")
    result = spirula.translate(module, to="wgsl", accept=["relaxed-atomics"])
    assert len(result.warnings) == 1
    webgpu.validate(result.text)


@pytest.mark.parametrize(
    "body",
    [
        "other[0] = 1; memoryBarrier(); other[1] = other[0];",
        "atomicStore(flag, 1u, RELEASE); other[id] = atomicLoad(flag, ACQUIRE);",
        "other[id] = 1; memoryBarrierBuffer(); barrier(); uint at = atomicAdd(count, 1);"
        "if (at < 9) data[at] = other[3 - id];",
        "tile[id] = id; barrier(); memoryBarrierShared();"
        "if (atomicAdd(signal, 1) == 3) other[0] = tile[0];",
        "for (uint i = 0; i < 4; i++) { if (data[id] > data[id ^ i]) { data[id] = i; other[id]++; }"
        "memoryBarrierBuffer(); barrier(); }",
        "imageStore(image, ivec2(id), uvec4(1)); memoryBarrierImage(); barrier();"
        "other[id] = imageLoad(image, ivec2(3 - id)).x;",
        "other[id] = 0; memoryBarrierBuffer(); barrier();"
        "uint at = id; while (atomicCompSwap(data[at], 0, id) != 0) at++; other[at] += 1;",
        "small += 1.0hf;",
    ],
)
def test_orders_that_hand_nothing_over_are_dropped_in_silence(body):
    assert not translate(f"{ORDERED} void main() {{ {body} }}").warnings


@pytest.mark.executes
def test_each_lane_may_have_its_own_mask_and_distance():
    module = build(f"""#extension GL_KHR_shader_subgroup_shuffle : enable
        #extension GL_KHR_shader_subgroup_shuffle_relative : enable
        {GROUP} layout(binding = 0) buffer Data {{ uint d[]; }};
        void main() {{
            uint x = d[id];
            d[id] = subgroupShuffleXor(x, id >> 1) + 3 * subgroupShuffleUp(x, id & 1)
                + 5 * subgroupShuffleDown(x, ~id & 1) + 7 * subgroupShuffleXor(x, 1);
        }}""")
    (result,) = assert_same([module], dispatch(words(1)), stacks=["dawn"])
    assert result.text.count("subgroupShuffle(") == 3
    assert result.text.count("subgroupShuffleXor(") == 1
