; The buffer is read by words, and added to by 64 bits.
; to: vulkan
; options: {"features": ["int64"]}
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) !reqd_work_group_size !0 {
  %word = load i32, ptr addrspace(1) %p
  %wide = zext i32 %word to i64
  %sum = getelementptr i64, ptr addrspace(1) %p, i64 1
  %old = atomicrmw add ptr addrspace(1) %sum, i64 %wide monotonic
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
