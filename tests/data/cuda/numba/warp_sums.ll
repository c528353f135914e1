; ModuleID = "warp_sums$2"
target triple = "nvptx64-nvidia-cuda"
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"

@"_ZN08NumbaEnv8__main__9warp_sumsB2v2B92cw51cXTLSUwv1sDUaKthoaNgoKmjgOR3W3CwAkMXLaJtQYkOIgxJU0gCqOkEJoHkbttqdVhoqlspQGNFHSgJ5BnXagIAE5ArrayIiLi1E1C7mutable7alignedE5ArrayIiLi1E1C7mutable7alignedE" = common global i8* null
define void @"_ZN8__main__9warp_sumsB2v2B92cw51cXTLSUwv1sDUaKthoaNgoKmjgOR3W3CwAkMXLaJtQYkOIgxJU0gCqOkEJoHkbttqdVhoqlspQGNFHSgJ5BnXagIAE5ArrayIiLi1E1C7mutable7alignedE5ArrayIiLi1E1C7mutable7alignedE"(i8* %"out.0", i8* %"out.1", i64 %"out.2", i64 %"out.3", i32* %"out.4", i64 %"out.5.0", i64 %"out.6.0", i8* %"x.0", i8* %"x.1", i64 %"x.2", i64 %"x.3", i32* %"x.4", i64 %"x.5.0", i64 %"x.6.0")
{
entry:
  %"inserted.meminfo" = insertvalue {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]} undef, i8* %"out.0", 0
  %"inserted.parent" = insertvalue {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]} %"inserted.meminfo", i8* %"out.1", 1
  %"inserted.nitems" = insertvalue {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]} %"inserted.parent", i64 %"out.2", 2
  %"inserted.itemsize" = insertvalue {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]} %"inserted.nitems", i64 %"out.3", 3
  %"inserted.data" = insertvalue {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]} %"inserted.itemsize", i32* %"out.4", 4
  %".17" = insertvalue [1 x i64] undef, i64 %"out.5.0", 0
  %"inserted.shape" = insertvalue {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]} %"inserted.data", [1 x i64] %".17", 5
  %".18" = insertvalue [1 x i64] undef, i64 %"out.6.0", 0
  %"inserted.strides" = insertvalue {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]} %"inserted.shape", [1 x i64] %".18", 6
  %"inserted.meminfo.1" = insertvalue {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]} undef, i8* %"x.0", 0
  %"inserted.parent.1" = insertvalue {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]} %"inserted.meminfo.1", i8* %"x.1", 1
  %"inserted.nitems.1" = insertvalue {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]} %"inserted.parent.1", i64 %"x.2", 2
  %"inserted.itemsize.1" = insertvalue {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]} %"inserted.nitems.1", i64 %"x.3", 3
  %"inserted.data.1" = insertvalue {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]} %"inserted.itemsize.1", i32* %"x.4", 4
  %".19" = insertvalue [1 x i64] undef, i64 %"x.5.0", 0
  %"inserted.shape.1" = insertvalue {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]} %"inserted.data.1", [1 x i64] %".19", 5
  %".20" = insertvalue [1 x i64] undef, i64 %"x.6.0", 0
  %"inserted.strides.1" = insertvalue {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]} %"inserted.shape.1", [1 x i64] %".20", 6
  %"out" = alloca {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}
  store {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]} zeroinitializer, {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}* %"out"
  %".32" = alloca {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}
  store {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]} zeroinitializer, {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}* %".32"
  %"value.2" = alloca i32
  store i32 0, i32* %"value.2"
  %"odd" = alloca i32
  store i32 0, i32* %"odd"
  %".89" = alloca {i64*, [5 x i64]}
  store {i64*, [5 x i64]} zeroinitializer, {i64*, [5 x i64]}* %".89"
  %".92" = alloca i64
  store i64 0, i64* %".92"
  %"$phi152.0" = alloca {i64*, [5 x i64]}
  store {i64*, [5 x i64]} zeroinitializer, {i64*, [5 x i64]}* %"$phi152.0"
  %".105" = alloca {i64, i1}
  store {i64, i1} zeroinitializer, {i64, i1}* %".105"
  %".108" = alloca {i64*, [5 x i64]}
  store {i64*, [5 x i64]} zeroinitializer, {i64*, [5 x i64]}* %".108"
  %".142" = alloca {i64, i1}
  store {i64, i1} zeroinitializer, {i64, i1}* %".142"
  %".148" = alloca {i64, i1}
  store {i64, i1} zeroinitializer, {i64, i1}* %".148"
  %"$152for_iter.3" = alloca i1
  store i1 0, i1* %"$152for_iter.3"
  %"$phi154.1" = alloca i64
  store i64 0, i64* %"$phi154.1"
  %"$264pred" = alloca i1
  store i1 0, i1* %"$264pred"
  %"quot" = alloca i64
  store i64 0, i64* %"quot"
  %"rem" = alloca i64
  store i64 0, i64* %"rem"
  %".221" = alloca i64
  store i64 0, i64* %".221"
  %".224" = alloca i64
  store i64 0, i64* %".224"
  %".255" = alloca {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}
  store {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]} zeroinitializer, {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}* %".255"
  br label %"B0"
