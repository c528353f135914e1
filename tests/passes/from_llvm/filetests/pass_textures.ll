; The image takes the number's place, and its sampler comes last.
; to: opencl
target triple = "nvptx64-nvidia-cuda"

declare { float, float, float, float } @llvm.nvvm.tex.unified.1d.v4f32.f32(i64, float)

define ptx_kernel void @k(i64 %table, ptr %out) {
  %texel = call { float, float, float, float } @llvm.nvvm.tex.unified.1d.v4f32.f32(i64 %table, float 0.5)
  %red = extractvalue { float, float, float, float } %texel, 0
  store float %red, ptr %out
  ret void
}
