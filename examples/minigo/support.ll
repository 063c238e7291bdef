; What compiled Go programs call. Like Go's own println, it writes to standard error.

@stderr = external global ptr
@string = private constant [3 x i8] c"%s\00"
@signed = private constant [5 x i8] c"%lld\00"
@unsigned = private constant [5 x i8] c"%llu\00"
@scientific = private constant [5 x i8] c"%.*e\00"
@general = private constant [5 x i8] c"%.*g\00"
@panic = private constant [26 x i8] c"panic: runtime error: %s\0A\00"
@nan = private constant [4 x i8] c"NaN\00"
@above = private constant [5 x i8] c"+Inf\00"
@below = private constant [5 x i8] c"-Inf\00"

declare i32 @fprintf(ptr, ptr, ...)
declare i32 @sprintf(ptr, ptr, ...)
declare double @strtod(ptr, ptr)
declare double @llvm.fabs.f64(double)
declare void @exit(i32)

define void @go.panic(ptr %why) {
  %out = load ptr, ptr @stderr
  call i32 (ptr, ptr, ...) @fprintf(ptr %out, ptr @panic, ptr %why)
  call void @exit(i32 2)
  unreachable
}

define void @go.printString(ptr %s) {
  %out = load ptr, ptr @stderr
  call i32 (ptr, ptr, ...) @fprintf(ptr %out, ptr @string, ptr %s)
  ret void
}

define void @go.printInteger(i64 %n, i1 %isSigned) {
  %out = load ptr, ptr @stderr
  %format = select i1 %isSigned, ptr @signed, ptr @unsigned
  call i32 (ptr, ptr, ...) @fprintf(ptr %out, ptr %format, i64 %n)
  ret void
}

; Prints the fewest digits that read back as the same number.
define void @go.printFloat(double %x, i1 %isNarrow) {
entry:
  %text = alloca [32 x i8]
  %size = call double @llvm.fabs.f64(double %x)
  %finite = fcmp one double %size, 0x7FF0000000000000
  br i1 %finite, label %try, label %special
try:
  %decimals = phi i32 [ 0, %entry ], [ %digits, %try ]
  %digits = add i32 %decimals, 1
  call i32 (ptr, ptr, ...) @sprintf(ptr %text, ptr @scientific, i32 %decimals, double %x)
  %wide = call double @strtod(ptr %text, ptr null)
  %narrow = fptrunc double %wide to float
  %rounded = fpext float %narrow to double
  %back = select i1 %isNarrow, double %rounded, double %wide
  %same = fcmp oeq double %back, %x
  br i1 %same, label %found, label %try
found:
  %large = fcmp oge double %size, 1.0e6
  br i1 %large, label %exponent, label %plain
exponent:
  call void @go.printString(ptr %text)
  ret void
plain:
  %few = icmp ult i32 %digits, 6
  %precision = select i1 %few, i32 6, i32 %digits
  %tiny = fcmp olt double %size, 1.0e-4
  %shown = select i1 %tiny, i32 %digits, i32 %precision
  %out = load ptr, ptr @stderr
  call i32 (ptr, ptr, ...) @fprintf(ptr %out, ptr @general, i32 %shown, double %wide)
  ret void
special:
  %positive = fcmp ogt double %x, 0.0
  %infinity = select i1 %positive, ptr @above, ptr @below
  %unordered = fcmp uno double %x, 0.0
  %name = select i1 %unordered, ptr @nan, ptr %infinity
  call void @go.printString(ptr %name)
  ret void
}
