; The required size becomes the default of the open one.
; to: vulkan
target triple = "spir64"

define spir_kernel void @fixed() !reqd_work_group_size !0 {
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %p) {

  ret void
}

!0 = !{i32 4, i32 1, i32 1}
