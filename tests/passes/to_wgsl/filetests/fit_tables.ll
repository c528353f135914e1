; A table beyond 8,192 bytes of private memory becomes a constant.
; to: wgsl
target triple = "spir64"

@table = internal addrspace(2) constant [2040 x i32] zeroinitializer

define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) !reqd_work_group_size !0 {
  %q = getelementptr i32, ptr addrspace(2) @table, i32 %n
  %x = load i32, ptr addrspace(2) %q
  store i32 %x, ptr addrspace(1) %p
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