B0:
  store {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]} %"inserted.strides", {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}* %"out"
  %".23" = trunc i64 1 to i32
  %".24" = call i32 @"llvm.nvvm.read.ptx.sreg.tid.x"()
  %".25" = sext i32 %".24" to i64
  %".26" = call i32 @"llvm.nvvm.read.ptx.sreg.ntid.x"()
  %".27" = sext i32 %".26" to i64
  %".28" = call i32 @"llvm.nvvm.read.ptx.sreg.ctaid.x"()
  %".29" = sext i32 %".28" to i64
  %".30" = mul i64 %".27", %".29"
  %".31" = add i64 %".30", %".25"
  store {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]} zeroinitializer, {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}* %".32"
  store {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]} %"inserted.strides.1", {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}* %".32"
  %".36" = getelementptr inbounds {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}* %".32", i32 0, i32 5
  %".37" = getelementptr inbounds [1 x i64], [1 x i64]* %".36", i32 0, i32 0
  %".38" = load i64, i64* %".37", !range !1
  %".39" = insertvalue [1 x i64] undef, i64 %".38", 0
  %".40" = extractvalue [1 x i64] %".39", 0
  %".41" = getelementptr inbounds {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}* %".32", i32 0, i32 6
  %".42" = load [1 x i64], [1 x i64]* %".41"
  %".43" = extractvalue [1 x i64] %".42", 0
  %".44" = icmp slt i64 %".31", 0
  %".45" = add i64 %".31", %".40"
  %".46" = select  i1 %".44", i64 %".45", i64 %".31"
  %".47" = getelementptr inbounds {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}* %".32", i32 0, i32 5
  %".48" = getelementptr inbounds [1 x i64], [1 x i64]* %".47", i32 0, i32 0
  %".49" = load i64, i64* %".48", !range !1
  %".50" = insertvalue [1 x i64] undef, i64 %".49", 0
  %".51" = extractvalue [1 x i64] %".50", 0
  %".52" = getelementptr inbounds {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}* %".32", i32 0, i32 6
  %".53" = load [1 x i64], [1 x i64]* %".52"
  %".54" = extractvalue [1 x i64] %".53", 0
  %".55" = getelementptr inbounds {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}* %".32", i32 0, i32 4
  %".56" = load i32*, i32** %".55"
  %".57" = mul i64 %".46", 1
  %".58" = add i64 0, %".57"
  %".59" = getelementptr i32, i32* %".56", i64 %".58"
  %".60" = load i32, i32* %".59"
  %".62" = load i32, i32* %"value.2"
  store i32 %".60", i32* %"value.2"
  %".64" = sext i32 %".60" to i64
  %".65" = and i64 %".64", 1
  %".66" = icmp eq i64 %".65", 1
  %".67" = trunc i64 -1 to i32
  %".68" = call {i32, i1} @"llvm.nvvm.vote.sync"(i32 %".67", i32 3, i1 %".66")
  %".69" = extractvalue {i32, i1} %".68", 0
  %".70" = call i32 @"llvm.ctpop.i32"(i32 %".69")
  %".72" = load i32, i32* %"odd"
  store i32 %".70", i32* %"odd"
  %".74" = insertvalue {i64, i64, i64, i64, i64} undef, i64 16, 0
  %".75" = insertvalue {i64, i64, i64, i64, i64} %".74", i64 8, 1
  %".76" = insertvalue {i64, i64, i64, i64, i64} %".75", i64 4, 2
  %".77" = insertvalue {i64, i64, i64, i64, i64} %".76", i64 2, 3
  %".78" = insertvalue {i64, i64, i64, i64, i64} %".77", i64 1, 4
  %".79" = extractvalue {i64, i64, i64, i64, i64} %".78", 0
  %".80" = extractvalue {i64, i64, i64, i64, i64} %".78", 1
  %".81" = extractvalue {i64, i64, i64, i64, i64} %".78", 2
  %".82" = extractvalue {i64, i64, i64, i64, i64} %".78", 3
  %".83" = extractvalue {i64, i64, i64, i64, i64} %".78", 4
  %".84" = insertvalue [5 x i64] undef, i64 16, 0
  %".85" = insertvalue [5 x i64] %".84", i64 8, 1
  %".86" = insertvalue [5 x i64] %".85", i64 4, 2
  %".87" = insertvalue [5 x i64] %".86", i64 2, 3
  %".88" = insertvalue [5 x i64] %".87", i64 1, 4
  store {i64*, [5 x i64]} zeroinitializer, {i64*, [5 x i64]}* %".89"
  store i64 0, i64* %".92"
  %".95" = getelementptr inbounds {i64*, [5 x i64]}, {i64*, [5 x i64]}* %".89", i32 0, i32 0
  store i64* %".92", i64** %".95"
  %".97" = getelementptr inbounds {i64*, [5 x i64]}, {i64*, [5 x i64]}* %".89", i32 0, i32 1
  store [5 x i64] %".88", [5 x i64]* %".97"
  %".99" = load {i64*, [5 x i64]}, {i64*, [5 x i64]}* %".89"
  %".101" = load {i64*, [5 x i64]}, {i64*, [5 x i64]}* %"$phi152.0"
  store {i64*, [5 x i64]} %".99", {i64*, [5 x i64]}* %"$phi152.0"
  br label %"B152"
