; A broadcast goes through workgroup memory.
; to: vulkan
target triple = "spir64"

declare spir_func i32 @_Z20work_group_broadcastjm(i32, i64)

define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) !reqd_work_group_size !0 {
  %y = call spir_func i32 @_Z20work_group_broadcastjm(i32 %n, i64 0)
  store i32 %y, ptr addrspace(1) %p
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
