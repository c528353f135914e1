; The pointer takes the type of its first use, and the other gets a cast.
; to: opencl
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load float, ptr addrspace(1) %p
  store i32 1, ptr addrspace(1) %p
  ret void
}
