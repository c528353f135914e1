; A variable that two paths store to becomes a phi.
; to: vulkan
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) !reqd_work_group_size !0 {
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  %is = icmp eq i32 %n, 0
  br i1 %is, label %then, label %join
then:
  store i32 2, ptr %slot
  br label %join
join:
  %x = load i32, ptr %slot
  store i32 %x, ptr addrspace(1) %p
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
