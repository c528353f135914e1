; Invocations leave the loop apart, so all meet at one barrier.
; to: wgsl
target triple = "spir64"

declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func void @_Z7barrierj(i32)

define internal void @wait() {
  call spir_func void @_Z7barrierj(i32 1)
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %p) !reqd_work_group_size !0 {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %n = trunc i64 %id to i32
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %loop ]
  call void @wait()
  %next = add i32 %i, 4
  %more = icmp ult i32 %next, 6
  br i1 %more, label %loop, label %done
done:
  ret void
}

!0 = !{i32 4, i32 1, i32 1}
