#pragma once

#include <charconv>
#include <cmath>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace lamina {

/// What went wrong. Every rank gets the same kind.
enum class ErrorKind {
  /// A wrong value, or ranks that differ in one.
  bad_argument,
  /// A file is missing, damaged or cannot be written.
  file,
  /// A fluid or a field holds numbers that are not finite, or not physical.
  blow_up,
  /// An allocation has failed, on the device or the host.
  out_of_memory,
  /// MPI, or what stands in for it, has failed.
  communication
};

/// The one exception that Lamina throws. Its message reads "function: argument = value: reason".
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, ErrorKind kind = ErrorKind::bad_argument)
      : std::runtime_error(message), kind_(kind) {}

  ErrorKind kind() const { return kind_; }

 private:
  ErrorKind kind_;
};

namespace detail {

/// Prints anything that streams, an enumerator as its number, and a range as "(a, b, c)".
template <class T>
void print(std::ostream& out, const T& value) {
  if constexpr (std::is_floating_point_v<T>) {
    const bool is_moderate = std::abs(value) >= 1 && std::abs(value) < 1e15;
    const auto format = is_moderate ? std::chars_format::fixed : std::chars_format::general;
    char text[32];  // the fewest digits that tell it from every other number
    out.write(text, std::to_chars(text, text + sizeof(text), value, format).ptr - text);
  } else if constexpr (requires { out << value; }) {
    out << value;
  } else if constexpr (std::is_enum_v<T>) {
    out << static_cast<int>(value);
  } else {
    const char* separator = "";
    out << '(';
    for (std::size_t i = 0; i < value.size(); ++i, separator = ", ") {
      out << separator;
      print(out, value[i]);
    }
    out << ')';
  }
}

template <class Value, class... Reason>
[[noreturn, gnu::noinline, gnu::cold]] void fail_as(ErrorKind kind, std::string_view function,
                                                    std::string_view argument, const Value& value,
                                                    const Reason&... reason) {
  std::ostringstream message;
  message << function << ": " << argument << " = ";
  print(message, value);
  message << ": ";
  (print(message, reason), ...);
  throw Error(message.str(), kind);
}

template <class Value, class... Reason>
[[noreturn]] void fail(std::string_view function, std::string_view argument, const Value& value,
                       const Reason&... reason) {
  fail_as(ErrorKind::bad_argument, function, argument, value, reason...);
}

/// Throws unless `holds`. The parts of the reason are only formatted on failure.
template <ErrorKind Kind = ErrorKind::bad_argument, class Value, class... Reason>
void require(bool holds, std::string_view function, std::string_view argument, const Value& value,
             const Reason&... reason) {
  if (!holds) fail_as(Kind, function, argument, value, reason...);
}

}  // namespace detail
}  // namespace lamina
