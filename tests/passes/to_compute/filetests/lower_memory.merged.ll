; Two halves of a word are read once, and written by one plain store.
; to: wgsl
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) !reqd_work_group_size !0 {
  %low = getelementptr [2 x i16], ptr addrspace(1) %p, i32 %n, i32 0
  %high = getelementptr [2 x i16], ptr addrspace(1) %p, i32 %n, i32 1
  %first = load i16, ptr addrspace(1) %low
  %second = load i16, ptr addrspace(1) %high
  store i16 %second, ptr addrspace(1) %low
  store i16 %first, ptr addrspace(1) %high
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
