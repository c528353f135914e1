; An attribute that SPIR-V cannot say is kept beside the kernel.
; to: opencl
; options: {'preserve_auxdata': True}
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) "note"="kept" {

  ret void
}
