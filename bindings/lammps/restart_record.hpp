// The fix's part of a restart file.
#pragma once

#include <string>

#include "metadynamics.hpp"
#include "settings.hpp"

namespace lamina::lammps {

struct RestartRecord {
  Definition definition;
  std::string group;
  lamina_box_state box{};
  SavedMetadynamics metadynamics;
};

std::string encode(const RestartRecord& record);
/// LAMMPS does not say how long `bytes` is, so the record does.
RestartRecord decode(const char* bytes);

}  // namespace lamina::lammps
