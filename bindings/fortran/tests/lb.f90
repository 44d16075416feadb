! The lattice Boltzmann calls, on a grid whose three extents differ.
module steady_motion
  use checks
  implicit none

contains

  subroutine slide(time, displacement, velocity, speed) bind(c)
    real(c_double), value :: time
    real(c_double), intent(out) :: displacement, velocity
    real(c_double), intent(in) :: speed
    displacement = speed*time
    velocity = speed
  end subroutine

end module

program test_lb
  use checks
  use steady_motion
  implicit none
  integer, parameter :: nx = 5, ny = 8, nz = 3, nodes = nx*ny*nz
  integer, parameter :: c(0:18, 3) = reshape([ &
      0, 0, 0, -1, 1, 0, 0, -1, 1, -1, 1, 0, 0, -1, 1, 0, 0, -1, 1, &
      0, 1, -1, 0, 0, 0, 0, 1, 1, -1, -1, 1, -1, 0, 0, 1, -1, 0, 0, &
      0, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, 1, 1, 1, 1, -1, -1, -1, -1], [19, 3])
  real(dp), parameter :: weights(0:18) = [12, 2, 2, 2, 2, 2, 2, spread(1, 1, 12)]/36.0_dp
  type(lamina_context) :: context

  call ok(lamina_context_create(context))
  call collision()
  call ghosts()
  call steady_shear()
  call forces()
  call populations()
  call protocols_and_checkpoints()
  call bad_input()
  call lamina_destroy(context)
  call finish()

