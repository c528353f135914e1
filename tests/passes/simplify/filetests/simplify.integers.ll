; to: vulkan
; Constants combine, masks that change nothing go, and an index is not widened just to be cut.
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %x, i32 %y) {
  %wide = zext i32 %x to i64
  %same = trunc i64 %wide to i32
  %a = add i32 1, %same
  %offset = sub i32 %a, 33
  store volatile i32 %offset, ptr addrspace(1) %out
  %top = lshr i32 %y, 24
  %byte = and i32 %top, 255
  store volatile i32 %byte, ptr addrspace(1) %out
  %is_less = icmp ult i32 %x, %y
  %mask = sext i1 %is_less to i32
  %is_set = icmp slt i32 %mask, 0
  %is_byte = icmp ult i32 %byte, 256
  %both = and i1 %is_set, %is_byte
  %chosen = select i1 %both, i32 %x, i32 %y
  store volatile i32 %chosen, ptr addrspace(1) %out
  ret void
}
