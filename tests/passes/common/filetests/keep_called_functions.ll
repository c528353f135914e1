; A function that only an unreachable block called goes.
; to: vulkan
target triple = "spir64"

define void @set(ptr addrspace(1) %q) {
  store i32 1, ptr addrspace(1) %q
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %p) {
  store i32 2, ptr addrspace(1) %p
  ret void
dead:
  call void @set(ptr addrspace(1) %p)
  ret void
}
