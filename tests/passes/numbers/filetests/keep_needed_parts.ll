; Only the word that is used goes round the loop.
; to: vulkan
; occurrence: -1
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) !reqd_work_group_size !0 {
entry:
  br label %loop
loop:
  %sum = phi i64 [ 1, %entry ], [ %next, %loop ]
  %pair = bitcast i64 %sum to <2 x i32>
  %word = extractelement <2 x i32> %pair, i32 0
  %wide = zext i32 %word to i64
  %product = mul i64 %sum, 77
  %next = add i64 %product, %wide
  %low = trunc i64 %next to i32
  store i32 %low, ptr addrspace(1) %p
  %goes_on = icmp ult i32 %low, %n
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
