#include "fix_lamellar.hpp"

#include <limits>
#include <string_view>

#include <domain.h>
#include <error.h>
#include <group.h>
#include <neighbor.h>
#include <update.h>

#include "restart_record.hpp"

namespace lamina::lammps {

template <class Work>
void FixLamellar::reporting(const Work& work) {
  try {
    work();
  } catch (const Failure& failure) {
    error->all(FLERR, std::string("Fix lamina/lamellar ") + id + ": " + failure.what());
  }
}

void FixLamellar::warn(const std::string& message) {
  if (ranks_->is_first())
    error->warning(FLERR, std::string("Fix lamina/lamellar ") + id + ": " + message);
}

FixLamellar::FixLamellar(LAMMPS_NS::LAMMPS* engine, int count, char** arguments)
    : Fix(engine, count, arguments) {
  scalar_flag = vector_flag = size_vector = global_freq = 1;
  extscalar = 1;
  extvector = 0;
  // On by default, or minimisers and barostats would not see the bias.
  energy_global_flag = thermo_energy = 1;
  virial_global_flag = virial_peratom_flag = thermo_virial = 1;
  dynamic_group_allow = 1;
  restart_global = 1;

  reporting([&] {
    const Settings settings = read_settings(*lmp, {arguments, static_cast<std::size_t>(count)});
    ranks_ = std::make_unique<Ranks>(*lmp);
    order_parameter_ =
        std::make_unique<OrderParameter>(*lmp, *ranks_, settings.definition, groupbit);
    if (settings.umbrella) umbrella_ = std::make_unique<Umbrella>(*lmp, *settings.umbrella);
    if (settings.metadynamics)
      metadynamics_ = std::make_unique<Metadynamics>(*lmp, *ranks_, *settings.metadynamics);
  });
}

int FixLamellar::setmask() {
  using namespace LAMMPS_NS::FixConst;
  return POST_NEIGHBOR | POST_FORCE | MIN_POST_FORCE | POST_RUN;
}

void FixLamellar::init() {
  reporting([&] {
    const bool is_dynamics = update->whichflag == 1;
    require(!is_dynamics || !std::string_view(update->integrate_style).starts_with("respa"),
            "run_style respa is not supported; use run_style verlet");
    require(domain->nonperiodic != 2,
            "the waves would move with a shrink-wrapped box; use boundary p or f");
  });
}

// This repeats the last step of an earlier run, so it does not count.
void FixLamellar::setup(int vflag) {
  reporting([&] {
    order_parameter_->adopt_box();
    if (metadynamics_) metadynamics_->prepare_run();
  });
  apply(vflag, /*is_trajectory_step=*/false);
}

void FixLamellar::post_neighbor() { reneighbored_step_ = update->ntimestep; }

// Fixes such as atom/swap call post_force for the energy of each trial. They build neighbour lists
// of their own to do so, before the integrator builds its own and calls post_neighbor.
bool FixLamellar::is_monte_carlo_trial() const {
  return neighbor->lastcall == update->ntimestep && reneighbored_step_ != update->ntimestep;
}

void FixLamellar::post_force(int vflag) {
  const bool is_trajectory_step = !is_monte_carlo_trial();
  reneighbored_step_ = -1;
  apply(vflag, is_trajectory_step);
}

void FixLamellar::min_post_force(int vflag) { apply(vflag, /*is_trajectory_step=*/false); }

void FixLamellar::apply(int vflag, bool is_trajectory_step) {
  v_init(vflag);
  reporting([&] {
    order_parameter_->follow_box();
    last_ = order_parameter_->apply(
        umbrella_ ? umbrella_->potential() : metadynamics_->potential(is_trajectory_step),
        {vflag_global != 0, vflag_atom != 0, virial, vatom});
  });
}

void FixLamellar::post_run() {
  if (metadynamics_) reporting([&] { metadynamics_->write_files(); });
}

int FixLamellar::modify_param(int count, char** arguments) {
  if (std::string_view(arguments[0]) != "freeze") return 0;
  reporting([&] {
    require(metadynamics_ != nullptr, "only metadynamics can be frozen");
    require(count >= 2, "'freeze' lacks its yes or no");
    metadynamics_->freeze(LAMMPS_NS::utils::logical(FLERR, arguments[1], false, lmp) != 0);
  });
  return 2;
}

void FixLamellar::write_restart(FILE* file) {
  // LAMMPS is halfway through the restart file, which holds the hills too and must be finished.
  try {
    if (metadynamics_) metadynamics_->write_files();
  } catch (const Failure& failure) {
    warn(failure.what());
  }
  reporting([&] {
    ranks_->on_first([&] {
      const std::string bytes = encode(
          {order_parameter_->definition(), group->names[igroup], order_parameter_->box_state(),
           metadynamics_ ? metadynamics_->save() : SavedMetadynamics{}});
      require(bytes.size() <= std::numeric_limits<int>::max(),
              "its hills exceed the 2 GB that LAMMPS gives a fix in a restart file");
      const int size = static_cast<int>(bytes.size());
      require(fwrite(&size, sizeof size, 1, file) == 1 &&
                  fwrite(bytes.data(), bytes.size(), 1, file) == 1,
              "cannot write its part of the restart file");
    });
  });
}

void FixLamellar::restart(char* bytes) {
  reporting([&] {
    const RestartRecord saved = decode(bytes);
    const Definition& definition = order_parameter_->definition();
    if (saved.definition.miller == definition.miller) {
      order_parameter_->restore_box(saved.box);
    } else {
      warn("its modes are not those of the restart file, so they count in the present cell");
    }
    if (saved.metadynamics.numbers.empty()) return;
    if (!metadynamics_) return warn("an umbrella does not keep the hills of the restart file");
    require(saved.definition == definition && saved.group == group->names[igroup],
            "the hills in the restart file belong to another group, or other modes, phases, "
            "amplitudes or norm; to start afresh, give the fix another ID");
    metadynamics_->restore(saved.metadynamics);
  });
}

}  // namespace lamina::lammps
