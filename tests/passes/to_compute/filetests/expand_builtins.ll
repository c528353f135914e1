; isnan reads the bits.
; to: vulkan
target triple = "spir64"

declare spir_func i32 @_Z5isnanf(float)

define spir_kernel void @k(ptr addrspace(1) %p) !reqd_work_group_size !0 {
  %x = load float, ptr addrspace(1) %p
  %y = call spir_func i32 @_Z5isnanf(float %x)
  store i32 %y, ptr addrspace(1) %p
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
