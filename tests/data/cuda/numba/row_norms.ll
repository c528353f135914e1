; ModuleID = "row_norms$1"
target triple = "nvptx64-nvidia-cuda"
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"

@"_ZN08NumbaEnv8__main__9row_normsB2v1B92cw51cXTLSUwv1sDUaKthoaNgoKmjgOR3W3CwAkMXLaJtQYkOIgxJU0gCqOkEJoHkbttqdVhoqlspQGNFHSgJ5BnXagIAE5ArrayIfLi1E1C7mutable7alignedE5ArrayIfLi2E1A7mutable7alignedE" = common global i8* null
define void @"_ZN8__main__9row_normsB2v1B92cw51cXTLSUwv1sDUaKthoaNgoKmjgOR3W3CwAkMXLaJtQYkOIgxJU0gCqOkEJoHkbttqdVhoqlspQGNFHSgJ5BnXagIAE5ArrayIfLi1E1C7mutable7alignedE5ArrayIfLi2E1A7mutable7alignedE"(i8* %"out.0", i8* %"out.1", i64 %"out.2", i64 %"out.3", float* %"out.4", i64 %"out.5.0", i64 %"out.6.0", i8* %"x.0", i8* %"x.1", i64 %"x.2", i64 %"x.3", float* %"x.4", i64 %"x.5.0", i64 %"x.5.1", i64 %"x.6.0", i64 %"x.6.1")
{
entry:
  %"inserted.meminfo" = insertvalue {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} undef, i8* %"out.0", 0
  %"inserted.parent" = insertvalue {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} %"inserted.meminfo", i8* %"out.1", 1
  %"inserted.nitems" = insertvalue {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} %"inserted.parent", i64 %"out.2", 2
  %"inserted.itemsize" = insertvalue {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} %"inserted.nitems", i64 %"out.3", 3
  %"inserted.data" = insertvalue {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} %"inserted.itemsize", float* %"out.4", 4
  %".19" = insertvalue [1 x i64] undef, i64 %"out.5.0", 0
  %"inserted.shape" = insertvalue {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} %"inserted.data", [1 x i64] %".19", 5
  %".20" = insertvalue [1 x i64] undef, i64 %"out.6.0", 0
  %"inserted.strides" = insertvalue {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} %"inserted.shape", [1 x i64] %".20", 6
  %"inserted.meminfo.1" = insertvalue {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]} undef, i8* %"x.0", 0
  %"inserted.parent.1" = insertvalue {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]} %"inserted.meminfo.1", i8* %"x.1", 1
  %"inserted.nitems.1" = insertvalue {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]} %"inserted.parent.1", i64 %"x.2", 2
  %"inserted.itemsize.1" = insertvalue {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]} %"inserted.nitems.1", i64 %"x.3", 3
  %"inserted.data.1" = insertvalue {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]} %"inserted.itemsize.1", float* %"x.4", 4
  %".21" = insertvalue [2 x i64] undef, i64 %"x.5.0", 0
  %".22" = insertvalue [2 x i64] %".21", i64 %"x.5.1", 1
  %"inserted.shape.1" = insertvalue {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]} %"inserted.data.1", [2 x i64] %".22", 5
  %".23" = insertvalue [2 x i64] undef, i64 %"x.6.0", 0
  %".24" = insertvalue [2 x i64] %".23", i64 %"x.6.1", 1
  %"inserted.strides.1" = insertvalue {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]} %"inserted.shape.1", [2 x i64] %".24", 6
  %"out" = alloca {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}
  store {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} zeroinitializer, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %"out"
  %"x" = alloca {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}
  store {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]} zeroinitializer, {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %"x"
  %".29" = alloca {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}
  store {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} zeroinitializer, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".29"
  %"partial" = alloca {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}
  store {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} zeroinitializer, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %"partial"
  %"lane" = alloca i32
  store i32 0, i32* %"lane"
  %"row" = alloca i32
  store i32 0, i32* %"row"
  %"total.2" = alloca float
  store float 0.0, float* %"total.2"
  %".82" = alloca {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}
  store {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]} zeroinitializer, {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %".82"
  %".96" = alloca {i64, i64, i64}
  store {i64, i64, i64} zeroinitializer, {i64, i64, i64}* %".96"
  %".106" = alloca {i64, i64, i64}
  store {i64, i64, i64} zeroinitializer, {i64, i64, i64}* %".106"
  %".110" = alloca {i64*, i64, i64, i64*}
  store {i64*, i64, i64, i64*} zeroinitializer, {i64*, i64, i64, i64*}* %".110"
  %".119" = alloca i64
  store i64 0, i64* %".119"
  %".122" = alloca i64
  store i64 0, i64* %".122"
  %"$phi232.0" = alloca {i64*, i64, i64, i64*}
  store {i64*, i64, i64, i64*} zeroinitializer, {i64*, i64, i64, i64*}* %"$phi232.0"
  %".161" = alloca {i64, i1}
  store {i64, i1} zeroinitializer, {i64, i1}* %".161"
  %".164" = alloca {i64*, i64, i64, i64*}
  store {i64*, i64, i64, i64*} zeroinitializer, {i64*, i64, i64, i64*}* %".164"
  %".190" = alloca {i64, i1}
  store {i64, i1} zeroinitializer, {i64, i1}* %".190"
  %".196" = alloca {i64, i1}
  store {i64, i1} zeroinitializer, {i64, i1}* %".196"
  %"$232for_iter.3" = alloca i1
  store i1 0, i1* %"$232for_iter.3"
  %"$phi234.1" = alloca i64
  store i64 0, i64* %"$phi234.1"
  %".224" = alloca {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}
  store {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]} zeroinitializer, {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %".224"
  %".280" = alloca {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}
  store {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]} zeroinitializer, {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %".280"
  %".345" = alloca {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}
  store {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} zeroinitializer, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".345"
  %"$344pred" = alloca i1
  store i1 0, i1* %"$344pred"
  %".390" = alloca {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}
  store {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} zeroinitializer, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".390"
  %".425" = alloca {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}
  store {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} zeroinitializer, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".425"
  %".461" = alloca {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}
  store {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} zeroinitializer, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".461"
  br label %"B0"
B0:
  store {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} %"inserted.strides", {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %"out"
  store {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]} %"inserted.strides.1", {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %"x"
  %"generic" = addrspacecast [8 x float] addrspace(3)* @"_cudapy_smem_1" to i8*
  store {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} zeroinitializer, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".29"
  %".32" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".29", i32 0, i32 4
  %".33" = load float*, float** %".32"
  %".34" = bitcast i8* %"generic" to float*
  %".35" = insertvalue [1 x i64] undef, i64 8, 0
  %".36" = insertvalue [1 x i64] undef, i64 4, 0
  %".37" = extractvalue [1 x i64] %".35", 0
  %".38" = mul nsw i64 1, %".37"
  %".39" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".29", i32 0, i32 5
  store [1 x i64] %".35", [1 x i64]* %".39"
  %".41" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".29", i32 0, i32 6
  store [1 x i64] %".36", [1 x i64]* %".41"
  %".43" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".29", i32 0, i32 4
  store float* %".34", float** %".43"
  %".45" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".29", i32 0, i32 3
  store i64 4, i64* %".45"
  %".47" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".29", i32 0, i32 0
  store i8* null, i8** %".47"
  %".49" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".29", i32 0, i32 1
  store i8* null, i8** %".49"
  %".51" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".29", i32 0, i32 2
  store i64 %".38", i64* %".51"
  %".53" = load {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".29"
  %".55" = load {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %"partial"
  store {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} %".53", {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %"partial"
  %".57" = call i32 @"llvm.nvvm.read.ptx.sreg.ctaid.x"()
  %".58" = call i32 @"llvm.nvvm.read.ptx.sreg.ctaid.y"()
  %".59" = call i32 @"llvm.nvvm.read.ptx.sreg.ctaid.z"()
  %".60" = insertvalue {i32, i32, i32} undef, i32 %".57", 0
  %".61" = insertvalue {i32, i32, i32} %".60", i32 %".58", 1
  %".62" = insertvalue {i32, i32, i32} %".61", i32 %".59", 2
  %".63" = extractvalue {i32, i32, i32} %".62", 0
  %".64" = call i32 @"llvm.nvvm.read.ptx.sreg.tid.x"()
  %".65" = call i32 @"llvm.nvvm.read.ptx.sreg.tid.y"()
  %".66" = call i32 @"llvm.nvvm.read.ptx.sreg.tid.z"()
  %".67" = insertvalue {i32, i32, i32} undef, i32 %".64", 0
  %".68" = insertvalue {i32, i32, i32} %".67", i32 %".65", 1
  %".69" = insertvalue {i32, i32, i32} %".68", i32 %".66", 2
  %".70" = extractvalue {i32, i32, i32} %".69", 0
  %".72" = load i32, i32* %"lane"
  store i32 %".70", i32* %"lane"
  %".75" = load i32, i32* %"row"
  store i32 %".63", i32* %"row"
  %".77" = sitofp i64 0 to float
  %".79" = load float, float* %"total.2"
  store float %".77", float* %"total.2"
  %".81" = load {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}, {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %"x"
  store {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]} zeroinitializer, {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %".82"
  store {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]} %".81", {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %".82"
  %".86" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}, {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %".82", i32 0, i32 5
  %".87" = getelementptr inbounds [2 x i64], [2 x i64]* %".86", i32 0, i32 0
  %".88" = load i64, i64* %".87", !range !1
  %".89" = getelementptr inbounds [2 x i64], [2 x i64]* %".86", i32 0, i32 1
  %".90" = load i64, i64* %".89", !range !1
  %".91" = insertvalue [2 x i64] undef, i64 %".88", 0
  %".92" = insertvalue [2 x i64] %".91", i64 %".90", 1
  %".93" = extractvalue [2 x i64] %".92", 1
  %".94" = load i32, i32* %"lane"
  %".95" = sext i32 %".94" to i64
  store {i64, i64, i64} zeroinitializer, {i64, i64, i64}* %".96"
  %".99" = getelementptr inbounds {i64, i64, i64}, {i64, i64, i64}* %".96", i32 0, i32 0
  store i64 %".95", i64* %".99"
  %".101" = getelementptr inbounds {i64, i64, i64}, {i64, i64, i64}* %".96", i32 0, i32 1
  store i64 %".93", i64* %".101"
  %".103" = getelementptr inbounds {i64, i64, i64}, {i64, i64, i64}* %".96", i32 0, i32 2
  store i64 8, i64* %".103"
  %".105" = load {i64, i64, i64}, {i64, i64, i64}* %".96"
  store {i64, i64, i64} zeroinitializer, {i64, i64, i64}* %".106"
  store {i64, i64, i64} %".105", {i64, i64, i64}* %".106"
  store {i64*, i64, i64, i64*} zeroinitializer, {i64*, i64, i64, i64*}* %".110"
  %".113" = getelementptr inbounds {i64, i64, i64}, {i64, i64, i64}* %".106", i32 0, i32 0
  %".114" = load i64, i64* %".113"
  %".115" = getelementptr inbounds {i64, i64, i64}, {i64, i64, i64}* %".106", i32 0, i32 1
  %".116" = load i64, i64* %".115"
  %".117" = getelementptr inbounds {i64, i64, i64}, {i64, i64, i64}* %".106", i32 0, i32 2
  %".118" = load i64, i64* %".117"
  store i64 %".114", i64* %".119"
  %".124" = getelementptr inbounds {i64*, i64, i64, i64*}, {i64*, i64, i64, i64*}* %".110", i32 0, i32 0
  store i64* %".119", i64** %".124"
  %".126" = getelementptr inbounds {i64*, i64, i64, i64*}, {i64*, i64, i64, i64*}* %".110", i32 0, i32 1
  store i64 %".116", i64* %".126"
  %".128" = getelementptr inbounds {i64*, i64, i64, i64*}, {i64*, i64, i64, i64*}* %".110", i32 0, i32 2
  store i64 %".118", i64* %".128"
  %".130" = getelementptr inbounds {i64*, i64, i64, i64*}, {i64*, i64, i64, i64*}* %".110", i32 0, i32 3
  store i64* %".122", i64** %".130"
  %".132" = sub i64 %".116", %".114"
  %".133" = icmp sgt i64 %".132", 0
  %".134" = icmp sgt i64 %".118", 0
  %".135" = xor i1 %".133", %".134"
  %".136" = icmp eq i64 %".118", 0
  br i1 %".136", label %"B0.if", label %"B0.endif", !prof !2
B232:
  %".160" = load {i64*, i64, i64, i64*}, {i64*, i64, i64, i64*}* %"$phi232.0"
  store {i64, i1} zeroinitializer, {i64, i1}* %".161"
  store {i64*, i64, i64, i64*} zeroinitializer, {i64*, i64, i64, i64*}* %".164"
  store {i64*, i64, i64, i64*} %".160", {i64*, i64, i64, i64*}* %".164"
  %".168" = getelementptr inbounds {i64*, i64, i64, i64*}, {i64*, i64, i64, i64*}* %".164", i32 0, i32 3
  %".169" = load i64*, i64** %".168"
  %".170" = load i64, i64* %".169"
  %".171" = icmp sgt i64 %".170", 0
  %".172" = getelementptr inbounds {i64, i1}, {i64, i1}* %".161", i32 0, i32 1
  store i1 %".171", i1* %".172"
  br i1 %".171", label %"B232.if", label %"B232.endif"
B234:
  %".210" = load i1, i1* %"$232for_iter.3"
  store i1 0, i1* %"$232for_iter.3"
  %".212" = load i64, i64* %"$phi234.1"
  %".213" = load i64, i64* %"$phi234.1"
  store i64 0, i64* %"$phi234.1"
  %".215" = load i32, i32* %"row"
  %".216" = insertvalue {i32, i64} undef, i32 %".215", 0
  %".217" = insertvalue {i32, i64} %".216", i64 %".212", 1
  %".218" = load {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}, {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %"x"
  %".219" = extractvalue {i32, i64} %".217", 0
  %".220" = extractvalue {i32, i64} %".217", 1
  %".221" = sext i32 %".219" to i64
  %".222" = insertvalue [2 x i64] undef, i64 %".221", 0
  %".223" = insertvalue [2 x i64] %".222", i64 %".220", 1
  store {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]} zeroinitializer, {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %".224"
  store {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]} %".218", {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %".224"
  %".228" = extractvalue [2 x i64] %".223", 0
  %".229" = extractvalue [2 x i64] %".223", 1
  %".230" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}, {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %".224", i32 0, i32 5
  %".231" = getelementptr inbounds [2 x i64], [2 x i64]* %".230", i32 0, i32 0
  %".232" = load i64, i64* %".231", !range !1
  %".233" = getelementptr inbounds [2 x i64], [2 x i64]* %".230", i32 0, i32 1
  %".234" = load i64, i64* %".233", !range !1
  %".235" = insertvalue [2 x i64] undef, i64 %".232", 0
  %".236" = insertvalue [2 x i64] %".235", i64 %".234", 1
  %".237" = extractvalue [2 x i64] %".236", 0
  %".238" = extractvalue [2 x i64] %".236", 1
  %".239" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}, {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %".224", i32 0, i32 6
  %".240" = load [2 x i64], [2 x i64]* %".239"
  %".241" = extractvalue [2 x i64] %".240", 0
  %".242" = extractvalue [2 x i64] %".240", 1
  %".243" = icmp slt i64 %".228", 0
  %".244" = add i64 %".228", %".237"
  %".245" = select  i1 %".243", i64 %".244", i64 %".228"
  %".246" = icmp slt i64 %".229", 0
  %".247" = add i64 %".229", %".238"
  %".248" = select  i1 %".246", i64 %".247", i64 %".229"
  %".249" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}, {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %".224", i32 0, i32 5
  %".250" = getelementptr inbounds [2 x i64], [2 x i64]* %".249", i32 0, i32 0
  %".251" = load i64, i64* %".250", !range !1
  %".252" = getelementptr inbounds [2 x i64], [2 x i64]* %".249", i32 0, i32 1
  %".253" = load i64, i64* %".252", !range !1
  %".254" = insertvalue [2 x i64] undef, i64 %".251", 0
  %".255" = insertvalue [2 x i64] %".254", i64 %".253", 1
  %".256" = extractvalue [2 x i64] %".255", 0
  %".257" = extractvalue [2 x i64] %".255", 1
  %".258" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}, {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %".224", i32 0, i32 6
  %".259" = load [2 x i64], [2 x i64]* %".258"
  %".260" = extractvalue [2 x i64] %".259", 0
  %".261" = extractvalue [2 x i64] %".259", 1
  %".262" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}, {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %".224", i32 0, i32 4
  %".263" = load float*, float** %".262"
  %".264" = mul i64 %".260", %".245"
  %".265" = mul i64 %".261", %".248"
  %".266" = add i64 %".264", %".265"
  %".267" = ptrtoint float* %".263" to i64
  %".268" = add i64 %".267", %".266"
  %".269" = inttoptr i64 %".268" to float*
  %".270" = load float, float* %".269"
  %".271" = load i32, i32* %"row"
  %".272" = insertvalue {i32, i64} undef, i32 %".271", 0
  %".273" = insertvalue {i32, i64} %".272", i64 %".212", 1
  %".274" = load {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}, {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %"x"
  %".275" = extractvalue {i32, i64} %".273", 0
  %".276" = extractvalue {i32, i64} %".273", 1
  %".277" = sext i32 %".275" to i64
  %".278" = insertvalue [2 x i64] undef, i64 %".277", 0
  %".279" = insertvalue [2 x i64] %".278", i64 %".276", 1
  store {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]} zeroinitializer, {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %".280"
  store {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]} %".274", {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %".280"
  %".284" = extractvalue [2 x i64] %".279", 0
  %".285" = extractvalue [2 x i64] %".279", 1
  %".286" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}, {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %".280", i32 0, i32 5
  %".287" = getelementptr inbounds [2 x i64], [2 x i64]* %".286", i32 0, i32 0
  %".288" = load i64, i64* %".287", !range !1
  %".289" = getelementptr inbounds [2 x i64], [2 x i64]* %".286", i32 0, i32 1
  %".290" = load i64, i64* %".289", !range !1
  %".291" = insertvalue [2 x i64] undef, i64 %".288", 0
  %".292" = insertvalue [2 x i64] %".291", i64 %".290", 1
  %".293" = extractvalue [2 x i64] %".292", 0
  %".294" = extractvalue [2 x i64] %".292", 1
  %".295" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}, {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %".280", i32 0, i32 6
  %".296" = load [2 x i64], [2 x i64]* %".295"
  %".297" = extractvalue [2 x i64] %".296", 0
  %".298" = extractvalue [2 x i64] %".296", 1
  %".299" = icmp slt i64 %".284", 0
  %".300" = add i64 %".284", %".293"
  %".301" = select  i1 %".299", i64 %".300", i64 %".284"
  %".302" = icmp slt i64 %".285", 0
  %".303" = add i64 %".285", %".294"
  %".304" = select  i1 %".302", i64 %".303", i64 %".285"
  %".305" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}, {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %".280", i32 0, i32 5
  %".306" = getelementptr inbounds [2 x i64], [2 x i64]* %".305", i32 0, i32 0
  %".307" = load i64, i64* %".306", !range !1
  %".308" = getelementptr inbounds [2 x i64], [2 x i64]* %".305", i32 0, i32 1
  %".309" = load i64, i64* %".308", !range !1
  %".310" = insertvalue [2 x i64] undef, i64 %".307", 0
  %".311" = insertvalue [2 x i64] %".310", i64 %".309", 1
  %".312" = extractvalue [2 x i64] %".311", 0
  %".313" = extractvalue [2 x i64] %".311", 1
  %".314" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}, {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %".280", i32 0, i32 6
  %".315" = load [2 x i64], [2 x i64]* %".314"
  %".316" = extractvalue [2 x i64] %".315", 0
  %".317" = extractvalue [2 x i64] %".315", 1
  %".318" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}, {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %".280", i32 0, i32 4
  %".319" = load float*, float** %".318"
  %".320" = mul i64 %".316", %".301"
  %".321" = mul i64 %".317", %".304"
  %".322" = add i64 %".320", %".321"
  %".323" = ptrtoint float* %".319" to i64
  %".324" = add i64 %".323", %".322"
  %".325" = inttoptr i64 %".324" to float*
  %".326" = load float, float* %".325"
  %".327" = fmul float %".270", %".326"
  %".328" = load float, float* %"total.2"
  %".329" = fadd float %".328", %".327"
  %".330" = load float, float* %"total.2"
  store float %".329", float* %"total.2"
  br label %"B232"
B286:
  %".333" = load {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}, {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %"x"
  store {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]} zeroinitializer, {i8*, i8*, i64, i64, float*, [2 x i64], [2 x i64]}* %"x"
  %".335" = load i64, i64* %"$phi234.1"
  store i64 0, i64* %"$phi234.1"
  %".337" = load {i64*, i64, i64, i64*}, {i64*, i64, i64, i64*}* %"$phi232.0"
  store {i64*, i64, i64, i64*} zeroinitializer, {i64*, i64, i64, i64*}* %"$phi232.0"
  %".339" = load i1, i1* %"$232for_iter.3"
  store i1 0, i1* %"$232for_iter.3"
  %".341" = load {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %"partial"
  %".342" = load float, float* %"total.2"
  %".343" = load i32, i32* %"lane"
  %".344" = sext i32 %".343" to i64
  store {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} zeroinitializer, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".345"
  store {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} %".341", {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".345"
  %".349" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".345", i32 0, i32 5
  %".350" = getelementptr inbounds [1 x i64], [1 x i64]* %".349", i32 0, i32 0
  %".351" = load i64, i64* %".350", !range !1
  %".352" = insertvalue [1 x i64] undef, i64 %".351", 0
  %".353" = extractvalue [1 x i64] %".352", 0
  %".354" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".345", i32 0, i32 6
  %".355" = load [1 x i64], [1 x i64]* %".354"
  %".356" = extractvalue [1 x i64] %".355", 0
  %".357" = icmp slt i64 %".344", 0
  %".358" = add i64 %".344", %".353"
  %".359" = select  i1 %".357", i64 %".358", i64 %".344"
  %".360" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".345", i32 0, i32 5
  %".361" = getelementptr inbounds [1 x i64], [1 x i64]* %".360", i32 0, i32 0
  %".362" = load i64, i64* %".361", !range !1
  %".363" = insertvalue [1 x i64] undef, i64 %".362", 0
  %".364" = extractvalue [1 x i64] %".363", 0
  %".365" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".345", i32 0, i32 6
  %".366" = load [1 x i64], [1 x i64]* %".365"
  %".367" = extractvalue [1 x i64] %".366", 0
  %".368" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".345", i32 0, i32 4
  %".369" = load float*, float** %".368"
  %".370" = mul i64 %".359", 1
  %".371" = add i64 0, %".370"
  %".372" = getelementptr float, float* %".369", i64 %".371"
  store float %".342", float* %".372"
  %".374" = load float, float* %"total.2"
  store float 0.0, float* %"total.2"
  call void @"llvm.nvvm.barrier0"()
  %".377" = load i32, i32* %"lane"
  %".378" = sext i32 %".377" to i64
  %".379" = icmp slt i64 %".378", 4
  %".381" = load i1, i1* %"$344pred"
  store i1 %".379", i1* %"$344pred"
  %".383" = load i1, i1* %"$344pred"
  br i1 %".383", label %"B346", label %"B488"
B346:
  %".385" = load i1, i1* %"$344pred"
  store i1 0, i1* %"$344pred"
  %".387" = load {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %"partial"
  %".388" = load i32, i32* %"lane"
  %".389" = sext i32 %".388" to i64
  store {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} zeroinitializer, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".390"
  store {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} %".387", {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".390"
  %".394" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".390", i32 0, i32 5
  %".395" = getelementptr inbounds [1 x i64], [1 x i64]* %".394", i32 0, i32 0
  %".396" = load i64, i64* %".395", !range !1
  %".397" = insertvalue [1 x i64] undef, i64 %".396", 0
  %".398" = extractvalue [1 x i64] %".397", 0
  %".399" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".390", i32 0, i32 6
  %".400" = load [1 x i64], [1 x i64]* %".399"
  %".401" = extractvalue [1 x i64] %".400", 0
  %".402" = icmp slt i64 %".389", 0
  %".403" = add i64 %".389", %".398"
  %".404" = select  i1 %".402", i64 %".403", i64 %".389"
  %".405" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".390", i32 0, i32 5
  %".406" = getelementptr inbounds [1 x i64], [1 x i64]* %".405", i32 0, i32 0
  %".407" = load i64, i64* %".406", !range !1
  %".408" = insertvalue [1 x i64] undef, i64 %".407", 0
  %".409" = extractvalue [1 x i64] %".408", 0
  %".410" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".390", i32 0, i32 6
  %".411" = load [1 x i64], [1 x i64]* %".410"
  %".412" = extractvalue [1 x i64] %".411", 0
  %".413" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".390", i32 0, i32 4
  %".414" = load float*, float** %".413"
  %".415" = mul i64 %".404", 1
  %".416" = add i64 0, %".415"
  %".417" = getelementptr float, float* %".414", i64 %".416"
  %".418" = load float, float* %".417"
  %".419" = load i32, i32* %"lane"
  %".420" = sext i32 %".419" to i64
  %".421" = sub nsw i64 -1, %".420"
  %".422" = load i32, i32* %"lane"
  store i32 0, i32* %"lane"
  %".424" = load {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %"partial"
  store {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} zeroinitializer, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".425"
  store {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} %".424", {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".425"
  %".429" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".425", i32 0, i32 5
  %".430" = getelementptr inbounds [1 x i64], [1 x i64]* %".429", i32 0, i32 0
  %".431" = load i64, i64* %".430", !range !1
  %".432" = insertvalue [1 x i64] undef, i64 %".431", 0
  %".433" = extractvalue [1 x i64] %".432", 0
  %".434" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".425", i32 0, i32 6
  %".435" = load [1 x i64], [1 x i64]* %".434"
  %".436" = extractvalue [1 x i64] %".435", 0
  %".437" = icmp slt i64 %".421", 0
  %".438" = add i64 %".421", %".433"
  %".439" = select  i1 %".437", i64 %".438", i64 %".421"
  %".440" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".425", i32 0, i32 5
  %".441" = getelementptr inbounds [1 x i64], [1 x i64]* %".440", i32 0, i32 0
  %".442" = load i64, i64* %".441", !range !1
  %".443" = insertvalue [1 x i64] undef, i64 %".442", 0
  %".444" = extractvalue [1 x i64] %".443", 0
  %".445" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".425", i32 0, i32 6
  %".446" = load [1 x i64], [1 x i64]* %".445"
  %".447" = extractvalue [1 x i64] %".446", 0
  %".448" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".425", i32 0, i32 4
  %".449" = load float*, float** %".448"
  %".450" = mul i64 %".439", 1
  %".451" = add i64 0, %".450"
  %".452" = getelementptr float, float* %".449", i64 %".451"
  %".453" = load float, float* %".452"
  %".454" = load {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %"partial"
  store {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} zeroinitializer, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %"partial"
  %".456" = fadd float %".418", %".453"
  %".457" = call float @"__nv_sqrtf"(float %".456")
  %".458" = load {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %"out"
  %".459" = load i32, i32* %"row"
  %".460" = sext i32 %".459" to i64
  store {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} zeroinitializer, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".461"
  store {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} %".458", {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".461"
  %".465" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".461", i32 0, i32 5
  %".466" = getelementptr inbounds [1 x i64], [1 x i64]* %".465", i32 0, i32 0
  %".467" = load i64, i64* %".466", !range !1
  %".468" = insertvalue [1 x i64] undef, i64 %".467", 0
  %".469" = extractvalue [1 x i64] %".468", 0
  %".470" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".461", i32 0, i32 6
  %".471" = load [1 x i64], [1 x i64]* %".470"
  %".472" = extractvalue [1 x i64] %".471", 0
  %".473" = getelementptr inbounds {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %".461", i32 0, i32 4
  %".474" = load float*, float** %".473"
  %".475" = icmp slt i64 %".460", 0
  %".476" = add i64 %".469", %".460"
  %".477" = select  i1 %".475", i64 %".476", i64 %".460"
  %".478" = mul i64 %".477", 1
  %".479" = add i64 0, %".478"
  %".480" = getelementptr float, float* %".474", i64 %".479"
  %".481" = call float @"llvm.nvvm.atomic.load.add.f32.p0f32"(float* %".480", float %".457")
  %".482" = load i32, i32* %"row"
  store i32 0, i32* %"row"
  %".484" = load {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %"out"
  store {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} zeroinitializer, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %"out"
  ret void
B488:
  %".488" = load i32, i32* %"row"
  store i32 0, i32* %"row"
  %".490" = load {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %"partial"
  store {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} zeroinitializer, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %"partial"
  %".492" = load {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %"out"
  store {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]} zeroinitializer, {i8*, i8*, i64, i64, float*, [1 x i64], [1 x i64]}* %"out"
  %".494" = load i32, i32* %"lane"
  store i32 0, i32* %"lane"
  %".496" = load i1, i1* %"$344pred"
  store i1 0, i1* %"$344pred"
  ret void
B0.if:
  ret void
B0.endif:
  br i1 %".135", label %"B0.endif.if", label %"B0.endif.else"
B0.endif.if:
  %".140" = getelementptr inbounds {i64*, i64, i64, i64*}, {i64*, i64, i64, i64*}* %".110", i32 0, i32 3
  %".141" = load i64*, i64** %".140"
  store i64 0, i64* %".141"
  br label %"B0.endif.endif"
B0.endif.else:
  %".144" = srem i64 %".132", %".118"
  %".145" = sub i64 0, %".144"
  %".146" = select  i1 %".133", i64 %".144", i64 %".145"
  %".147" = icmp sgt i64 %".146", 0
  %".148" = sdiv i64 %".132", %".118"
  %".149" = select  i1 %".147", i64 1, i64 0
  %".150" = add i64 %".148", %".149"
  %".151" = getelementptr inbounds {i64*, i64, i64, i64*}, {i64*, i64, i64, i64*}* %".110", i32 0, i32 3
  %".152" = load i64*, i64** %".151"
  store i64 %".150", i64* %".152"
  br label %"B0.endif.endif"
B0.endif.endif:
  %".155" = load {i64*, i64, i64, i64*}, {i64*, i64, i64, i64*}* %".110"
  %".157" = load {i64*, i64, i64, i64*}, {i64*, i64, i64, i64*}* %"$phi232.0"
  store {i64*, i64, i64, i64*} %".155", {i64*, i64, i64, i64*}* %"$phi232.0"
  br label %"B232"
B232.if:
  %".175" = getelementptr inbounds {i64*, i64, i64, i64*}, {i64*, i64, i64, i64*}* %".164", i32 0, i32 0
  %".176" = load i64*, i64** %".175"
  %".177" = load i64, i64* %".176"
  %".178" = getelementptr inbounds {i64, i1}, {i64, i1}* %".161", i32 0, i32 0
  store i64 %".177", i64* %".178"
  %".180" = sub nsw i64 %".170", 1
  store i64 %".180", i64* %".169"
  %".182" = getelementptr inbounds {i64*, i64, i64, i64*}, {i64*, i64, i64, i64*}* %".164", i32 0, i32 2
  %".183" = load i64, i64* %".182"
  %".184" = add i64 %".177", %".183"
  %".185" = getelementptr inbounds {i64*, i64, i64, i64*}, {i64*, i64, i64, i64*}* %".164", i32 0, i32 0
  %".186" = load i64*, i64** %".185"
  store i64 %".184", i64* %".186"
  br label %"B232.endif"
B232.endif:
  %".189" = load {i64, i1}, {i64, i1}* %".161"
  store {i64, i1} zeroinitializer, {i64, i1}* %".190"
  store {i64, i1} %".189", {i64, i1}* %".190"
  %".194" = getelementptr inbounds {i64, i1}, {i64, i1}* %".190", i32 0, i32 0
  %".195" = load i64, i64* %".194"
  store {i64, i1} zeroinitializer, {i64, i1}* %".196"
  store {i64, i1} %".189", {i64, i1}* %".196"
  %".200" = getelementptr inbounds {i64, i1}, {i64, i1}* %".196", i32 0, i32 1
  %".201" = load i1, i1* %".200"
  %".203" = load i1, i1* %"$232for_iter.3"
  store i1 %".201", i1* %"$232for_iter.3"
  %".206" = load i64, i64* %"$phi234.1"
  store i64 %".195", i64* %"$phi234.1"
  %".208" = load i1, i1* %"$232for_iter.3"
  br i1 %".208", label %"B234", label %"B286"
}

@"_cudapy_smem_1" = addrspace(3) global [8 x float] undef, align 4
declare i32 @"llvm.nvvm.read.ptx.sreg.ctaid.x"()

declare i32 @"llvm.nvvm.read.ptx.sreg.ctaid.y"()

declare i32 @"llvm.nvvm.read.ptx.sreg.ctaid.z"()

declare i32 @"llvm.nvvm.read.ptx.sreg.tid.x"()

declare i32 @"llvm.nvvm.read.ptx.sreg.tid.y"()

declare i32 @"llvm.nvvm.read.ptx.sreg.tid.z"()

declare void @"llvm.nvvm.barrier0"()

declare float @"__nv_sqrtf"(float %".1")

declare float @"llvm.nvvm.atomic.load.add.f32.p0f32"(float* %".1", float %".2")

@"llvm.used" = appending global [1 x i8*] [i8* bitcast (void (i8*, i8*, i64, i64, float*, i64, i64, i8*, i8*, i64, i64, float*, i64, i64, i64, i64)* @"_ZN8__main__9row_normsB2v1B92cw51cXTLSUwv1sDUaKthoaNgoKmjgOR3W3CwAkMXLaJtQYkOIgxJU0gCqOkEJoHkbttqdVhoqlspQGNFHSgJ5BnXagIAE5ArrayIfLi1E1C7mutable7alignedE5ArrayIfLi2E1A7mutable7alignedE" to i8*)], section "llvm.metadata"
!nvvmir.version = !{ !0 }
!nvvm.annotations = !{ !3 }
!0 = !{ i32 2, i32 0, i32 3, i32 2 }
!1 = !{ i64 0, i64 9223372036854775807 }
!2 = !{ !"branch_weights", i32 1, i32 99 }
!3 = !{ void (i8*, i8*, i64, i64, float*, i64, i64, i8*, i8*, i64, i64, float*, i64, i64, i64, i64)* @"_ZN8__main__9row_normsB2v1B92cw51cXTLSUwv1sDUaKthoaNgoKmjgOR3W3CwAkMXLaJtQYkOIgxJU0gCqOkEJoHkbttqdVhoqlspQGNFHSgJ5BnXagIAE5ArrayIfLi1E1C7mutable7alignedE5ArrayIfLi2E1A7mutable7alignedE", !"kernel", i32 1 }