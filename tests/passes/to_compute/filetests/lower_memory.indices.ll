; A number of which only the low word is used has 32 bits.
; to: vulkan
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) !reqd_work_group_size !0 {
entry:
  br label %loop
loop:
  %sum = phi i64 [ 1, %entry ], [ %next, %loop ]
  %next = mul i64 %sum, 77
  %low = trunc i64 %next to i32
  store i32 %low, ptr addrspace(1) %p
  %goes_on = icmp ult i32 %low, %n
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
