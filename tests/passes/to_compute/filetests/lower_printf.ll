; The float is passed as it is, and the string as an offset.
; to: vulkan
target triple = "spir64"

@format = addrspace(2) constant [6 x i8] c"%f %s\00"
@word = addrspace(2) constant [3 x i8] c"ok\00"

declare i32 @printf(ptr addrspace(2), ...)

define spir_kernel void @k(float %x) !reqd_work_group_size !0 {
  %wide = fpext float %x to double
  call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, double %wide, ptr addrspace(2) @word)
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
