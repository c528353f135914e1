; A pointer becomes an index into a buffer of floats.
; to: vulkan
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) !reqd_work_group_size !0 {
  %q = getelementptr float, ptr addrspace(1) %p, i32 %n
  store float 1.0, ptr addrspace(1) %q
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