B152:
  %".104" = load {i64*, [5 x i64]}, {i64*, [5 x i64]}* %"$phi152.0"
  store {i64, i1} zeroinitializer, {i64, i1}* %".105"
  store {i64*, [5 x i64]} zeroinitializer, {i64*, [5 x i64]}* %".108"
  store {i64*, [5 x i64]} %".104", {i64*, [5 x i64]}* %".108"
  %".112" = getelementptr inbounds {i64*, [5 x i64]}, {i64*, [5 x i64]}* %".108", i32 0, i32 1
  %".113" = load [5 x i64], [5 x i64]* %".112"
  %".114" = getelementptr inbounds {i64*, [5 x i64]}, {i64*, [5 x i64]}* %".108", i32 0, i32 0
  %".115" = load i64*, i64** %".114"
  %".116" = load i64, i64* %".115"
  %".117" = icmp slt i64 %".116", 5
  %".118" = getelementptr inbounds {i64, i1}, {i64, i1}* %".105", i32 0, i32 1
  store i1 %".117", i1* %".118"
  br i1 %".117", label %"B152.if", label %"B152.endif"
B154:
  %".162" = load i1, i1* %"$152for_iter.3"
  store i1 0, i1* %"$152for_iter.3"
  %".164" = load i64, i64* %"$phi154.1"
  %".165" = load i64, i64* %"$phi154.1"
  store i64 0, i64* %"$phi154.1"
  %".167" = load i32, i32* %"value.2"
  %".168" = trunc i64 -1 to i32
  %".169" = trunc i64 %".164" to i32
  %".170" = call {i32, i1} @"llvm.nvvm.shfl.sync.i32"(i32 %".168", i32 2, i32 %".167", i32 %".169", i32 31)
  %".171" = extractvalue {i32, i1} %".170", 0
  %".172" = load i32, i32* %"value.2"
  %".173" = sext i32 %".172" to i64
  %".174" = sext i32 %".171" to i64
  %".175" = add nsw i64 %".173", %".174"
  %".176" = trunc i64 %".175" to i32
  %".177" = load i32, i32* %"value.2"
  store i32 %".176", i32* %"value.2"
  br label %"B152"
