; Only the second sub-group comes to the shuffle, so the kernel runs in rounds.
; to: wgsl
; options: {"sub_group_size": 4}
target triple = "spir64"

declare spir_func i32 @_Z16get_sub_group_idv()
declare spir_func i32 @_Z21sub_group_shuffle_xorjj(i32, i32)

define spir_kernel void @k(ptr addrspace(1) %p, i32 %n) !reqd_work_group_size !0 {
entry:
  %group = call spir_func i32 @_Z16get_sub_group_idv()
  %is_first = icmp eq i32 %group, 0
  br i1 %is_first, label %done, label %work
work:
  %other = call spir_func i32 @_Z21sub_group_shuffle_xorjj(i32 %n, i32 1)
  store i32 %other, ptr addrspace(1) %p
  br label %done
done:
  ret void
}

!0 = !{i32 8, i32 1, i32 1}
