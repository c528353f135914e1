; A short is cut from a word of the uniform buffer.
; to: vulkan
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p, i8 %a, i16 %b) !reqd_work_group_size !0 {
  store i16 %b, ptr addrspace(1) %p
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
