; Vulkan's strongest order is acquire and release, within the device.
; to: vulkan
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %p) !reqd_work_group_size !0 {
  %x = atomicrmw add ptr addrspace(1) %p, i32 1 seq_cst
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
