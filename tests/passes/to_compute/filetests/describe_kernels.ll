; The workgroup size and the size of a local argument become overrides.
; to: vulkan
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(3) %scratch) {

  ret void
}
