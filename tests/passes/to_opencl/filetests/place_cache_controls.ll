; The hint moves from the load to a pointer of its own.
; to: opencl
; options: {'extensions': ['SPV_INTEL_cache_controls']}
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load i32, ptr addrspace(1) %p, !spirv.DecorationCacheControlINTEL !0
  ret void
}

!0 = !{!1}
!1 = !{i32 6442, i32 0, i32 1, i32 0}
