; Only the word that is used is loaded.
; to: vulkan
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) !reqd_work_group_size !0 {
  %v = load <2 x i32>, ptr addrspace(1) %p, align 4
  %y = extractelement <2 x i32> %v, i32 1
  store i32 %y, ptr addrspace(1) %p
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
