#pragma once

#include <CLI/CLI.hpp>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>

#include <lamina/core/communicator.hpp>

namespace example {

/// Refuses counts below `least`, and those so large that adding two could overflow.
inline CLI::Validator at_least(std::int64_t least) {
  return CLI::Range(least, std::int64_t{1'000'000'000'000'000}).description("");
}

/// CLI11 alone reads 010 as octal, clamps an integer that is too large, and lets NaN through its
/// ranges. An empty value is most often a shell variable that was never set.
inline std::string check_value(const std::string& type, std::string& text) {
  if (text.empty()) return "the value is empty";
  if (type.starts_with("FLOAT") && !std::isfinite(std::strtod(text.c_str(), nullptr))) {
    return text + " is not a finite number";
  }
  if (type.starts_with("INT") || type.starts_with("UINT")) {
    std::int64_t number = 0;
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, number);
    if (error != std::errc() || stop != end) return text + " is not a whole number below 2^63";
    text = std::to_string(number);
  }
  return "";
}

/// Returns an exit status if there is nothing to run: after --help or a mistake. Rank 0 prints.
inline std::optional<int> parse(CLI::App& app, int argc, char** argv,
                                const lamina::Communicator& world) {
  for (CLI::Option* option : app.get_options()) {
    if (option->get_expected_max() == 0) continue;
    const auto check = [type = option->get_type_name()](std::string& text) {
      return check_value(type, text);
    };
    option->transform(CLI::Validator(check, ""));
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return world.rank() == 0 ? app.exit(error) : error.get_exit_code();
  }
  return {};
}

}  // namespace example
