! The sheared fluid, as in <lamina/c/lb.h>.
module lamina_lb_fluid_calls
  use, intrinsic :: iso_c_binding
  use lamina_core_calls, only: lamina_context
  use lamina_handles
  use lamina_lb_field_calls, only: lamina_block
  implicit none
  private
  public :: lamina_shear, lamina_fluid_parameters, lamina_default_fluid_parameters, &
      lamina_fluid, lamina_fluid_create, lamina_destroy, lamina_fluid_block, lamina_fluid_step, &
      lamina_fluid_set_shear, lamina_fluid_set_force, lamina_fluid_set_force_field, &
      lamina_fluid_initialize, lamina_fluid_initialize_steady_shear, &
      lamina_fluid_density, lamina_fluid_velocity, lamina_fluid_stress, &
      lamina_totals, lamina_fluid_totals, lamina_fluid_plane_averages, &
      lamina_fluid_populations, lamina_fluid_set_populations, lamina_fluid_state, &
      lamina_fluid_get_state, lamina_fluid_export_state, lamina_fluid_import_state

  type, bind(c) :: lamina_shear
    real(c_double) :: velocity = 0, amplitude = 0, angular_frequency = 0
    type(c_funptr) :: motion = c_null_funptr
    type(c_ptr) :: data = c_null_ptr
  end type

  ! Start from lamina_default_fluid_parameters().
  type, bind(c) :: lamina_fluid_parameters
    real(c_double) :: viscosity
    type(lamina_shear) :: shear
    real(c_double) :: offset
    integer(c_int) :: flow, gradient
    real(c_double) :: force(3), kT
    integer(c_int64_t) :: seed
    real(c_double) :: density
    integer(c_int) :: half_storage
  end type

  type, bind(c) :: lamina_fluid_state
    integer(c_int64_t) :: step
    real(c_double) :: offset
    integer(c_int64_t) :: seed, shear_start
    real(c_double) :: density
  end type

  type, bind(c) :: lamina_totals
    ! The stress is symmetric, so C's order does not show.
    real(c_double) :: mass, momentum(3), stress(3, 3)
    integer(c_int64_t) :: fluid_nodes
  end type

  type, bind(c) :: lamina_fluid
    type(c_ptr) :: handle = c_null_ptr
  end type

  interface lamina_destroy
    module procedure destroy_fluid
  end interface

  interface lamina_fluid_create
    integer(c_int) function c_fluid_create(context, fluid, real, size, parameters, grid) &
        bind(c, name="lamina_fluid_create")
      import
      type(lamina_context), value :: context
      type(lamina_fluid), intent(out) :: fluid
      integer(c_int), value :: real
      integer(c_int64_t), intent(in) :: size(3)
      type(lamina_fluid_parameters), intent(in) :: parameters
      integer(c_int), intent(in), optional :: grid(3)
    end function

    module procedure fluid_create_int32
  end interface

  interface lamina_fluid_step
    integer(c_int) function c_fluid_step(context, fluid, count) bind(c, name="lamina_fluid_step")
      import
      type(lamina_context), value :: context
      type(lamina_fluid), value :: fluid
      integer(c_int64_t), value :: count
    end function

    module procedure fluid_step_int32
  end interface

  interface
    type(lamina_fluid_parameters) function lamina_default_fluid_parameters() bind(c)
      import
    end function

    integer(c_int) function lamina_fluid_block(fluid, block) bind(c)
      import
      type(lamina_fluid), value :: fluid
      type(lamina_block), intent(out) :: block
    end function

    integer(c_int) function lamina_fluid_get_state(fluid, state) bind(c)
      import
      type(lamina_fluid), value :: fluid
      type(lamina_fluid_state), intent(out) :: state
    end function

    integer(c_int) function lamina_fluid_set_shear(context, fluid, shear) bind(c)
      import
      type(lamina_context), value :: context
      type(lamina_fluid), value :: fluid
      type(lamina_shear), intent(in) :: shear
    end function

    integer(c_int) function lamina_fluid_set_force(context, fluid, force) bind(c)
      import
      type(lamina_context), value :: context
      type(lamina_fluid), value :: fluid
      real(c_double), intent(in) :: force(3)
    end function

    integer(c_int) function lamina_fluid_set_force_field(context, fluid, force) &
        bind(c, name="lamina_fortran_fluid_set_force_field")
      import
      type(lamina_context), value :: context
      type(lamina_fluid), value :: fluid
      type(*), intent(in), optional :: force(..)
    end function

    integer(c_int) function lamina_fluid_initialize(context, fluid, density, velocity) &
        bind(c, name="lamina_fortran_fluid_initialize")
      import
      type(lamina_context), value :: context
      type(lamina_fluid), value :: fluid
      type(*), intent(in) :: density(..), velocity(..)
    end function

    integer(c_int) function lamina_fluid_initialize_steady_shear(context, fluid) bind(c)
      import
      type(lamina_context), value :: context
      type(lamina_fluid), value :: fluid
    end function

    integer(c_int) function lamina_fluid_density(context, fluid, density) &
        bind(c, name="lamina_fortran_fluid_density")
      import
      type(lamina_context), value :: context
      type(lamina_fluid), value :: fluid
      type(*), intent(inout) :: density(..)
    end function

    integer(c_int) function lamina_fluid_velocity(context, fluid, velocity) &
        bind(c, name="lamina_fortran_fluid_velocity")
      import
      type(lamina_context), value :: context
      type(lamina_fluid), value :: fluid
      type(*), intent(inout) :: velocity(..)
    end function

    integer(c_int) function lamina_fluid_stress(context, fluid, stress) &
        bind(c, name="lamina_fortran_fluid_stress")
      import
      type(lamina_context), value :: context
      type(lamina_fluid), value :: fluid
      type(*), intent(inout) :: stress(..)
    end function

    integer(c_int) function lamina_fluid_totals(context, fluid, totals) bind(c)
      import
      type(lamina_context), value :: context
      type(lamina_fluid), value :: fluid
      type(lamina_totals), intent(out) :: totals
    end function

    integer(c_int) function lamina_fluid_plane_averages(context, fluid, averages, axis) &
        bind(c, name="lamina_fortran_fluid_plane_averages")
      import
      type(lamina_context), value :: context
      type(lamina_fluid), value :: fluid
      type(*), intent(inout) :: averages(..)
      integer(c_int), value :: axis
    end function

    integer(c_int) function lamina_fluid_populations(context, fluid, pdfs) &
        bind(c, name="lamina_fortran_fluid_populations")
      import
      type(lamina_context), value :: context
      type(lamina_fluid), value :: fluid
      type(*), intent(inout) :: pdfs(..)
    end function

    integer(c_int) function lamina_fluid_set_populations(context, fluid, pdfs) &
        bind(c, name="lamina_fortran_fluid_set_populations")
      import
      type(lamina_context), value :: context
      type(lamina_fluid), value :: fluid
      type(*), intent(in) :: pdfs(..)
    end function

    integer(c_int) function lamina_fluid_export_state(context, fluid, deviations, state) &
        bind(c, name="lamina_fortran_fluid_export_state")
      import
      type(lamina_context), value :: context
      type(lamina_fluid), value :: fluid
      type(*), intent(inout) :: deviations(..)
      type(lamina_fluid_state), intent(inout) :: state
    end function

    integer(c_int) function lamina_fluid_import_state(context, fluid, deviations, state) &
        bind(c, name="lamina_fortran_fluid_import_state")
      import
      type(lamina_context), value :: context
      type(lamina_fluid), value :: fluid
      type(*), intent(in) :: deviations(..)
      type(lamina_fluid_state), intent(in) :: state
    end function
  end interface

contains

  integer(c_int) function fluid_create_int32(context, fluid, real, size, parameters, grid) &
      result(status)
    type(lamina_context), intent(in) :: context
    type(lamina_fluid), intent(out) :: fluid
    integer(c_int), intent(in) :: real
    integer(c_int32_t), intent(in) :: size(3)
    type(lamina_fluid_parameters), intent(in) :: parameters
    integer(c_int), intent(in), optional :: grid(3)
    status = c_fluid_create(context, fluid, real, int(size, c_int64_t), parameters, grid)
  end function

  integer(c_int) function fluid_step_int32(context, fluid, count) result(status)
    type(lamina_context), intent(in) :: context
    type(lamina_fluid), intent(in) :: fluid
    integer(c_int32_t), intent(in) :: count
    status = c_fluid_step(context, fluid, int(count, c_int64_t))
  end function

  subroutine destroy_fluid(fluid)
    type(lamina_fluid), intent(inout) :: fluid
    call destroy_handle(fluid%handle)
  end subroutine

end module
