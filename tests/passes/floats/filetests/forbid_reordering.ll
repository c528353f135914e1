; What may contract is fused, and the rest is pinned.
; to: vulkan
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p, float %x, float %y, float %z) !reqd_work_group_size !0 {
  %m = fmul contract float %x, %y
  %s = fadd contract float %m, %z
  store float %s, ptr addrspace(1) %p
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
