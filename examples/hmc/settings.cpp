#include "settings.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>
#include <stdexcept>

#include "gauge_format.hpp"
#include "options.hpp"

namespace example {
namespace {

namespace gauge = lamina::gauge;

const std::map<std::string, gauge::Action (*)(double u0)> actions{
    {"wilson", [](double) { return gauge::wilson(); }},
    {"tree-symanzik", [](double) { return gauge::tree_symanzik(); }},
    {"iwasaki", [](double) { return gauge::iwasaki(); }},
    {"dbw2", [](double) { return gauge::dbw2(); }},
    {"tadpole-symanzik", gauge::tadpole_symanzik},
    {"one-loop-symanzik", gauge::one_loop_symanzik}};

std::string exact(double value) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

std::vector<CLI::Option*> add_chain_options(CLI::App& app, Chain& chain) {
  return {
      app.add_option("--algorithm", chain.algorithm,
                     "heatbath is much faster, but only for the Wilson action")
          ->check(CLI::IsMember({"hmc", "heatbath"})),
      app.add_option("--overrelaxations", chain.overrelaxations,
                     "Sweeps after each heat bath; together they count as a trajectory")
          ->check(at_least(0)),
      app.add_option("--action", chain.action)->check(CLI::IsMember(actions)),
      app.add_option("--u0", chain.u0, "Mean link of the tadpole and one-loop actions"),
      app.add_option("--beta", chain.beta, "6/g^2; 10/g^2 in the tadpole and one-loop actions"),
      app.add_option("--seed", chain.seed)
          ->check(CLI::Range(std::int64_t{0}, INT64_MAX).description("")),
      app.add_option("--integrator", chain.integrator)
          ->check(CLI::IsMember({"omelyan", "leapfrog"})),
      app.add_option("--length", chain.length, "Molecular-dynamics time of a trajectory"),
      app.add_option("--steps", chain.steps, "Steps in a trajectory: more raise the acceptance"),
      app.add_option("--precision", chain.precision)->check(CLI::IsMember({"double", "float"})),
      app.add_option("--thermalize", chain.thermalize,
                     "Trajectories before the first measured one; the first half always accept")
          ->check(at_least(0))};
}

/// The chain's options by name, in the order in which they are shown.
std::vector<std::pair<std::string, std::string>> values_of(const Chain& chain) {
  std::vector<std::pair<std::string, std::string>> values{
      {"action", chain.action}, {"beta", exact(chain.beta)}, {"seed", std::to_string(chain.seed)}};
  if (chain.is_heat_bath()) {
    values.insert(values.end(), {{"algorithm", chain.algorithm},
                                 {"overrelaxations", std::to_string(chain.overrelaxations)}});
  } else {
    values.insert(values.end(), {{"integrator", chain.integrator},
                                 {"length", exact(chain.length)},
                                 {"steps", std::to_string(chain.steps)}});
  }
  values.insert(values.end(),
                {{"precision", chain.precision}, {"thermalize", std::to_string(chain.thermalize)}});
  if (chain.u0 != 1) values.emplace_back("u0", exact(chain.u0));
  if (chain.keep != 0) values.emplace_back("keep", std::to_string(chain.keep));
  return values;
}

/// Each option has a header line of its own, since some readers take no line of 128 characters.
std::string key_of(std::string option) {
  std::ranges::transform(option, option.begin(), [](unsigned char c) { return std::toupper(c); });
  return "HMC_" + option;
}

/// Version 1 has no such key, and all options on the one line HMC_OPTIONS.
constexpr const char* version_key = "HMC_VERSION";
constexpr const char* version = "2";

std::string saved_options(const gauge::Metadata& metadata) {
  if (!metadata.contains(version_key)) return metadata.at("HMC_OPTIONS");
  if (metadata.at(version_key) != version) throw std::runtime_error("a later hmc has saved it");
  // A chain that has the same options, whatever their values.
  Chain alike;
  if (metadata.contains(key_of("algorithm"))) alike.algorithm = metadata.at(key_of("algorithm"));
  alike.u0 = metadata.contains(key_of("u0")) ? 0 : 1;
  alike.keep = metadata.contains(key_of("keep")) ? 1 : 0;
  std::string options;
  for (const auto& [option, unused] : values_of(alike)) {
    if (!metadata.contains(key_of(option)))
      throw std::runtime_error(key_of(option) + " is missing");
    options += " --" + option + " " + metadata.at(key_of(option));
  }
  return options;
}

std::optional<gauge::Format> format_to_save(const std::string& option, const std::string& path) {
  if (!option.empty()) return option == "ildg" ? gauge::Format::ildg : gauge::Format::nersc;
  const auto named = format_named_by(path);
  if (named == gauge::Format::milc || named == gauge::Format::openqcd)
    throw CLI::ValidationError("--save", "a MILC or openQCD file has no room for a chain");
  return named;
}

void refuse_other_algorithms_options(const CLI::App& app, const Chain& chain) {
  if (!chain.is_heat_bath() && app.count("--overrelaxations") > 0)
    throw CLI::ValidationError("--overrelaxations", "it needs --algorithm heatbath");
  if (!chain.is_heat_bath()) return;
  if (chain.action != "wilson")
    throw CLI::ValidationError("--action", "the heat bath is for the Wilson action only");
  for (const char* option : {"--integrator", "--length", "--steps"}) {
    if (app.count(option) > 0)
      throw CLI::ValidationError(option, "a heat bath has no molecular dynamics");
  }
}

}  // namespace

gauge::Action Chain::gauge_action() const { return actions.at(action)(u0); }

std::string Chain::options() const {
  std::string text;
  for (const auto& [option, value] : values_of(*this))
    text.append(" --").append(option).append(" ").append(value);
  return text.substr(1);
}

gauge::Metadata Chain::metadata() const {
  gauge::Metadata metadata{{version_key, version}, {"SEQUENCE_NUMBER", std::to_string(next)}};
  for (const auto& [option, value] : values_of(*this)) metadata[key_of(option)] = value;
  return metadata;
}

Chain Chain::saved_in(const std::string& path, const gauge::Metadata& metadata) {
  if (!(metadata.contains(version_key) || metadata.contains("HMC_OPTIONS")) ||
      !metadata.contains("SEQUENCE_NUMBER")) {
    throw std::runtime_error(path + " holds no chain to resume; --start begins a new one from it");
  }
  Chain chain;
  chain.has_former_anisotropy_rule = !metadata.contains(version_key);
  CLI::App app;
  add_chain_options(app, chain);
  app.add_option("--next", chain.next)->check(at_least(0));
  app.add_option("--keep", chain.keep)->check(at_least(0));
  try {
    app.parse(saved_options(metadata) + " --next " + metadata.at("SEQUENCE_NUMBER"));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path + ": the saved chain is damaged or unknown: " + error.what());
  }
  return chain;
}