B234:
  %".180" = load i64, i64* %"$phi154.1"
  store i64 0, i64* %"$phi154.1"
  %".182" = load {i64*, [5 x i64]}, {i64*, [5 x i64]}* %"$phi152.0"
  store {i64*, [5 x i64]} zeroinitializer, {i64*, [5 x i64]}* %"$phi152.0"
  %".184" = load i1, i1* %"$152for_iter.3"
  store i1 0, i1* %"$152for_iter.3"
  %".186" = call i32 @"llvm.nvvm.read.ptx.sreg.laneid"()
  %".187" = sext i32 %".186" to i64
  %".188" = icmp eq i64 %".187", 0
  %".190" = load i1, i1* %"$264pred"
  store i1 %".188", i1* %"$264pred"
  %".192" = load i1, i1* %"$264pred"
  br i1 %".192", label %"B266", label %"B328"
B266:
  %".194" = load i1, i1* %"$264pred"
  store i1 0, i1* %"$264pred"
  %".196" = load i32, i32* %"value.2"
  %".197" = sext i32 %".196" to i64
  %".198" = mul nsw i64 %".197", 100
  %".199" = load i32, i32* %"value.2"
  store i32 0, i32* %"value.2"
  %".201" = load i32, i32* %"odd"
  %".202" = sext i32 %".201" to i64
  %".203" = add nsw i64 %".198", %".202"
  %".204" = load i32, i32* %"odd"
  store i32 0, i32* %"odd"
  %".206" = call i32 @"llvm.nvvm.read.ptx.sreg.tid.x"()
  %".207" = call i32 @"llvm.nvvm.read.ptx.sreg.tid.y"()
  %".208" = call i32 @"llvm.nvvm.read.ptx.sreg.tid.z"()
  %".209" = insertvalue {i32, i32, i32} undef, i32 %".206", 0
  %".210" = insertvalue {i32, i32, i32} %".209", i32 %".207", 1
  %".211" = insertvalue {i32, i32, i32} %".210", i32 %".208", 2
  %".212" = extractvalue {i32, i32, i32} %".211", 0
  %".213" = sext i32 %".212" to i64
  %".216" = icmp eq i64 32, 0
  br i1 %".216", label %"B266.if", label %"B266.else", !prof !2
B328:
  %".289" = load i32, i32* %"value.2"
  store i32 0, i32* %"value.2"
  %".291" = load {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}* %"out"
  store {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]} zeroinitializer, {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}* %"out"
  %".293" = load i32, i32* %"odd"
  store i32 0, i32* %"odd"
  %".295" = load i1, i1* %"$264pred"
  store i1 0, i1* %"$264pred"
  ret void
B152.if:
  switch i64 %".116", label %"switch.else" [i64 0, label %"switch.0" i64 -5, label %"switch.0" i64 1, label %"switch.1" i64 -4, label %"switch.1" i64 2, label %"switch.2" i64 -3, label %"switch.2" i64 3, label %"switch.3" i64 -2, label %"switch.3" i64 4, label %"switch.4" i64 -1, label %"switch.4"]
