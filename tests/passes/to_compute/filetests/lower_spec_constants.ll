; A byte is set as a word.
; to: vulkan
target triple = "spir64"

declare spir_func i8 @_Z20__spirv_SpecConstantia(i32, i8)

define spir_kernel void @k(ptr addrspace(1) %p) !reqd_work_group_size !0 {
  %n = call spir_func i8 @_Z20__spirv_SpecConstantia(i32 0, i8 7)
  store i8 %n, ptr addrspace(1) %p
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
