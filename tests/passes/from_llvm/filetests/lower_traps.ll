; The caller of a function that traps returns too.
; to: opencl
target triple = "spir64"

declare void @llvm.trap()

define internal void @fail() {
  call void @llvm.trap()
  unreachable
}

define spir_kernel void @k(ptr addrspace(1) %p) {
  call void @fail()
  store i32 1, ptr addrspace(1) %p
  ret void
}