B152.endif:
  %".141" = load {i64, i1}, {i64, i1}* %".105"
  store {i64, i1} zeroinitializer, {i64, i1}* %".142"
  store {i64, i1} %".141", {i64, i1}* %".142"
  %".146" = getelementptr inbounds {i64, i1}, {i64, i1}* %".142", i32 0, i32 0
  %".147" = load i64, i64* %".146"
  store {i64, i1} zeroinitializer, {i64, i1}* %".148"
  store {i64, i1} %".141", {i64, i1}* %".148"
  %".152" = getelementptr inbounds {i64, i1}, {i64, i1}* %".148", i32 0, i32 1
  %".153" = load i1, i1* %".152"
  %".155" = load i1, i1* %"$152for_iter.3"
  store i1 %".153", i1* %"$152for_iter.3"
  %".158" = load i64, i64* %"$phi154.1"
  store i64 %".147", i64* %"$phi154.1"
  %".160" = load i1, i1* %"$152for_iter.3"
  br i1 %".160", label %"B154", label %"B234"
switch.else:
  ret void
switch.end:
  %".123" = phi  i64 [%".124", %"switch.0"], [%".126", %"switch.1"], [%".128", %"switch.2"], [%".130", %"switch.3"], [%".132", %"switch.4"]
  %".134" = getelementptr inbounds {i64, i1}, {i64, i1}* %".105", i32 0, i32 0
  store i64 %".123", i64* %".134"
  %".136" = add i64 %".116", 1
  %".137" = getelementptr inbounds {i64*, [5 x i64]}, {i64*, [5 x i64]}* %".108", i32 0, i32 0
  %".138" = load i64*, i64** %".137"
  store i64 %".136", i64* %".138"
  br label %"B152.endif"
switch.0:
  %".124" = extractvalue [5 x i64] %".113", 0
  br label %"switch.end"
switch.1:
  %".126" = extractvalue [5 x i64] %".113", 1
  br label %"switch.end"
switch.2:
  %".128" = extractvalue [5 x i64] %".113", 2
  br label %"switch.end"
switch.3:
  %".130" = extractvalue [5 x i64] %".113", 3
  br label %"switch.end"
switch.4:
  %".132" = extractvalue [5 x i64] %".113", 4
  br label %"switch.end"
B266.if:
  store i64 32, i64* %"quot"
  store i64 32, i64* %"rem"
  br label %"B266.endif"
B266.else:
  store i64 0, i64* %".221"
  store i64 0, i64* %".224"
  %".227" = icmp eq i64 %".213", -9223372036854775808
  %".228" = icmp eq i64 32, -1
  %".229" = and i1 %".227", %".228"
  %".230" = xor i1 %".229", -1
  br i1 %".230", label %"B266.else.if", label %"B266.else.endif", !prof !3
B266.endif:
  %".253" = load i64, i64* %"quot"
  %".254" = load {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}* %"out"
  store {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]} zeroinitializer, {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}* %".255"
  store {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]} %".254", {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}* %".255"
  %".259" = getelementptr inbounds {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}* %".255", i32 0, i32 5
  %".260" = getelementptr inbounds [1 x i64], [1 x i64]* %".259", i32 0, i32 0
  %".261" = load i64, i64* %".260", !range !1
  %".262" = insertvalue [1 x i64] undef, i64 %".261", 0
  %".263" = extractvalue [1 x i64] %".262", 0
  %".264" = getelementptr inbounds {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}* %".255", i32 0, i32 6
  %".265" = load [1 x i64], [1 x i64]* %".264"
  %".266" = extractvalue [1 x i64] %".265", 0
  %".267" = icmp slt i64 %".253", 0
  %".268" = add i64 %".253", %".263"
  %".269" = select  i1 %".267", i64 %".268", i64 %".253"
  %".270" = getelementptr inbounds {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}* %".255", i32 0, i32 5
  %".271" = getelementptr inbounds [1 x i64], [1 x i64]* %".270", i32 0, i32 0
  %".272" = load i64, i64* %".271", !range !1
  %".273" = insertvalue [1 x i64] undef, i64 %".272", 0
  %".274" = extractvalue [1 x i64] %".273", 0
  %".275" = getelementptr inbounds {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}* %".255", i32 0, i32 6
  %".276" = load [1 x i64], [1 x i64]* %".275"
  %".277" = extractvalue [1 x i64] %".276", 0
  %".278" = getelementptr inbounds {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}* %".255", i32 0, i32 4
  %".279" = load i32*, i32** %".278"
  %".280" = mul i64 %".269", 1
  %".281" = add i64 0, %".280"
  %".282" = getelementptr i32, i32* %".279", i64 %".281"
  %".283" = trunc i64 %".203" to i32
  store i32 %".283", i32* %".282"
  %".285" = load {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}, {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}* %"out"
  store {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]} zeroinitializer, {i8*, i8*, i64, i64, i32*, [1 x i64], [1 x i64]}* %"out"
  ret void
