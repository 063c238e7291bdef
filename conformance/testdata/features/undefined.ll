; An undefined operand may be any value, but only one for each operation.

@one = global i32 1
@wide = global i64 1

define i32 @main() {
  %unset = alloca i64
  %x = load i64, ptr %unset
  %n = load volatile i32, ptr @one
  %w = load volatile i64, ptr @wide
  %rest = srem i32 undef, %n
  %long = urem i64 %x, %w
  %short = trunc i64 %long to i32
  %both = or i32 %rest, %short
  %wrong = icmp ne i32 %both, 0
  %status = zext i1 %wrong to i32
  ret i32 %status
}
