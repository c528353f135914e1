; An open workgroup size becomes the built-in constant.
; to: vulkan
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {

  ret void
}
