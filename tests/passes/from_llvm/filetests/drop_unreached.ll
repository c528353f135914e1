; to: opencl
; Only `exported` and what it calls stay, so the table and the intrinsic stop nothing.
target triple = "spir64"

@table = internal constant ptr @unused

define internal i32 @unused() {
  %lanes = call i32 @llvm.vscale.i32()
  ret i32 %lanes
}

define internal i32 @helper() {
  ret i32 1
}

define i32 @exported() {
  %one = call i32 @helper()
  ret i32 %one
}
