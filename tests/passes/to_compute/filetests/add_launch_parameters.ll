; to: wgsl
; options: {"join_buffers": [["a", "b"]]}
; Two buffers become one, and a third, which is compared, may be null.
target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %maybe) {
  %word = load i32, ptr addrspace(1) %b
  %absent = icmp eq ptr addrspace(1) %maybe, null
  %chosen = select i1 %absent, i32 0, i32 %word
  store i32 %chosen, ptr addrspace(1) %a
  ret void
}
