; Either buffer may be the other.
; to: vulkan
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) !reqd_work_group_size !0 {
  %x = load i32, ptr addrspace(1) %q
  store i32 %x, ptr addrspace(1) %p
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
