#include "gauge/formats/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ctime>

#include "gauge/formats/header.hpp"

namespace lamina::gauge::files {
namespace {

template <class T, class... Base>
T parse_number(std::string_view field, std::string_view text, const char* kind,
               std::string_view prefix, Base... base) {
  std::string spelled = upper_case(trimmed(text));
  if (spelled.starts_with(prefix)) {
    spelled.erase(0, prefix.size());
  }
  if constexpr (std::is_floating_point_v<T>) {
    std::replace(spelled.begin(), spelled.end(), 'D', 'E');  // Fortran's exponent
  }
  T value{};
  const char* const last = spelled.data() + spelled.size();
  const auto [end, error] = std::from_chars(spelled.data(), last, value, base...);
  if (error != std::errc{} || end != last || !std::isfinite(static_cast<double>(value))) {
    throw FileFault(std::string(field) + " = " + excerpt(text) + " is not " + kind);
  }
  return value;
}

template <class... Number>
std::string spelled(Number... number) {
  std::array<char, 32> digits{};
  return {digits.data(),
          std::to_chars(digits.data(), digits.data() + digits.size(), number...).ptr};
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks(" \t\r\n\0", 5);
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) {
    return {};
  }
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string upper_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  }
  return result;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 48;
  std::string result(text.substr(0, longest));
  std::replace_if(
      result.begin(), result.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
  return '"' + result + (text.size() > longest ? "...\"" : "\"");
}

std::string hexadecimal(std::uint32_t value) {
  const std::string digits = spelled(value, 16);
  return std::string(8 - digits.size(), '0') + digits;
}

std::string decimal(double value) { return spelled(value); }

std::string time_stamp() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%F %T", gmtime_r(&now, &parts))};
}

int parse_integer(std::string_view field, std::string_view text) {
  return parse_number<int>(field, text, "a 32-bit integer", "+");
}

std::uint32_t parse_hexadecimal(std::string_view field, std::string_view text) {
  // Writers that keep the sum in a long print it without reducing it.
  return static_cast<std::uint32_t>(
      parse_number<std::uint64_t>(field, text, "a hexadecimal number", "0X", 16));
}

double parse_real(std::string_view field, std::string_view text) {
  return parse_number<double>(field, text, "a finite number with a decimal point", "+");
}

Metadata::const_iterator find_in_any_case(const Metadata& pairs, std::string_view upper_case_key) {
  return std::ranges::find(pairs, upper_case_key,
                           [](const auto& pair) { return upper_case(pair.first); });
}

std::vector<Metadata::value_type> parse_pairs(std::string_view text) {
  std::vector<Metadata::value_type> pairs;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    const auto equals = line.find('=');
    if (equals != std::string_view::npos && !trimmed(line.substr(0, equals)).empty()) {
      pairs.emplace_back(trimmed(line.substr(0, equals)), trimmed(line.substr(equals + 1)));
    }
  }
  return pairs;
}

std::string compose_pairs(const Metadata& pairs) {
  std::string text;
  for (const auto& [key, value] : pairs) {
    text.append(key).append(" = ").append(value).append("\n");
  }
  return text;
}

}  // namespace lamina::gauge::files
