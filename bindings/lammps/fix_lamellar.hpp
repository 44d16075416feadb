#pragma once

#include <memory>

#include <fix.h>

#include "metadynamics.hpp"
#include "order_parameter.hpp"
#include "ranks.hpp"
#include "umbrella.hpp"

namespace lamina::lammps {

/// fix lamina/lamellar. docs/lammps.md is its manual.
class FixLamellar : public LAMMPS_NS::Fix {
 public:
  FixLamellar(LAMMPS_NS::LAMMPS* engine, int count, char** arguments);

  int setmask() override;
  void init() override;
  void setup(int vflag) override;
  void min_setup(int vflag) override { setup(vflag); }
  void post_neighbor() override;
  void post_force(int vflag) override;
  void min_post_force(int vflag) override;
  void post_run() override;

  double compute_scalar() override { return last_.energy; }
  double compute_vector(int /*index*/) override { return last_.s; }
  int modify_param(int count, char** arguments) override;

  void write_restart(FILE* file) override;
  void restart(char* bytes) override;

 private:
  /// Turns a Failure into an error of LAMMPS.
  template <class Work>
  void reporting(const Work& work);
  void warn(const std::string& message);
  bool is_monte_carlo_trial() const;
  void apply(int vflag, bool is_trajectory_step);

  std::unique_ptr<Ranks> ranks_;
  std::unique_ptr<OrderParameter> order_parameter_;
  // One of these two is null.
  std::unique_ptr<Umbrella> umbrella_;
  std::unique_ptr<Metadynamics> metadynamics_;
  Measurement last_;
  LAMMPS_NS::bigint reneighbored_step_ = -1;
};

}  // namespace lamina::lammps