B266.else.if:
  %".232" = sdiv i64 %".213", 32
  %".233" = srem i64 %".213", 32
  %".234" = xor i64 32, %".233"
  %".235" = icmp slt i64 %".234", 0
  %".236" = icmp ne i64 %".233", 0
  %".237" = and i1 %".236", %".235"
  br i1 %".237", label %"B266.else.if.if", label %"B266.else.if.else"
B266.else.endif:
  %".248" = load i64, i64* %".221"
  %".249" = load i64, i64* %".224"
  store i64 %".248", i64* %"quot"
  store i64 %".249", i64* %"rem"
  br label %"B266.endif"
B266.else.if.if:
  %".242" = sub i64 %".232", 1
  store i64 %".242", i64* %".221"
  %".244" = add i64 %".233", 32
  store i64 %".244", i64* %".224"
  br label %"B266.else.if.endif"
B266.else.if.else:
  store i64 %".232", i64* %".221"
  store i64 %".233", i64* %".224"
  br label %"B266.else.if.endif"
B266.else.if.endif:
  br label %"B266.else.endif"
}

declare i32 @"llvm.nvvm.read.ptx.sreg.tid.x"()

declare i32 @"llvm.nvvm.read.ptx.sreg.ntid.x"()

declare i32 @"llvm.nvvm.read.ptx.sreg.ctaid.x"()

declare {i32, i1} @"llvm.nvvm.vote.sync"(i32 %".1", i32 %".2", i1 %".3")

declare i32 @"llvm.ctpop.i32"(i32 %".1")

declare {i32, i1} @"llvm.nvvm.shfl.sync.i32"(i32 %".1", i32 %".2", i32 %".3", i32 %".4", i32 %".5")

declare i32 @"llvm.nvvm.read.ptx.sreg.laneid"()

declare i32 @"llvm.nvvm.read.ptx.sreg.tid.y"()

declare i32 @"llvm.nvvm.read.ptx.sreg.tid.z"()

@"llvm.used" = appending global [1 x i8*] [i8* bitcast (void (i8*, i8*, i64, i64, i32*, i64, i64, i8*, i8*, i64, i64, i32*, i64, i64)* @"_ZN8__main__9warp_sumsB2v2B92cw51cXTLSUwv1sDUaKthoaNgoKmjgOR3W3CwAkMXLaJtQYkOIgxJU0gCqOkEJoHkbttqdVhoqlspQGNFHSgJ5BnXagIAE5ArrayIiLi1E1C7mutable7alignedE5ArrayIiLi1E1C7mutable7alignedE" to i8*)], section "llvm.metadata"
!nvvmir.version = !{ !0 }
!nvvm.annotations = !{ !4 }
!0 = !{ i32 2, i32 0, i32 3, i32 2 }
!1 = !{ i64 0, i64 9223372036854775807 }
!2 = !{ !"branch_weights", i32 1, i32 99 }
!3 = !{ !"branch_weights", i32 99, i32 1 }
!4 = !{ void (i8*, i8*, i64, i64, i32*, i64, i64, i8*, i8*, i64, i64, i32*, i64, i64)* @"_ZN8__main__9warp_sumsB2v2B92cw51cXTLSUwv1sDUaKthoaNgoKmjgOR3W3CwAkMXLaJtQYkOIgxJU0gCqOkEJoHkbttqdVhoqlspQGNFHSgJ5BnXagIAE5ArrayIiLi1E1C7mutable7alignedE5ArrayIiLi1E1C7mutable7alignedE", !"kernel", i32 1 }