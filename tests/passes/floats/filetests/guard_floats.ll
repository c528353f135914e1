; The sum and both ways to x are hidden.
; to: vulkan
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p, float %x, float %y) !reqd_work_group_size !0 {
  %s = fadd float %x, %y
  %d = fsub float %s, %x
  store float %d, ptr addrspace(1) %p
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
