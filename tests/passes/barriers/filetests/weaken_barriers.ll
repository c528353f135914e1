; Only the second barrier has a store on each side, and still orders buffers (64).
; to: wgsl
target triple = "spir64"

declare spir_func void @_Z7barrierj(i32)

define spir_kernel void @main(ptr addrspace(1) %data) {
  call spir_func void @_Z7barrierj(i32 3)
  store i32 1, ptr addrspace(1) %data
  call spir_func void @_Z7barrierj(i32 3)
  store i32 2, ptr addrspace(1) %data
  call spir_func void @_Z7barrierj(i32 3)
  ret void
}
