; A scope becomes a memory operand.
; to: opencl
; options: {'extensions': ['SPV_INTEL_memory_access_aliasing']}
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  store i32 1, ptr addrspace(1) %p, !alias.scope !2
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
