; Both arrays are the kernel's new argument, which it hands on.
; to: opencl
target triple = "nvptx64-nvidia-cuda"

@words = external addrspace(3) global [0 x i32]
@floats = external addrspace(3) global [0 x float]

define void @helper() {
  store float 1.0, ptr addrspace(3) @floats
  ret void
}

define ptx_kernel void @k(ptr %p) {
  call void @helper()
  %bits = load i32, ptr addrspace(3) @words
  store i32 %bits, ptr %p
  ret void
}
