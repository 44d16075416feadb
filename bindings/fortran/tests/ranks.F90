! A Fortran communicator, on two ranks.
#include <lamina/version.h>

program test_ranks
  use checks
  use mpi
  implicit none
  type(lamina_context) :: context
  integer :: rank, error
  real(dp) :: total

  call ok(lamina_context_create(context))
  call refused(lamina_use_fortran_mpi(context, MPI_COMM_WORLD), 'MPI')
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call refused(lamina_use_fortran_mpi(context, MPI_COMM_NULL), 'comm')

  call ok(lamina_use_fortran_mpi(context, MPI_COMM_SELF))
  call ok(lamina_sum(context, total, [1.0_dp, 10.0_dp*rank]))
  call expect(near(total, 1 + 10.0_dp*rank), 'a sum over this rank alone')

  call c_communicator()

  call ok(lamina_use_fortran_mpi(context, MPI_COMM_WORLD))
  call ok(lamina_sum(context, total, [1.0_dp, 10.0_dp*rank]))
  call expect(near(total, 12.0_dp), 'a sum over both ranks')
  if (rank == 0) then
    call refused(lamina_sum(context, total, [.true.]), 'type')
  else
    call refused(lamina_sum(context, total, [1.0_dp]), 'type')
  end if
#ifdef LAMINA_HAS_LB
  call split_fluid()
#endif

  call lamina_destroy(context)
  call MPI_Finalize(error)
  call finish()

contains

  subroutine c_communicator()
    interface
      type(c_ptr) function c_world(size) bind(c)
        import
        integer(c_size_t), intent(out) :: size
      end function
    end interface
    integer(c_int8_t), pointer :: comm
    integer(c_size_t) :: comm_size

    call c_f_pointer(c_world(comm_size), comm)
    call ok(lamina_use_mpi(context, comm, comm_size))
    call ok(lamina_sum(context, total, [rank + 1.0_dp]))
    call expect(near(total, 3.0_dp), 'a sum over a C communicator')
  end subroutine

#ifdef LAMINA_HAS_LB
  subroutine split_fluid()
    type(lamina_fluid_parameters) :: parameters
    type(lamina_fluid) :: fluid
    type(lamina_block) :: block
    real(dp) :: u(6, 4, 2, 3)
    integer :: y

    parameters = lamina_default_fluid_parameters()
    parameters%viscosity = 1/6.0_dp
    parameters%shear%velocity = 0.01_dp
    call ok(lamina_fluid_create(context, fluid, LAMINA_DOUBLE, [6, 8, 2], parameters, [1, 2, 1]))
    call ok(lamina_fluid_block(fluid, block))
    call expect(all(block%origin == [0, 4*rank, 0] .and. block%extent == [6, 4, 2]), 'the block')
    call ok(lamina_fluid_step(context, fluid, 200))
    call ok(lamina_fluid_velocity(context, fluid, u))
    call expect(all(abs(u(1, :, 1, 1) - [(0.01_dp*(4*rank + y - 4.5_dp)/8, y=1, 4)]) < 1e-8_dp), &
                'each rank has its half of the linear profile')
    call lamina_destroy(fluid)
  end subroutine
#endif

end program
