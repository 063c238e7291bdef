; Operations on a byte that C does not produce.

@byte = global i8 1

define i32 @main() {
  %x = load volatile i8, ptr @byte
  %reversed = call i8 @llvm.bitreverse.i8(i8 %x)
  %wrong = icmp ne i8 %reversed, 128
  %status = zext i1 %wrong to i32
  ret i32 %status
}
