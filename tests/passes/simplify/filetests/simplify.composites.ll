; to: vulkan
; Insertions become a constructor or a splat, and an extraction is the part that was put in.
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out, float %x, float %y) {
  %one = insertelement <2 x float> poison, float %x, i32 0
  %splat = shufflevector <2 x float> %one, <2 x float> poison, <2 x i32> zeroinitializer
  %pair = insertelement <2 x float> %one, float %y, i32 1
  %product = fmul <2 x float> %splat, %pair
  %second = extractelement <2 x float> %pair, i32 1
  %mixed = insertelement <2 x float> %product, float %second, i32 0
  store <2 x float> %mixed, ptr addrspace(1) %out
  ret void
}
