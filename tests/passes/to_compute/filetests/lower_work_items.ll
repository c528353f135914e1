; The global size is the groups times their size.
; to: vulkan
target triple = "spir64"

declare spir_func i64 @_Z15get_global_sizej(i32)

define spir_kernel void @k(ptr addrspace(1) %p) !reqd_work_group_size !0 {
  %n = call spir_func i64 @_Z15get_global_sizej(i32 0)
  store i64 %n, ptr addrspace(1) %p
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
