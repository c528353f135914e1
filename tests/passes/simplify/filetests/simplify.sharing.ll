; to: vulkan
; A value is shared into a loop but not out of it. Equal phis are one, and loads stay two.
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %x, i32 %y) {
entry:
  %before = mul i32 %x, %y
  br label %loop
loop:
  %i = phi i32 [ %before, %entry ], [ %next, %loop ]
  %twin = phi i32 [ %before, %entry ], [ %next, %loop ]
  %again = mul i32 %x, %y
  %inside = xor i32 %x, %y
  %first = load i32, ptr addrspace(1) %out
  store i32 %inside, ptr addrspace(1) %out
  %second = load i32, ptr addrspace(1) %out
  %step = add i32 %first, %second
  %next = add i32 %i, %step
  %goes_on = icmp ult i32 %twin, %again
  br i1 %goes_on, label %loop, label %done
done:
  %after = xor i32 %x, %y
  store i32 %after, ptr addrspace(1) %out
  ret void
}
