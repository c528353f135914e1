; SPIR-V has no array of no elements.
; to: opencl
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %q = getelementptr [0 x i32], ptr addrspace(1) %p, i64 0, i64 2
  store i32 1, ptr addrspace(1) %q
  ret void
}
