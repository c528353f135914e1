; A global id that is computed by hand fits a word.
; to: vulkan
target triple = "spir64"

declare spir_func i64 @_Z12get_group_idj(i32)
declare spir_func i64 @_Z14get_local_sizej(i32)
declare spir_func i64 @_Z12get_local_idj(i32)

define spir_kernel void @k(ptr addrspace(1) %p) !reqd_work_group_size !0 {
  %g = call spir_func i64 @_Z12get_group_idj(i32 0)
  %s = call spir_func i64 @_Z14get_local_sizej(i32 0)
  %l = call spir_func i64 @_Z12get_local_idj(i32 0)
  %base = mul i64 %g, %s
  %id = add i64 %base, %l
  store i64 %id, ptr addrspace(1) %p
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
