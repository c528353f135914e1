; A cast to narrow lanes becomes shifts.
; to: vulkan
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) {
  %x = load i32, ptr addrspace(1) %p
  %v = bitcast i32 %x to <2 x i16>
  %w = mul <2 x i16> %v, %v
  %y = bitcast <2 x i16> %w to i32
  store i32 %y, ptr addrspace(1) %p
  ret void
}
