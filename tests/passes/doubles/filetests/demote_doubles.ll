; The product is a float's, and memory still holds doubles.
; to: vulkan
; options: {"accept": ["doubles-as-floats"]}
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load double, ptr addrspace(1) %p
  %square = fmul double %x, %x
  store double %square, ptr addrspace(1) %p
  ret void
}
