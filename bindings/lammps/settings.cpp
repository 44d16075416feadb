#include "settings.hpp"

#include <algorithm>
#include <string_view>

#include <atom.h>
#include <domain.h>
#include <force.h>
#include <universe.h>
#include <utils.h>

namespace lamina::lammps {

namespace {

namespace utils = LAMMPS_NS::utils;

/// Hands out the arguments in order. A complaint names the keyword that they follow.
class Words {
 public:
  Words(LAMMPS_NS::LAMMPS& engine, std::span<char*> words) : engine_(engine), rest_(words) {}

  bool empty() const { return rest_.empty(); }
  std::string keyword() { return keyword_ = word("keyword"); }

  std::string word(const std::string& name) {
    require(!empty(), "'" + keyword_ + "' lacks its " + name);
    std::string first = rest_.front();
    rest_ = rest_.subspan(1);
    return first;
  }

  double real(const std::string& name) {
    const std::string text = word(name);
    expect(utils::is_double(text), name, "a number", text);
    return utils::numeric(FLERR, text, false, &engine_);
  }

  double above(int bound, const std::string& name) {
    const std::string text = empty() ? "" : rest_.front();
    const double value = real(name);
    expect(value > bound, name, "above " + std::to_string(bound), text);
    return value;
  }

  int integer(const std::string& name) {
    const std::string text = word(name);
    expect(utils::is_integer(text), name, "an integer", text);
    return utils::inumeric(FLERR, text, false, &engine_);
  }

  int count(const std::string& name) {
    const int value = integer(name);
    expect(value > 0, name, "above 0", std::to_string(value));
    return value;
  }

  Parameter parameter(const std::string& name) {
    if (empty() || !std::string_view(rest_.front()).starts_with("v_")) return {real(name), {}};
    const std::string text = word(name);
    expect(text != "v_", name, "a number or v_name", text);
    return {0, text.substr(2)};
  }

  void expect(bool condition, const std::string& name, const std::string& expected,
              const std::string& found) const {
    require(condition,
            "the " + name + " of '" + keyword_ + "' must be " + expected + ", not '" + found + "'");
  }

 private:
  LAMMPS_NS::LAMMPS& engine_;
  std::span<char*> rest_;
  std::string keyword_;
};

bool read_definition(LAMMPS_NS::LAMMPS& engine, const std::string& keyword, Words& words,
                     Definition& definition) {
  if (keyword == "amplitude") {
    int first = 0;
    int last = 0;
    utils::bounds_typelabel(FLERR, words.word("types"), 1, engine.atom->ntypes, first, last,
                            &engine, LAMMPS_NS::Atom::ATOM);
    const double amplitude = words.real("value");
    for (int type = first; type <= last; ++type) definition.amplitudes[type] = amplitude;
  } else if (keyword == "mode") {
    for (const char* name : {"index h", "index k", "index l"})
      definition.miller.push_back(words.integer(name));
    definition.phases.push_back(0);
    require(engine.domain->dimension == 3 || definition.miller.back() == 0,
            "the index l of every mode must be 0 in a 2d simulation");
  } else if (keyword == "phase") {
    require(!definition.phases.empty(), "'phase' must follow a 'mode'");
    definition.phases.back() = words.real("angle");
  } else if (keyword == "norm") {
    const std::string norm = words.word("value");
    words.expect(norm == "atoms" || norm == "volume" || norm == "none", "value",
                 "atoms, volume or none", norm);
    definition.normalization = norm == "atoms"    ? LAMINA_PER_PARTICLE
                               : norm == "volume" ? LAMINA_PER_VOLUME
                                                  : LAMINA_UNNORMALIZED;
  } else {
    return false;
  }
  return true;
}

MetadynamicsSettings read_metadynamics(LAMMPS_NS::LAMMPS& engine, const std::string& id,
                                       Words& words) {
  MetadynamicsSettings settings;
  settings.options.s_min = words.real("s_min");
  settings.options.s_max = words.real("s_max");
  settings.options.sigma = words.above(0, "sigma");
  settings.options.height = words.above(0, "height");
  settings.options.stride = words.count("stride");
  const LAMMPS_NS::Universe& universe = *engine.universe;
  const std::string stem = universe.nworlds > 1 ? id + "." + std::to_string(universe.iworld) : id;
  settings.hills_path = stem + ".hills";
  settings.free_energy_path = stem + ".fes";
  return settings;
}

bool read_metadynamics_option(LAMMPS_NS::LAMMPS& engine, const std::string& keyword, Words& words,
                              std::optional<MetadynamicsSettings>& metadynamics) {
  const auto settings = [&]() -> MetadynamicsSettings& {
    if (!metadynamics) throw Failure("'" + keyword + "' must follow 'metadynamics'");
    return *metadynamics;
  };
  const auto path = [&] {
    const std::string name = words.word("file");
    return name == "none" ? "" : name;
  };
  if (keyword == "tempered") {
    settings().options.bias_factor = words.above(1, "bias factor");
    settings().options.kT = engine.force->boltz * words.above(0, "temperature");
  } else if (keyword == "nodes") {
    settings().options.nodes = words.count("number");
  } else if (keyword == "wall") {
    settings().options.wall_stiffness = words.above(0, "stiffness");
  } else if (keyword == "freeze") {
    settings().is_frozen = utils::logical(FLERR, words.word("yes or no"), false, &engine) != 0;
  } else if (keyword == "hills") {
    settings().hills_path = path();
  } else if (keyword == "fes") {
    settings().free_energy_path = path();
  } else {
    return false;
  }
  return true;
}

void check_complete(const Settings& settings) {
  const Definition& definition = settings.definition;
  require(!definition.miller.empty(), "it needs at least one 'mode'");
  require(std::ranges::any_of(definition.amplitudes, [](double a) { return a != 0; }),
          "it needs an 'amplitude' that is not 0");
  require(settings.umbrella || settings.metadynamics, "it needs 'umbrella' or 'metadynamics'");
  if (!settings.metadynamics) return;
  const std::string& hills = settings.metadynamics->hills_path;
  require(hills.empty() || hills != settings.metadynamics->free_energy_path,
          "'hills' and 'fes' name the same file");
}

}  // namespace

Settings read_settings(LAMMPS_NS::LAMMPS& engine, std::span<char*> arguments) {
  Settings settings;
  settings.definition.amplitudes.resize(engine.atom->ntypes + 1);
  for (Words words(engine, arguments.subspan(3)); !words.empty();) {
    const std::string keyword = words.keyword();
    if (read_definition(engine, keyword, words, settings.definition) ||
        read_metadynamics_option(engine, keyword, words, settings.metadynamics))
      continue;
    require(keyword == "umbrella" || keyword == "metadynamics",
            "unknown keyword '" + keyword + "'");
    require(!settings.umbrella && !settings.metadynamics,
            "it takes only one 'umbrella' or 'metadynamics'");
    if (keyword == "umbrella") {
      settings.umbrella = {words.parameter("stiffness"), words.parameter("center")};
    } else {
      settings.metadynamics = read_metadynamics(engine, arguments[0], words);
    }
  }
  check_complete(settings);
  return settings;
}

}  // namespace lamina::lammps
