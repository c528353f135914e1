; A sum of bfloats is made in floats.
; to: opencl
; options: {'extensions': ['SPV_KHR_bfloat16']}
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load bfloat, ptr addrspace(1) %p
  %y = fadd bfloat %x, %x
  store bfloat %y, ptr addrspace(1) %p
  ret void
}
