; A work-item function becomes a load, and an intrinsic an instruction.
; to: opencl
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare i64 @llvm.umin.i64(i64, i64)

define spir_kernel void @k(ptr addrspace(1) %p) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %y = call i64 @llvm.umin.i64(i64 %id, i64 7)
  store i64 %y, ptr addrspace(1) %p
  ret void
}