contains

  function at_rest() result(pdfs)
    real(dp) :: pdfs(nx, ny, nz, 0:18)
    pdfs = reshape(spread(weights, 1, nodes), shape(pdfs))
  end function

  function momenta(pdfs)
    real(dp), intent(in) :: pdfs(nx, ny, nz, 19)
    real(dp) :: momenta(nx, ny, nz, 3)
    momenta = reshape(matmul(reshape(pdfs, [nodes, 19]), real(c, dp)), shape(momenta))
  end function

  function new_fluid(shear) result(fluid)
    type(lamina_shear), intent(in) :: shear
    type(lamina_fluid) :: fluid
    type(lamina_fluid_parameters) :: parameters

    parameters = lamina_default_fluid_parameters()
    parameters%viscosity = 0.1_dp
    parameters%shear = shear
    parameters%seed = 17
    call ok(lamina_fluid_create(context, fluid, LAMINA_DOUBLE, [nx, ny, nz], parameters))
  end function

  ! A collision adds the force to the momentum.
  subroutine collision()
    type(lamina_collision) :: options
    real(dp) :: padded(0:nx + 1, 0:ny + 1, 0:nz + 1, 19), force(nx, ny, nz, 3)

    options = lamina_default_collision()
    call expect(near(options%omega, 1.0_dp) .and. options%flow == 0 .and. options%gradient == 1 &
                .and. options%ghost_layers == 1, 'the default collision')
    force = 1e-3_dp*reshape(scattered(3*nodes, 1), shape(force))
    padded = 0
    padded(1:nx, 1:ny, 1:nz, :) = at_rest()
    call ok(lamina_collide(context, padded, options, force))
    call expect(all(near(momenta(padded(1:nx, 1:ny, 1:nz, :)), force)), 'a force for each node')

    options%ghost_layers = 0
    options%force = [1e-3_dp, 2e-3_dp, 3e-3_dp]
    call ok(lamina_collide(context, padded(1:nx, 1:ny, 1:nz, :), options, &
                           region=lamina_block([3, 1, 2], [2, 1, 1])))
    force(4:5, 2, 3, :) = force(4:5, 2, 3, :) + spread(options%force, 1, 2)
    call expect(all(near(momenta(padded(1:nx, 1:ny, 1:nz, :)), force)), 'a force in a region')
  end subroutine

  subroutine ghosts()
    type(lamina_images) :: images
    type(lamina_ghost_exchange) :: exchange
    type(lamina_block) :: block
    real(dp), dimension(0:nx + 1, 0:ny + 1, 0:nz + 1, 3) :: start, field, velocity, exchanged

    images = lamina_default_images()
    images%offset = 2
    images%shear_velocity = 0.05_dp
    start = reshape(scattered(size(start), 2), shape(start))
    field = start
    call ok(lamina_fill_ghosts(context, field, images))
    call expect(all(near(field(0, 1:ny, 1:nz, :), start(nx, 1:ny, 1:nz, :))), 'periodic ghosts')
    call expect(all(near(field(1:nx, ny + 1, 1:nz, :), cshift(start(1:nx, 1, 1:nz, :), -2))), &
                'the ghosts above are displaced')
    velocity = start
    call ok(lamina_fill_velocity_ghosts(context, velocity, images))
    call expect(all(near(velocity(:, ny + 1, :, 1), field(:, ny + 1, :, 1) + 0.05_dp)), &
                'the ghosts above move')

    call ok(lamina_ghost_exchange_create(context, exchange, LAMINA_DOUBLE, [nx, ny, nz], 1))
    call ok(lamina_ghost_exchange_block(exchange, block))
    call expect(all(block%origin == 0 .and. block%extent == [nx, ny, nz]), 'one rank holds all')
    exchanged = start
    call ok(lamina_fill_ghosts(context, exchanged, images, exchange))
    call expect(all(near(exchanged, field)), 'an exchange fills the same ghosts')
    call ok(lamina_fill_velocity_ghosts(context, exchanged, images, exchange))
    call expect(all(near(exchanged, velocity)), 'and the same velocities')
    call refused(lamina_fill_ghosts(context, exchanged(1:, :, :, :), images, exchange), 'field')
    call lamina_destroy(exchange)
    call refused(lamina_ghost_exchange_create(context, exchange, LAMINA_DOUBLE, &
        int([nx, ny, nz], c_int64_t), 1, grid=[2, 1, 1]), 'grid')
  end subroutine

  subroutine steady_shear()
    real(dp), parameter :: speed = 0.01_dp, shear_stress = 0.1_dp*speed/ny
    type(lamina_fluid) :: fluid
    type(lamina_totals) :: totals
    type(lamina_block) :: block
    real(dp) :: density(nx, ny, nz), u(nx, ny, nz, 3), stress(nx, ny, nz, 3, 3), rows(14, ny)
    real(dp) :: profile(ny)
    integer :: y

    profile = [(speed*((y - 0.5_dp)/ny - 0.5_dp), y=1, ny)]
    fluid = new_fluid(lamina_shear(velocity=speed))
    call ok(lamina_fluid_block(fluid, block))
    call expect(all(block%origin == 0 .and. block%extent == [nx, ny, nz]), 'the block of a fluid')
    call ok(lamina_fluid_initialize_steady_shear(context, fluid))
    call ok(lamina_fluid_step(context, fluid, 3))
    call ok(lamina_fluid_density(context, fluid, density))
    call ok(lamina_fluid_velocity(context, fluid, u))
    call ok(lamina_fluid_stress(context, fluid, stress))
    call ok(lamina_fluid_plane_averages(context, fluid, rows, axis=1))
    call ok(lamina_fluid_totals(context, fluid, totals))
    call expect(all(abs(density - 1) < 1e-6_dp), 'the density in shear')
    call expect(all(abs(u(2, :, 3, 1) - profile) < 1e-7_dp), 'the linear profile')
    call expect(all(abs(stress(:, :, :, 1, 2)/shear_stress - 1) < 1e-3_dp), 'the shear stress')
    call expect(all(abs(rows(2, :) - profile) < 1e-7_dp), 'the mean velocity of each plane')
    call expect(near(totals%mass, real(nodes, dp)), 'the mass')
    call expect(abs(totals%stress(1, 2)/shear_stress - 1) < 1e-3_dp, 'the mean stress')
    call lamina_destroy(fluid)
  end subroutine

  ! Each step adds the forces to the momentum, and a read-out shows half of the next.
  subroutine forces()
    real(dp), parameter :: uniform(3) = [1e-4_dp, 2e-4_dp, 3e-4_dp]
    type(lamina_fluid) :: fluid
    type(lamina_totals) :: totals
    real(dp) :: field(nx, ny, nz, 3)

    fluid = new_fluid(lamina_shear())
    field = 0
    field(2, 7, 3, 2) = 1e-3_dp
    call ok(lamina_fluid_set_force(context, fluid, uniform))
    call ok(lamina_fluid_set_force_field(context, fluid, field))
    call ok(lamina_fluid_step(context, fluid, 2_c_int64_t))
    call ok(lamina_fluid_set_force_field(context, fluid))
    call ok(lamina_fluid_step(context, fluid, 1))
    call ok(lamina_fluid_totals(context, fluid, totals))
    call expect(all(near(totals%momentum, 3.5_dp*nodes*uniform + [0.0_dp, 2e-3_dp, 0.0_dp])), &
                'the momentum from both forces')
    call lamina_destroy(fluid)
  end subroutine

  subroutine populations()
    type(lamina_fluid) :: fluid
    real(dp) :: density(nx, ny, nz), u(nx, ny, nz, 3), pdfs(nx, ny, nz, 0:18)

    fluid = new_fluid(lamina_shear())
    density = 1 + 0.1_dp*reshape(scattered(nodes, 3), shape(density))
    u = 0.01_dp*reshape(scattered(3*nodes, 4), shape(u))
    call ok(lamina_fluid_initialize(context, fluid, density, u))
    call ok(lamina_fluid_populations(context, fluid, pdfs))
    call expect(all(near(sum(pdfs, dim=4), density)), 'the density of the populations')
    call expect(all(near(momenta(pdfs), spread(density, 4, 3)*u)), 'their momentum')

    pdfs = at_rest()
    pdfs(2, 3, 1, 4) = pdfs(2, 3, 1, 4) + 0.01_dp
    call ok(lamina_fluid_set_populations(context, fluid, pdfs))
    call ok(lamina_fluid_density(context, fluid, density))
    call expect(all(maxloc(density) == [3, 3, 1]), 'population 4 streams along x')
    call lamina_destroy(fluid)
  end subroutine

  subroutine protocols_and_checkpoints()
    real(dp), target :: speed
    type(lamina_fluid) :: fluid, resumed
    type(lamina_fluid_state) :: state
    real(dp) :: deviations(nx, ny, nz, 19), u(nx, ny, nz, 3), resumed_u(nx, ny, nz, 3)

    speed = 0.02_dp
    fluid = new_fluid(lamina_shear())
    call ok(lamina_fluid_step(context, fluid, 2))
    call ok(lamina_fluid_set_shear(context, fluid, &
                                   lamina_shear(motion=c_funloc(slide), data=c_loc(speed))))
    call ok(lamina_fluid_step(context, fluid, 5))
    call ok(lamina_fluid_get_state(fluid, state))
    call expect(state%step == 7 .and. near(state%offset, 5*speed) .and. state%seed == 17 .and. &
                state%shear_start == 2 .and. near(state%density, 1.0_dp), 'the state')

    state%step = 0
    call ok(lamina_fluid_export_state(context, fluid, deviations, state))
    call expect(state%step == 7, 'the exported state')
    resumed = new_fluid(lamina_shear(velocity=speed))
    call ok(lamina_fluid_import_state(context, resumed, deviations, state))
    call ok(lamina_fluid_step(context, fluid, 4))
    call ok(lamina_fluid_step(context, resumed, 4))
    call ok(lamina_fluid_velocity(context, fluid, u))
    call ok(lamina_fluid_velocity(context, resumed, resumed_u))
    call expect(all(near(resumed_u, u)) .and. maxval(u) > 1e-3_dp, 'a resumed fluid goes on')
    call lamina_destroy(resumed)
    call lamina_destroy(fluid)
  end subroutine

  subroutine bad_input()
    type(lamina_fluid) :: fluid
    type(lamina_totals) :: totals
    real(dp) :: components_first(3, nx, ny, nz)

    call refused(lamina_fluid_step(context, fluid, 1), 'fluid = null')
    call refused(lamina_fluid_create(context, fluid, LAMINA_DOUBLE, int([nx, ny, nz], c_int64_t), &
                                     lamina_default_fluid_parameters(), [1, 1, 1]), 'viscosity')
    fluid = new_fluid(lamina_shear())
    call refused(lamina_fluid_velocity(context, fluid, components_first), 'velocity')
    call refused(lamina_fluid_step(context, fluid, -1), 'count')
    call ok(lamina_fluid_set_populations(context, fluid, -at_rest()))
    call refused(lamina_fluid_totals(context, fluid, totals), 'totals', LAMINA_BLOW_UP)
    call lamina_destroy(fluid)
  end subroutine

end program
