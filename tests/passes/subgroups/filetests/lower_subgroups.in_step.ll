; All invocations come to the shuffle, so plain barriers do.
; to: wgsl
; options: {"sub_group_size": 4}
target triple = "spir64"

declare spir_func i32 @_Z22get_sub_group_local_idv()
declare spir_func i32 @_Z21sub_group_shuffle_xorjj(i32, i32)

define spir_kernel void @k(ptr addrspace(1) %p) !reqd_work_group_size !0 {
  %lane = call spir_func i32 @_Z22get_sub_group_local_idv()
  %other = call spir_func i32 @_Z21sub_group_shuffle_xorjj(i32 %lane, i32 1)
  store i32 %other, ptr addrspace(1) %p
  ret void
}

!0 = !{i32 8, i32 1, i32 1}
