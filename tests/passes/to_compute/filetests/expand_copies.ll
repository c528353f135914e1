; A short copy becomes loads and stores.
; to: vulkan
target triple = "spir64"

declare void @llvm.memcpy.p1.p1.i64(ptr addrspace(1), ptr addrspace(1), i64, i1)

define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q) !reqd_work_group_size !0 {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) align 4 %p, ptr addrspace(1) align 4 %q, i64 8, i1 false)
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
