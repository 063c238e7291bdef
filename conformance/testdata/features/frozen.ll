; A frozen value is the same for all its uses, however late it turns out to be undefined.

@last = global i32 0

define i32 @same(i32 %x, i32 %noise) noinline {
  store volatile i32 %noise, ptr @last
  ret i32 %x
}

define internal i32 @spread(i32 %x) {
  %f = freeze i32 %x
  %a = call i32 @same(i32 7, i32 1)
  %first = call i32 @same(i32 %f, i32 2)
  %b = call i32 @same(i32 9, i32 3)
  %second = call i32 @same(i32 %f, i32 4)
  %d = xor i32 %first, %second
  ret i32 %d
}

define i32 @main() {
  %unset = alloca i32
  %x = load i32, ptr %unset
  %ofVariable = call i32 @spread(i32 %x)
  %ofArgument = call i32 @spread(i32 undef)

  %lanes = insertelement <2 x i32> poison, i32 1, i32 0
  %frozen = freeze <2 x i32> %lanes
  %lane = extractelement <2 x i32> %frozen, i32 1
  %a = call i32 @same(i32 7, i32 1)
  %first = call i32 @same(i32 %lane, i32 2)
  %b = call i32 @same(i32 9, i32 3)
  %second = call i32 @same(i32 %lane, i32 4)
  %ofLane = xor i32 %first, %second

  %either = or i32 %ofVariable, %ofArgument
  %any = or i32 %either, %ofLane
  %wrong = icmp ne i32 %any, 0
  %status = zext i1 %wrong to i32
  ret i32 %status
}
