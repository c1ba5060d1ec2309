! Writes 8000 bytes and reads them back.
program io_known
  implicit none
  real(8) :: field(1000) = 1
  integer :: unit
  open (newunit=unit, file='field', access='stream', action='write')
  write (unit) field
  close (unit)
  open (newunit=unit, file='field', access='stream', action='read')
  read (unit) field
  close (unit)
end program io_known
