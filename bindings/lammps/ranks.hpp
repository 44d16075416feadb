#pragma once

#include <lammps.h>

#include "calls.hpp"

namespace lamina::lammps {

/// A Lamina context over the ranks of one LAMMPS instance.
class Ranks {
 public:
  explicit Ranks(LAMMPS_NS::LAMMPS& engine);

  lamina_context* context() const { return context_.get(); }
  bool is_first() const { return collectives_.rank == 0; }
  double sum(double own) const;

  /// Runs `work` on the first rank, and fails on all if it throws.
  template <class Work>
  void on_first(const Work& work) const {
    std::string complaint;
    try {
      if (is_first()) work();
    } catch (const std::exception& failure) {
      complaint = failure.what();
    }
    require(sum(complaint.empty() ? 0 : 1) == 0, is_first() ? complaint : "rank 0 has failed");
  }

 private:
  lamina_collectives collectives_;
  Owner<lamina_context> context_;
};

}  // namespace lamina::lammps
