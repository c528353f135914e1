; A little of everything that the readers know.
source_filename = "sampler"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256"
target triple = "spirv64v1.4-unknown-unknown"

%pair = type { i8, %"packed pair" }
%"packed pair" = type <{ i8, i32 }>
%0 = type { [2 x float], <3 x i16> }
$shared = comdat any

@pointers = addrspace(1) global [2 x ptr addrspace(1)] [ptr addrspace(1) @later, ptr addrspace(1) getelementptr inbounds nuw (i8, ptr addrspace(1) @later, i64 4)], align 8
@later = internal addrspace(1) global [3 x i32] [i32 1, i32 -2, i32 3], section "data", align 4
@text = private unnamed_addr addrspace(2) constant [6 x i8] c"a\22\5C;}\00"
@mixed = addrspace(2) constant %pair { i8 1, %"packed pair" <{ i8 0, i32 poison }> }
@0 = internal addrspace(1) global %0 { [2 x float] [float 1.5e+00, float 0x7FF8000020000000], <3 x i16> splat (i16 -1) }
@zeros = addrspace(1) global { i32, [2 x half] } { i32 0, [2 x half] [half 0xH0000, half 0.0] }
@outside = external addrspace(1) global i64
@tile = internal addrspace(3) global [4 x i32] undef
@other_name = alias i32 (i32), ptr @shared

define linkonce_odr spir_func range(i32 0, 9) i32 @shared(i32 noundef signext %x) #0 comdat {
  %1 = and i32 %x, 7
  ret i32 %1
}

define spir_func void @attributes(ptr sret(%pair) align 4 captures(none) initializes((0, 4)) %out, ptr byval(%pair) %in, i64 range(i64 -5, 5) %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %out, ptr align 2 %in, i64 6, i1 false)
  ret void
}

define spir_kernel void @main_kernel(ptr addrspace(1) noalias %data, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %image) !reqd_work_group_size !0 {
entry:
  %cells = alloca i32, i32 4
  %first = load volatile i32, ptr addrspace(1) %data, align 4, !nontemporal !1
  br label %defines

uses:                                             ; preds = %defines
  %sum = add nuw nsw i32 %late, 1
  %wide = zext nneg i32 %sum to i128
  %big = mul i128 %wide, -36893488147419103233
  %cut = trunc nuw i128 %big to i32
  %pair = cmpxchg weak ptr addrspace(1) %data, i32 %cut, i32 3 syncscope("workgroup") release acquire
  %old = extractvalue { i32, i1 } %pair, 0
  %both = insertvalue { i32, i1 } poison, i32 %old, 0
  %seen = atomicrmw umax ptr addrspace(3) @tile, i32 %old monotonic, align 4
  fence syncscope("device") seq_cst
  %now = load atomic i32, ptr addrspace(1) @later acquire, align 4
  store atomic i32 %now, ptr addrspace(1) %data release, align 4
  switch i32 %seen, label %"the loop" [
    i32 1, label %done
    i32 -1, label %done
  ]

defines:
  %frozen = freeze i32 %first
  %late = tail call spir_func i32 @other_name(i32 signext %frozen) #1 [ "note"(i32 1) ]
  br i1 true, label %uses, label %uses

"the loop":
  %i = phi i32 [ 0, %uses ], [ %next, %"the loop" ]
  %lanes = phi fast <2 x float> [ <float 1.0, float undef>, %uses ], [ %turned, %"the loop" ]
  %lane = extractelement <2 x float> %lanes, i32 %i
  %negative = fneg nnan float %lane
  %put = insertelement <2 x float> %lanes, float %negative, i64 1
  %turned = shufflevector <2 x float> %put, <2 x float> poison, <2 x i32> <i32 1, i32 poison>
  %cell = getelementptr inbounds nuw [4 x i32], ptr %cells, i64 0, i32 %i
  %anywhere = addrspacecast ptr %cell to ptr addrspace(4)
  %less = fcmp ult float %lane, 0x36A0000000000000
  %chosen = select i1 %less, i32 %i, i32 ptrtoint (ptr addrspace(1) @outside to i32)
  store i32 %chosen, ptr addrspace(4) %anywhere
  %next = or disjoint i32 %i, 1
  %again = icmp samesign ult i32 %next, %first
  br i1 %again, label %"the loop", label %done, !llvm.loop !2

done:
  %result = phi i32 [ %sum, %uses ], [ %sum, %uses ], [ %next, %"the loop" ]
  store i32 %result, ptr addrspace(1) %data, align 4, !unknown !{!"harmless", null}
  ret void

nowhere:
  unreachable
}

attributes #0 = { alwaysinline memory(none) "key"="value" }
attributes #1 = { convergent }

!opencl.ocl.version = !{!4}
!0 = !{i32 4, i32 1, i32 1}
!1 = !{i32 1}
!2 = distinct !{!2, !3, !{!"llvm.loop.mustprogress"}}
!3 = !{!"llvm.loop.unroll.count", i32 4}
!4 = !{i32 2, i32 0}
