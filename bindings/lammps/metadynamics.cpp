#include "metadynamics.hpp"

#include <sstream>

#include <update.h>

namespace lamina::lammps {

Metadynamics::Metadynamics(LAMMPS_NS::LAMMPS& engine, const Ranks& ranks,
                           const MetadynamicsSettings& settings)
    : engine_(engine),
      ranks_(ranks),
      options_(settings.options),
      is_frozen_(settings.is_frozen),
      hills_{settings.hills_path},
      free_energy_{settings.free_energy_path} {
  create_potential();
}

void Metadynamics::create_potential() {
  lamina_metadynamics_options options = options_;
  options.time_step = engine_.update->dt;
  lamina_potential* made = nullptr;
  check(lamina_metadynamics_create(ranks_.context(), &made, &options));
  potential_.reset(made);
  options_ = options;
}

void Metadynamics::prepare_run() {
  if (options_.time_step != engine_.update->dt) {
    const SavedMetadynamics saved = save();
    create_potential();
    restore(saved);
  }
  if (!has_written_) write_files();
}

lamina_potential* Metadynamics::potential(bool is_trajectory_step) {
  check(lamina_metadynamics_freeze(potential_.get(), is_frozen_ || !is_trajectory_step ? 1 : 0));
  return potential_.get();
}

std::string Metadynamics::free_energy_text() const {
  int64_t nodes = 0;
  check(lamina_metadynamics_sizes(potential_.get(), &nodes, nullptr));
  std::vector<double> curve(2 * nodes);
  check(lamina_metadynamics_free_energy(ranks_.context(), potential_.get(),
                                        array_of(curve.data(), nodes, 2)));
  std::ostringstream text;
  text.precision(15);
  text << "#! FIELDS s free_energy\n";
  for (int64_t node = 0; node < nodes; ++node)
    text << curve[2 * node] << ' ' << curve[2 * node + 1] << '\n';
  return text.str();
}

void Metadynamics::write_files() {
  hills_.replace(engine_, ranks_, [&] {
    check(lamina_metadynamics_write_hills(ranks_.context(), potential_.get(), hills_.path.c_str()));
  });
  free_energy_.replace(engine_, ranks_, [&] {
    ranks_.on_first([&] { write_text(free_energy_.path, free_energy_text()); });
  });
  has_written_ = true;
}

SavedMetadynamics Metadynamics::save() const {
  int64_t count = 0;
  check(lamina_metadynamics_sizes(potential_.get(), nullptr, &count));
  SavedMetadynamics saved{std::vector<double>(count), hills_.digest, free_energy_.digest};
  check(lamina_metadynamics_save(ranks_.context(), potential_.get(),
                                 array_of(saved.numbers.data(), count)));
  return saved;
}

void Metadynamics::restore(const SavedMetadynamics& saved) {
  check(lamina_metadynamics_restore(ranks_.context(), potential_.get(),
                                    array_of(saved.numbers.data(), saved.numbers.size())));
  hills_.digest = saved.hills_digest;
  free_energy_.digest = saved.free_energy_digest;
}

}  // namespace lamina::lammps
