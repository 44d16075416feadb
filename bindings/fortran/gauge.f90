! The SU(3) gauge force and the steps around it, as in <lamina/c/gauge.h>.
module lamina_gauge_calls
  use, intrinsic :: iso_c_binding
  use lamina_core_calls, only: lamina_context
  use lamina_handles
  implicit none
  private
  public :: lamina_convention, lamina_gauge, lamina_gauge_create, lamina_destroy, &
      lamina_gauge_block, lamina_gauge_import_links, lamina_gauge_export_links, &
      lamina_gauge_import_momenta, lamina_gauge_export_momenta, &
      lamina_gauge_clear_action, lamina_gauge_add_loop, lamina_gauge_add_path, &
      lamina_gauge_update_momenta, lamina_gauge_update_links, &
      lamina_gauge_kinetic_energy, lamina_gauge_plaquettes, lamina_gauge_is_unitary

  type, bind(c) :: lamina_convention
    integer(c_int) :: staggered_phases = 0, antiperiodic_time = 0
    real(c_double) :: anisotropy = 0, tolerance = 0
  end type

  type, bind(c) :: lamina_gauge
    type(c_ptr) :: handle = c_null_ptr
  end type

  interface lamina_destroy
    module procedure destroy_gauge
  end interface

  interface
    integer(c_int) function lamina_gauge_create(context, gauge, real, extents, coordinates) &
        bind(c, name="lamina_fortran_gauge_create")
      import
      type(lamina_context), value :: context
      type(lamina_gauge), intent(out) :: gauge
      integer(c_int), value :: real
      integer(c_int), intent(in) :: extents(4)
      type(*), intent(in), optional :: coordinates(..)
    end function

    integer(c_int) function lamina_gauge_block(gauge, origin, extents) bind(c)
      import
      type(lamina_gauge), value :: gauge
      integer(c_int), intent(out) :: origin(4), extents(4)
    end function

    integer(c_int) function lamina_gauge_import_links(context, gauge, links, convention) &
        bind(c, name="lamina_fortran_gauge_import_links")
      import
      type(lamina_context), value :: context
      type(lamina_gauge), value :: gauge
      type(*), intent(in) :: links(..)
      type(lamina_convention), intent(in), optional :: convention
    end function

    integer(c_int) function lamina_gauge_export_links(context, gauge, links, convention) &
        bind(c, name="lamina_fortran_gauge_export_links")
      import
      type(lamina_context), value :: context
      type(lamina_gauge), value :: gauge
      type(*), intent(inout) :: links(..)
      type(lamina_convention), intent(in), optional :: convention
    end function

    integer(c_int) function lamina_gauge_import_momenta(context, gauge, momenta) &
        bind(c, name="lamina_fortran_gauge_import_momenta")
      import
      type(lamina_context), value :: context
      type(lamina_gauge), value :: gauge
      type(*), intent(in) :: momenta(..)
    end function

    integer(c_int) function lamina_gauge_export_momenta(context, gauge, momenta) &
        bind(c, name="lamina_fortran_gauge_export_momenta")
      import
      type(lamina_context), value :: context
      type(lamina_gauge), value :: gauge
      type(*), intent(inout) :: momenta(..)
    end function

    integer(c_int) function lamina_gauge_clear_action(gauge) bind(c)
      import
      type(lamina_gauge), value :: gauge
    end function

    integer(c_int) function c_add_loop(gauge, steps, length, coefficient) &
        bind(c, name="lamina_gauge_add_loop")
      import
      type(lamina_gauge), value :: gauge
      integer(c_int), intent(in) :: steps(*)
      integer(c_int), value :: length
      real(c_double), value :: coefficient
    end function

    integer(c_int) function c_add_path(gauge, mu, steps, length, coefficient) &
        bind(c, name="lamina_gauge_add_path")
      import
      type(lamina_gauge), value :: gauge
      integer(c_int), intent(in) :: steps(*)
      integer(c_int), value :: mu, length
      real(c_double), value :: coefficient
    end function

    integer(c_int) function lamina_gauge_update_momenta(context, gauge, eb3) bind(c)
      import
      type(lamina_context), value :: context
      type(lamina_gauge), value :: gauge
      real(c_double), value :: eb3
    end function

    integer(c_int) function lamina_gauge_update_links(context, gauge, epsilon) bind(c)
      import
      type(lamina_context), value :: context
      type(lamina_gauge), value :: gauge
      real(c_double), value :: epsilon
    end function

    integer(c_int) function lamina_gauge_kinetic_energy(context, gauge, energy) bind(c)
      import
      type(lamina_context), value :: context
      type(lamina_gauge), value :: gauge
      real(c_double), intent(out) :: energy
    end function

    integer(c_int) function lamina_gauge_plaquettes(context, gauge, spatial, temporal) bind(c)
      import
      type(lamina_context), value :: context
      type(lamina_gauge), value :: gauge
      real(c_double), intent(out) :: spatial, temporal
    end function

    integer(c_int) function lamina_gauge_is_unitary(gauge, is_unitary) bind(c)
      import
      type(lamina_gauge), value :: gauge
      integer(c_int), intent(out) :: is_unitary
    end function
  end interface

contains

  integer(c_int) function lamina_gauge_add_loop(gauge, steps, coefficient) result(status)
    type(lamina_gauge), intent(in) :: gauge
    integer(c_int), intent(in) :: steps(:)
    real(c_double), intent(in) :: coefficient
    status = c_add_loop(gauge, steps, size(steps, kind=c_int), coefficient)
  end function

  integer(c_int) function lamina_gauge_add_path(gauge, mu, steps, coefficient) result(status)
    type(lamina_gauge), intent(in) :: gauge
    integer(c_int), intent(in) :: mu, steps(:)
    real(c_double), intent(in) :: coefficient
    status = c_add_path(gauge, mu, steps, size(steps, kind=c_int), coefficient)
  end function

  subroutine destroy_gauge(gauge)
    type(lamina_gauge), intent(inout) :: gauge
    call destroy_handle(gauge%handle)
  end subroutine

end module
