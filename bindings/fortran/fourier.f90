! Fourier modes, forces and biased steps, as in <lamina/c/fourier.h>.
module lamina_fourier_calls
  use, intrinsic :: iso_c_binding
  use lamina_core_calls, only: lamina_context
  use lamina_handles
  implicit none
  private
  public :: LAMINA_PER_PARTICLE, LAMINA_PER_VOLUME, LAMINA_UNNORMALIZED, lamina_destroy, &
      lamina_box, lamina_box_state, lamina_plan, &
      lamina_plan_from_miller, lamina_plan_from_wave_vectors, &
      lamina_plan_follow_box, lamina_plan_set_box, lamina_plan_box_state, lamina_plan_restore_box, &
      lamina_plan_modes, lamina_plan_order_parameter, lamina_plan_forces, lamina_plan_mode_forces, &
      lamina_plan_biased_step, lamina_potential, lamina_umbrella_create, &
      lamina_metadynamics_options, lamina_metadynamics_create, lamina_metadynamics_freeze, &
      lamina_metadynamics_sizes, lamina_metadynamics_save, lamina_metadynamics_restore, &
      lamina_metadynamics_free_energy, lamina_metadynamics_write_hills

  enum, bind(c)
    enumerator :: LAMINA_PER_PARTICLE = 0, LAMINA_PER_VOLUME, LAMINA_UNNORMALIZED
  end enum

  type, bind(c) :: lamina_box
    ! vectors(:, i) is the i-th cell vector.
    real(c_double) :: vectors(3, 3) = 0, origin(3) = 0
  end type

  type, bind(c) :: lamina_box_state
    type(lamina_box) :: box
    integer(c_int) :: flips(3, 3) = 0
  end type

  type, bind(c) :: lamina_metadynamics_options
    real(c_double) :: s_min = 0, s_max = 0, sigma = 0, height = 0
    integer(c_int64_t) :: stride = 0
    real(c_double) :: bias_factor = 0, kT = 0
    integer(c_int64_t) :: nodes = 0
    real(c_double) :: wall_stiffness = 0, time_step = 0
  end type

  type, bind(c) :: lamina_plan
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, bind(c) :: lamina_potential
    type(c_ptr) :: handle = c_null_ptr
  end type

  interface lamina_destroy
    module procedure destroy_plan, destroy_potential
  end interface

  interface
    integer(c_int) function lamina_plan_from_miller(context, plan, real, box, miller, phases, &
        normalization) bind(c, name="lamina_fortran_plan_from_miller")
      import
      type(lamina_context), value :: context
      type(lamina_plan), intent(out) :: plan
      integer(c_int), value :: real
      type(lamina_box), intent(in) :: box
      type(*), intent(in) :: miller(..)
      type(*), intent(in), optional :: phases(..)
      integer(c_int), intent(in), optional :: normalization
    end function

    integer(c_int) function lamina_plan_from_wave_vectors(context, plan, real, box, wave_vectors, &
        phases, normalization) bind(c, name="lamina_fortran_plan_from_wave_vectors")
      import
      type(lamina_context), value :: context
      type(lamina_plan), intent(out) :: plan
      integer(c_int), value :: real
      type(lamina_box), intent(in) :: box
      type(*), intent(in) :: wave_vectors(..)
      type(*), intent(in), optional :: phases(..)
      integer(c_int), intent(in), optional :: normalization
    end function

    integer(c_int) function lamina_plan_follow_box(plan, box) bind(c)
      import
      type(lamina_plan), value :: plan
      type(lamina_box), intent(in) :: box
    end function

    integer(c_int) function lamina_plan_set_box(plan, box) bind(c)
      import
      type(lamina_plan), value :: plan
      type(lamina_box), intent(in) :: box
    end function

    integer(c_int) function c_box_state(plan, state) bind(c, name="lamina_plan_box_state")
      import
      type(lamina_plan), value :: plan
      type(lamina_box_state), intent(out) :: state
    end function

    integer(c_int) function c_restore_box(plan, state) bind(c, name="lamina_plan_restore_box")
      import
      type(lamina_plan), value :: plan
      type(lamina_box_state), intent(in) :: state
    end function

    integer(c_int) function lamina_plan_modes(context, plan, rho, positions, types, amplitudes) &
        bind(c, name="lamina_fortran_plan_modes")
      import
      type(lamina_context), value :: context
      type(lamina_plan), value :: plan
      type(*), intent(inout) :: rho(..)
      type(*), intent(in) :: positions(..), amplitudes(..)
      type(*), intent(in), optional :: types(..)
    end function

    integer(c_int) function lamina_plan_order_parameter(context, plan, s, positions, types, &
        amplitudes) bind(c, name="lamina_fortran_plan_order_parameter")
      import
      type(lamina_context), value :: context
      type(lamina_plan), value :: plan
      type(*), intent(inout) :: s(..)
      type(*), intent(in) :: positions(..), amplitudes(..)
      type(*), intent(in), optional :: types(..)
    end function

    integer(c_int) function lamina_plan_forces(context, plan, forces, positions, types, &
        amplitudes, bias, virial, particle_virials, accumulate) &
        bind(c, name="lamina_fortran_plan_forces")
      import
      type(lamina_context), value :: context
      type(lamina_plan), value :: plan
      type(*), intent(inout) :: forces(..)
      type(*), intent(in) :: positions(..), amplitudes(..), bias(..)
      type(*), intent(in), optional :: types(..)
      type(*), intent(inout), optional :: virial(..), particle_virials(..)
      integer(c_int), intent(in), optional :: accumulate
    end function

    integer(c_int) function lamina_plan_mode_forces(context, plan, forces, positions, types, &
        amplitudes, derivatives, virial, particle_virials, accumulate) &
        bind(c, name="lamina_fortran_plan_mode_forces")
      import
      type(lamina_context), value :: context
      type(lamina_plan), value :: plan
      type(*), intent(inout) :: forces(..)
      type(*), intent(in) :: positions(..), amplitudes(..), derivatives(..)
      type(*), intent(in), optional :: types(..)
      type(*), intent(inout), optional :: virial(..), particle_virials(..)
      integer(c_int), intent(in), optional :: accumulate
    end function

    integer(c_int) function lamina_plan_biased_step(context, plan, forces, s, positions, types, &
        amplitudes, potential, energy, virial, particle_virials, accumulate) &
        bind(c, name="lamina_fortran_plan_biased_step")
      import
      type(lamina_context), value :: context
      type(lamina_plan), value :: plan
      type(*), intent(inout) :: forces(..), s(..)
      type(*), intent(in) :: positions(..), amplitudes(..)
      type(*), intent(in), optional :: types(..)
      type(lamina_potential), value :: potential
      type(*), intent(inout), optional :: energy(..), virial(..), particle_virials(..)
      integer(c_int), intent(in), optional :: accumulate
    end function

    integer(c_int) function lamina_umbrella_create(potential, stiffness, center) bind(c)
      import
      type(lamina_potential), intent(out) :: potential
      real(c_double), value :: stiffness, center
    end function

    integer(c_int) function lamina_metadynamics_create(context, potential, options) bind(c)
      import
      type(lamina_context), value :: context
      type(lamina_potential), intent(out) :: potential
      type(lamina_metadynamics_options), intent(in) :: options
    end function

    integer(c_int) function lamina_metadynamics_freeze(potential, is_frozen) bind(c)
      import
      type(lamina_potential), value :: potential
      integer(c_int), value :: is_frozen
    end function

    integer(c_int) function lamina_metadynamics_sizes(potential, nodes, saved_numbers) bind(c)
      import
      type(lamina_potential), value :: potential
      integer(c_int64_t), intent(out), optional :: nodes, saved_numbers
    end function

    integer(c_int) function lamina_metadynamics_save(context, potential, numbers) &
        bind(c, name="lamina_fortran_metadynamics_save")
      import
      type(lamina_context), value :: context
      type(lamina_potential), value :: potential
      type(*), intent(inout) :: numbers(..)
    end function

    integer(c_int) function lamina_metadynamics_restore(context, potential, numbers) &
        bind(c, name="lamina_fortran_metadynamics_restore")
      import
      type(lamina_context), value :: context
      type(lamina_potential), value :: potential
      type(*), intent(in) :: numbers(..)
    end function

    integer(c_int) function lamina_metadynamics_free_energy(context, potential, curve) &
        bind(c, name="lamina_fortran_metadynamics_free_energy")
      import
      type(lamina_context), value :: context
      type(lamina_potential), value :: potential
      type(*), intent(inout) :: curve(..)
    end function

    integer(c_int) function c_write_hills(context, potential, path) &
        bind(c, name="lamina_metadynamics_write_hills")
      import
      type(lamina_context), value :: context
      type(lamina_potential), value :: potential
      character(kind=c_char), intent(in) :: path(*)
    end function
  end interface

contains

  ! The flips are a matrix, which C stores by rows.
  integer(c_int) function lamina_plan_box_state(plan, state) result(status)
    type(lamina_plan), intent(in) :: plan
    type(lamina_box_state), intent(out) :: state
    status = c_box_state(plan, state)
    state%flips = transpose(state%flips)
  end function

  integer(c_int) function lamina_plan_restore_box(plan, state) result(status)
    type(lamina_plan), intent(in) :: plan
    type(lamina_box_state), intent(in) :: state
    status = c_restore_box(plan, lamina_box_state(state%box, transpose(state%flips)))
  end function

  ! Trailing blanks are no part of the path, as in an open statement.
  integer(c_int) function lamina_metadynamics_write_hills(context, potential, path) result(status)
    type(lamina_context), intent(in) :: context
    type(lamina_potential), intent(in) :: potential
    character(*), intent(in) :: path
    status = c_write_hills(context, potential, trim(path)//c_null_char)
  end function

  subroutine destroy_plan(plan)
    type(lamina_plan), intent(inout) :: plan
    call destroy_handle(plan%handle)
  end subroutine

  subroutine destroy_potential(potential)
    type(lamina_potential), intent(inout) :: potential
    call destroy_handle(potential%handle)
  end subroutine

end module
