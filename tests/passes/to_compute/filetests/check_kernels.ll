; A library is no shader.
; to: vulkan
target triple = "spir64"

define void @f() {
  ret void
}
