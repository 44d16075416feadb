! Lamina for Fortran: the C interface, on Fortran's own arrays. docs/fortran.md is its manual.
#include <lamina/version.h>

module lamina
  use lamina_core_calls
#ifdef LAMINA_HAS_FOURIER
  use lamina_fourier_calls
#endif
#ifdef LAMINA_HAS_LB
  use lamina_lb_field_calls
  use lamina_lb_fluid_calls
#endif
#ifdef LAMINA_HAS_GAUGE
  use lamina_gauge_calls
#endif
  implicit none

  ! In lower case, which the preprocessor leaves alone.
  integer, parameter :: lamina_version = LAMINA_VERSION
  character(*), parameter :: lamina_version_string = LAMINA_VERSION_STRING
end module
