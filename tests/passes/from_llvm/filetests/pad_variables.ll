; The word around an atomic byte lies within its variable.
; to: opencl
target triple = "spir64"

@byte = internal addrspace(3) global i8 undef

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = atomicrmw add ptr addrspace(3) @byte, i8 1 monotonic
  ret void
}
