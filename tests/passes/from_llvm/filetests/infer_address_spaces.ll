; %step is always global. %either is global or shared, so it stays generic.
; to: opencl
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global i32 undef

define ptx_kernel void @k(ptr %p, i1 %c) {
entry:
  br label %loop
loop:
  %step = phi ptr [ %p, %entry ], [ %next, %loop ]
  %next = getelementptr i32, ptr %step, i64 1
  %maybe = select i1 %c, ptr %next, ptr null
  store i32 0, ptr %maybe
  br i1 %c, label %loop, label %done
done:
  %either = select i1 %c, ptr %next, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
  store i32 1, ptr %either
  ret void
}
