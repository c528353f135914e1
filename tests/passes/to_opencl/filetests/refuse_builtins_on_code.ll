; No atomic reaches into code.
; to: opencl
; options: {'extensions': ['SPV_INTEL_function_pointers']}
target triple = "spir64"

declare spir_func <2 x i32> @_Z6vload2mPU3AS9Kj(i64, ptr addrspace(9))

define void @f() addrspace(9) {
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = call spir_func <2 x i32> @_Z6vload2mPU3AS9Kj(i64 0, ptr addrspace(9) @f)
  ret void
}
