; OpenCL's library has no odd widths, although the target keeps them.
; to: opencl
; options: {'extensions': ['SPV_INTEL_arbitrary_precision_integers']}
target triple = "spir64"

declare i24 @llvm.umin.i24(i24, i24)

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load i24, ptr addrspace(1) %p
  %y = call i24 @llvm.umin.i24(i24 %x, i24 7)
  store i24 %y, ptr addrspace(1) %p
  ret void
}
