; A loop with a phi becomes a tree with a variable.
; to: vulkan
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) !reqd_work_group_size !0 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  store i32 %i, ptr addrspace(1) %p
  %more = icmp ult i32 %next, 9
  br i1 %more, label %loop, label %done
done:
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
