; A constant address becomes an instruction.
; to: opencl
target triple = "spir64"

@g = addrspace(1) global [2 x i32] zeroinitializer

define spir_kernel void @k(ptr addrspace(1) %p) {
  store i32 1, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @g, i64 1)
  ret void
}
