! A common block of 6 GiB, which two procedures share.
subroutine fill(step)
  implicit none
  integer(8), parameter :: n = 805306368_8
  integer(8) :: step
  real :: first(n), second(n)
  common /fields/ first, second

  first(step) = 2
  second(n + 1 - step) = 40
end subroutine

program block
  implicit none
  integer(8), parameter :: n = 805306368_8
  real :: first(n), second(n)
  common /fields/ first, second

  call fill(1_8 + command_argument_count())
  print *, first(1) + second(n)
end program
