; Every lane has loaded before any stores, and has stored before any goes on.
; to: opencl
target triple = "nvptx64-nvidia-cuda"

@sums = internal addrspace(3) global [32 x i32] undef

define ptx_kernel void @k(i32 %from, i32 %to) {
  %source = getelementptr i32, ptr addrspace(3) @sums, i32 %from
  %target = getelementptr i32, ptr addrspace(3) @sums, i32 %to
  %sum = load volatile i32, ptr addrspace(3) %source
  store volatile i32 %sum, ptr addrspace(3) %target
  ret void
}
