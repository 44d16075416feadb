#pragma once

#include <cstdint>
#include <vector>

#include <lammps.h>

#include "output_file.hpp"
#include "ranks.hpp"
#include "settings.hpp"

namespace lamina::lammps {

struct SavedMetadynamics {
  /// As Lamina saves them. Empty if the bias was an umbrella.
  std::vector<double> numbers;
  std::uint64_t hills_digest = 0;
  std::uint64_t free_energy_digest = 0;
};

/// Lamina's metadynamics with its two files.
class Metadynamics {
 public:
  Metadynamics(LAMMPS_NS::LAMMPS& engine, const Ranks& ranks, const MetadynamicsSettings& settings);

  void freeze(bool is_frozen) { is_frozen_ = is_frozen; }
  /// Takes up the time step. The first time, it writes the files, so that a bad path stops a run at
  /// its start and not at its end.
  void prepare_run();
  /// Only steps of the trajectory count towards a hill.
  lamina_potential* potential(bool is_trajectory_step);
  void write_files();

  SavedMetadynamics save() const;
  void restore(const SavedMetadynamics& saved);

 private:
  void create_potential();
  std::string free_energy_text() const;

  LAMMPS_NS::LAMMPS& engine_;
  const Ranks& ranks_;
  lamina_metadynamics_options options_;
  bool is_frozen_;
  bool has_written_ = false;
  OutputFile hills_;
  OutputFile free_energy_;
  Owner<lamina_potential> potential_;
};

}  // namespace lamina::lammps
