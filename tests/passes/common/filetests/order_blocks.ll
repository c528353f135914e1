; A block that stands before its dominator moves behind it.
; to: opencl
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
entry:
  br label %b
a:
  ret void
b:
  br label %a
}
