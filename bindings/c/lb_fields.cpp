#include "c/lb_block.hpp"
#include "common/lb.hpp"

using namespace lamina;
using namespace lamina::bindings;
using namespace lamina::bindings::c;

struct lamina_ghost_exchange : Object, InEitherPrecision<lb::GhostExchange> {
  using InEitherPrecision::InEitherPrecision;
};

namespace {

lamina_status fill(const char* function, lamina_context* context, lamina_ghost_exchange* exchange,
                   const lamina_array& given, const lamina_images* images, bool is_velocity) {
  const auto work = [&](Call& call) {
    const auto& i = call.required("images", images);
    const lb::Images beyond{i.offset, i.shear_velocity, lb::Axis{i.flow}, lb::Axis{i.gradient},
                            i.ghost_layers};
    fill_ghosts(call, exchange, call.array(given), beyond, is_velocity);
  };
  return run(function, context, work, exchange != nullptr ? Scope::collective : Scope::own_rank);
}

}  // namespace

lamina_collision lamina_default_collision() {
  const lb::Collision c;
  return {.omega = c.omega,
          .shear_velocity = c.shear_velocity,
          .flow = static_cast<int>(c.flow),
          .gradient = static_cast<int>(c.gradient),
          .force = {},
          .ghost_layers = c.ghost_layers,
          .first_row = c.first_row,
          .grid_rows = 0};
}

lamina_images lamina_default_images() {
  const lb::Images i;
  return {i.offset, i.shear_velocity, static_cast<int>(i.flow), static_cast<int>(i.gradient),
          i.ghost_layers};
}

lamina_status lamina_collide(lamina_context* context, lamina_array pdfs, lamina_array force,
                             const lamina_collision* collision, const lamina_block* region) {
  const auto work = [&](Call& call) {
    const auto& c = call.required("collision", collision);
    lb::Collision options{.omega = c.omega,
                          .shear_velocity = c.shear_velocity,
                          .flow = lb::Axis{c.flow},
                          .gradient = lb::Axis{c.gradient},
                          .force = std::to_array(c.force),
                          .ghost_layers = c.ghost_layers,
                          .first_row = c.first_row};
    if (c.grid_rows != 0) options.grid_rows = c.grid_rows;
    if (region != nullptr)
      options.region = lb::Box{std::to_array(region->origin), std::to_array(region->extent)};
    bindings::collide(call, call.array(pdfs), call.array(force), options);
  };
  return run(__func__, context, work, Scope::own_rank);
}

lamina_status lamina_ghost_exchange_create(lamina_context* context,
                                           lamina_ghost_exchange** exchange, lamina_type real,
                                           const int64_t size[3], int ghost_layers,
                                           const int grid[3]) {
  return run(__func__, context, [&](Call& call) {
    auto& made = call.emptied("exchange", exchange);
    call.required("size", size);
    call.with_real(real, [&]<class Real>(Real /*zero*/) {
      made = new lamina_ghost_exchange(lb::GhostExchange<Real>(
          call.exec(), {size[0], size[1], size[2]}, ghost_layers, call.distribution(grid, 3)));
    });
  });
}

lamina_status lamina_ghost_exchange_block(const lamina_ghost_exchange* exchange,
                                          lamina_block* block) {
  return block_of(__func__, exchange, block);
}

lamina_status lamina_fill_ghosts(lamina_context* context, lamina_ghost_exchange* exchange,
                                 lamina_array field, const lamina_images* images) {
  return fill(__func__, context, exchange, field, images, false);
}

lamina_status lamina_fill_velocity_ghosts(lamina_context* context, lamina_ghost_exchange* exchange,
                                          lamina_array velocity, const lamina_images* images) {
  return fill(__func__, context, exchange, velocity, images, true);
}
