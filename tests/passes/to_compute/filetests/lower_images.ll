; An image argument becomes a texture, and a read a fetch.
; to: vulkan
target triple = "spir64"

declare spir_func <4 x float> @_Z11read_imagef14ocl_image2d_roDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), <2 x i32>)

define spir_kernel void @k(ptr addrspace(1) %p, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %picture) !reqd_work_group_size !0 {
  %t = call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_roDv2_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %picture, <2 x i32> zeroinitializer)
  store <4 x float> %t, ptr addrspace(1) %p
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
