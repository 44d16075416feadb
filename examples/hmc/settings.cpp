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
      {"action", chain.action},
      {"beta", exact(chain.beta)},
      {"seed", std::to_string(chain.seed)},
      {"integrator", chain.integrator},
      {"length", exact(chain.length)},
      {"steps", std::to_string(chain.steps)},
      {"precision", chain.precision},
      {"thermalize", std::to_string(chain.thermalize)}};
  if (chain.u0 != 1) values.emplace_back("u0", exact(chain.u0));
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
  std::string options = metadata.contains(key_of("u0")) ? "--u0 " + metadata.at(key_of("u0")) : "";
  for (const auto& [option, unused] : values_of({})) {
    if (!metadata.contains(key_of(option)))
      throw std::runtime_error(key_of(option) + " is missing");
    options += " --" + option + " " + metadata.at(key_of(option));
  }
  return options;
}

std::optional<gauge::Format> format_to_save(const std::string& option, const std::string& path) {
  if (!option.empty()) return option == "ildg" ? gauge::Format::ildg : gauge::Format::nersc;
  const auto named = format_named_by(path);
  if (named == gauge::Format::milc)
    throw CLI::ValidationError("--save", "a MILC file has no room for a chain");
  return named;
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
  try {
    app.parse(saved_options(metadata) + " --next " + metadata.at("SEQUENCE_NUMBER"));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(path + ": the saved chain is damaged or unknown: " + error.what());
  }
  return chain;
}

std::optional<int> parse(Settings& settings, int argc, char** argv,
                         const lamina::Communicator& world) {
  CLI::App app("Hybrid Monte Carlo for pure SU(3) gauge theory.");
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
  app.add_option("--save", settings.save, "Save the chain in this file, on the way and at the end");
  std::string format;
  app.add_option("--format", format, "By default that of the name, of the resumed file, or nersc")
      ->check(CLI::IsMember({"nersc", "ildg"}));
  app.add_option("--save-interval", settings.save_interval, "Seconds between saves");
  app.add_flag("--overwrite", settings.overwrite, "Let --save replace a file of another chain");
  app.add_flag("--change-action", settings.change_action,
               "Resume an anisotropic chain of Lamina 0.1, although its action differs")
      ->needs(resume);
  app.callback([&] {
    settings.format = format_to_save(format, settings.save);
    if (size.size() == 2 || size.size() == 3)
      throw CLI::ValidationError("--size", "give 1 or 4 extents");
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
