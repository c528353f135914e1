; A function that takes a pointer is inlined.
; to: vulkan
target triple = "spir64"

define internal void @set(ptr addrspace(1) %q) {
  store i32 1, ptr addrspace(1) %q
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %p) !reqd_work_group_size !0 {
  call void @set(ptr addrspace(1) %p)
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
