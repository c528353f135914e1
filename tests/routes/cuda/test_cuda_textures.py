"""Texture and surface objects, against what CUDA's programming guide says of them."""

import numpy as np
import pytest

import spirula
from hosts import cuda_host
from referees.launch import Buffer, Image, Local, Sampler

SOURCE = """
__global__ void filtered(float *out, cudaTextureObject_t picture) {
  extern __shared__ float kept[];
  kept[threadIdx.x] = tex2D<float4>(picture, threadIdx.x, 1.5f).y;
  out[threadIdx.x] = kept[threadIdx.x];
}
__global__ void shapes(int *out, cudaTextureObject_t volume, cudaTextureObject_t layers) {
  out[threadIdx.x] = tex3D<int>(volume, threadIdx.x, 1, 2) * 1000
                   + tex2DLayered<int2>(layers, threadIdx.x, 1, 2).y;
}
__global__ void cube(float *out, const float3 *directions, cudaTextureObject_t faces) {
  float3 to = directions[threadIdx.x];
  out[threadIdx.x] = texCubemap<float>(faces, to.x, to.y, to.z);
}
__global__ void shifted(cudaSurfaceObject_t to, cudaSurfaceObject_t from) {
  int x = threadIdx.x, y = threadIdx.y;
  uint4 texel = surf2Dread<uint4>(from, (x - 1) * 16, y, cudaBoundaryModeClamp);
  texel.w = surf2Dread<uint4>(from, x * 16, y + 1, cudaBoundaryModeZero).x;
  surf2Dwrite(texel, to, (x + 1) * 16, y, cudaBoundaryModeZero);
}
__global__ void linear(float *out, cudaTextureObject_t table, cudaSurfaceObject_t words) {
  out[threadIdx.x] = tex1Dfetch<float>(table, threadIdx.x);
  surf2Dwrite(1.0f, words, threadIdx.x * 4, 0);
}
texture<float, 2> bound;
__global__ void referenced(float *out) { out[threadIdx.x] = tex2D(bound, threadIdx.x, 1); }
__global__ void chosen(float *out, cudaTextureObject_t *all) { *out = tex1D<float>(all[1], 0); }
"""
pytestmark = pytest.mark.executes


def run(runtime, entry, block, *arguments):
    return cuda_host.run(SOURCE, cuda_host.launch(entry, 1, block, *arguments), runtime)[0]


def test_filtering_with_the_sampler_before_the_shared_memory(some_runtime):
    picture = np.arange(48, dtype="f4").reshape(3, 4, 4) ** 2
    out, sampler = Buffer(np.zeros(6, "f4")), Sampler(filter="linear")
    row = np.pad(picture[1, :, 1], (1, 2), "edge")
    got = run(some_runtime, "filtered", 6, out, Image(picture), sampler, Local(24))
    assert got.tolist() == ((row[:-1] + row[1:]) / 2).tolist()


def test_a_volume(some_runtime):
    if some_runtime == "opencl":  # The referee makes no arrays of images.
        cuda_host.translate(SOURCE, some_runtime, "shapes")
        return
    texels = np.arange(-48, 48, dtype="i4").reshape(3, 2, 4, 4)
    images = [Image(texels), Image(texels), Sampler(), Sampler()]
    got = run(some_runtime, "shapes", 4, Buffer(np.zeros(4, "i4")), *images)
    assert got.tolist() == (texels[2, 1, :, 0] * 1000 + texels[2, 1, :, 1]).tolist()


def test_a_texture_reference_is_an_argument_too(some_runtime):
    picture = np.arange(32, dtype="f4").reshape(2, 4, 4)
    got = run(some_runtime, "referenced", 4, Buffer(np.zeros(4, "f4")), Image(picture), Sampler())
    assert got.tolist() == picture[1, :, 0].tolist()


def test_the_faces_of_a_cube():
    # For each face, the direction of its texel in the first row and the second column.
    directions = np.float32(
        [[2, 1, -1], [-2, 1, 1], [1, 2, -1], [1, -2, 1], [1, 1, 2], [-1, 1, -2]]
    )
    faces = np.arange(96, dtype="f4").reshape(6, 2, 2, 4)
    arguments = [Buffer(np.zeros(6, "f4")), Buffer(directions), Image(faces), Sampler(True)]
    assert run("dawn", "cube", 6, *arguments).tolist() == faces[:, 0, 1, 0].tolist()


def test_surfaces_count_bytes_and_keep_to_their_bounds(some_runtime):
    texels = np.arange(48, dtype="u4").reshape(3, 4, 4)
    expected = np.zeros_like(texels)
    expected[:, 1:, :3] = texels[:, [0, 0, 1], :3]
    expected[:2, 1:, 3] = texels[1:, :3, 0]
    got = run(some_runtime, "shifted", (4, 3), Image(np.zeros_like(texels), True), Image(texels))
    assert got.tolist() == expected.tolist()


def test_linear_memory_is_a_buffer_and_a_surface_has_its_texels_format():
    bindings = cuda_host.translate(SOURCE, "dawn", "linear").reflection["bindings"]
    assert "texels" in bindings[1]["source"]
    assert bindings[2]["layout"]["storageTexture"]["format"] == "r32uint"


def test_an_object_from_memory_is_refused():
    with pytest.raises(spirula.Unsupported, match=r"k.cu:27:.* not one of the kernel's arguments"):
        cuda_host.translate(SOURCE, "dawn", "chosen")