std::int64_t Settings::last_trajectory() const {
  return std::max(chain.next, chain.thermalize) + trajectories;
}

bool Settings::saves_where_it_resumes() const {
  std::error_code missing;
  return std::filesystem::equivalent(save, resume, missing);
}

std::string Settings::kept_file(std::int64_t trajectory) const {
  if (save.empty() || chain.keep == 0 || trajectory <= std::max(chain.next, chain.thermalize) ||
      (trajectory - chain.thermalize) % chain.keep != 0)
    return {};
  // With leading zeros, so that the files are listed in the chain's order.
  std::string number = std::to_string(trajectory);
  number.insert(0, std::max<std::size_t>(number.size(), 6) - number.size(), '0');
  std::filesystem::path path = save;
  return path.replace_extension(number + path.extension().string());
}

std::optional<int> parse(Settings& settings, int argc, char** argv,
                         const lamina::Communicator& world) {
  CLI::App app("Makes ensembles of pure SU(3) gauge theory, by Hybrid Monte Carlo or heat bath.");
  app.option_defaults()->always_capture_default();
  auto decided_by_resume = add_chain_options(app, settings.chain);
  std::vector<int> size;
  decided_by_resume.push_back(
      app.add_option("--size", size, "L, or X Y Z T; by default 8, or that of the file")
          ->expected(1, 4)
          ->delimiter('x')
          ->default_str(""));
  decided_by_resume.push_back(
      app.add_option("--start", settings.start, "hot, cold or a configuration file"));
  auto* resume = app.add_option("--resume", settings.resume, "Continue the chain saved in a file");
  for (auto* option : decided_by_resume) resume->excludes(option);
  app.add_option("--trajectories", settings.trajectories, "Trajectories to measure in this run")
      ->check(at_least(0));
  auto* save = app.add_option("--save", settings.save,
                              "Save the chain in this file, on the way and at the end");
  app.add_option("--keep", settings.keep,
                 "Keep every Nth measured configuration, named like --save with its number")
      ->check(at_least(0))
      ->needs(save);
  app.add_option("--log", settings.log,
                 "CSV file of the measurements; by default --save's name with .csv added");
  std::string format;
  app.add_option("--format", format, "By default that of the name, of the resumed file, or nersc")
      ->check(CLI::IsMember({"nersc", "ildg"}));
  app.add_option("--save-interval", settings.save_interval, "Seconds between saves");
  app.add_flag("--overwrite", settings.overwrite, "Replace the files of another chain");
  app.add_flag("--change-action", settings.change_action,
               "Resume an anisotropic chain of Lamina 0.1, although its action differs")
      ->needs(resume);
  app.callback([&] {
    settings.format = format_to_save(format, settings.save);
    if (size.size() == 2 || size.size() == 3)
      throw CLI::ValidationError("--size", "give 1 or 4 extents");
    if (settings.log.empty() && !settings.save.empty()) settings.log = settings.save + ".csv";
    for (const std::string& other : {settings.save, settings.resume, settings.start}) {
      if (!settings.log.empty() && !other.empty() &&
          std::filesystem::weakly_canonical(std::filesystem::absolute(settings.log)) ==
              std::filesystem::weakly_canonical(std::filesystem::absolute(other)))
        throw CLI::ValidationError("--log", "it needs a file of its own");
    }
    refuse_other_algorithms_options(app, settings.chain);
    const std::string& action = settings.chain.action;
    if ((action == "tadpole-symanzik" || action == "one-loop-symanzik") !=
        (app.count("--u0") > 0)) {
      throw CLI::ValidationError("--u0", "the tadpole and one-loop actions need it, and no others");
    }
  });
  if (const auto status = parse(app, argc, argv, world)) return status;
  if (size.empty() && settings.resume.empty() &&
      (settings.start == "hot" || settings.start == "cold"))
    size = {8};
  for (std::size_t axis = 0; axis < 4 && !size.empty(); ++axis) {
    settings.size[axis] = size[axis % size.size()];
  }
  return {};
}

}  // namespace example
