; What only another kernel uses is gone, and only the host's variable is still exported.
; to: opencl
; options: {"entry": "first"}
target triple = "nvptx64-nvidia-cuda"

@used = addrspace(1) externally_initialized global i32 0
@unused = addrspace(1) externally_initialized global i32 0

define void @helper() {
  store i32 1, ptr addrspace(1) @used
  ret void
}

define ptx_kernel void @first() {
  call void @helper()
  ret void
}

define ptx_kernel void @second(ptr %function) {
  call void %function(ptr addrspace(1) @unused)
  ret void
}
