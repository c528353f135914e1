; Vulkan 1.1 cannot select a struct.
; to: vulkan
target triple = "spir64"

define internal { i32, i32 } @pair(i32 %n) {
  %s = insertvalue { i32, i32 } zeroinitializer, i32 %n, 0
  ret { i32, i32 } %s
}

define internal i32 @first({ i32, i32 } %s) {
  %x = extractvalue { i32, i32 } %s, 0
  ret i32 %x
}

define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) !reqd_work_group_size !0 {
  %is = icmp eq i32 %n, 0
  %a = call { i32, i32 } @pair(i32 %n)
  %s = select i1 %is, { i32, i32 } %a, { i32, i32 } zeroinitializer
  %y = call i32 @first({ i32, i32 } %s)
  store i32 %y, ptr addrspace(1) %p
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
