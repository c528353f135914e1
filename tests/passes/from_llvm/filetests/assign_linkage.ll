; Without its extension, linkonce_odr is a plain export.
; to: opencl
target triple = "spir64"

define linkonce_odr void @f() {
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %p) {
  call void @f()
  ret void
}
