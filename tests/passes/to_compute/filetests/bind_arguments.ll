; Buffers take bindings in order, and values the next.
; to: vulkan
target triple = "spir64"

define spir_kernel void @k(i32 %n, ptr addrspace(1) %p) !reqd_work_group_size !0 {
  store i32 %n, ptr addrspace(1) %p
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
