#include "core/ranks/agreement.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <optional>
#include <sstream>

#include "core/ranks/transport.hpp"

namespace lamina::detail {
namespace {

std::string text_of_rank(const Communicator& ranks, int root, std::string text) {
  std::size_t length = text.size();
  ranks.broadcast(std::as_writable_bytes(std::span(&length, 1)), root);
  text.resize(length);
  ranks.broadcast(std::as_writable_bytes(std::span(text)), root);
  return text;
}

/// Names the first argument in which the first rank that differs from rank 0 does so.
[[noreturn]] void refuse_difference(const Communicator& ranks, std::string_view function,
                                    const SharedArguments& shared) {
  const auto checksums = ranks.gather(shared.checksum());
  const auto rank = static_cast<int>(std::ranges::adjacent_find(checksums, std::not_equal_to()) -
                                     checksums.begin() + 1);
  std::istringstream first(text_of_rank(ranks, 0, shared.describe()));
  std::istringstream other(text_of_rank(ranks, rank, shared.describe()));
  std::string argument, expected, value;
  while (value == expected && std::getline(first, argument) && std::getline(other, argument)) {
    std::getline(first, expected);
    std::getline(other, value);
  }
  fail(function, argument, value, "on rank ", rank, " differs from rank 0's ", expected);
}

}  // namespace

void Digest::add_bytes(std::span<const std::byte> bytes) {
  checksum_ = crc32_z(checksum_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::string SharedArguments::describe() const {
  std::ostringstream lines;
  for (const Argument& argument : arguments_) {
    lines << argument.name << '\n';
    argument.print_value(lines);
    lines << '\n';
  }
  return lines.str();
}

Error as_error(std::string_view function, const std::exception_ptr& failure) {
  try {
    std::rethrow_exception(failure);
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return Error(std::string(function) + ": the host is out of memory", ErrorKind::out_of_memory);
  } catch (const std::exception& error) {
    return Error(error.what());
  } catch (...) {
    return Error("an exception that is not a std::exception");
  }
}

void agree_across_ranks(const Communicator& ranks, std::string_view function,
                        const std::function<void(SharedArguments&)>& check) {
  SharedArguments shared(ranks);
  std::optional<Error> error;
  try {
    shared.add("the call", function);
    check(shared);
  } catch (...) {
    error = as_error(function, std::current_exception());
  }
  // The least of the negated checksums gives the greatest checksum.
  const std::int64_t checksum = shared.checksum();
  std::array<std::int64_t, 3> least{error ? ranks.rank() : ranks.size(), checksum, -checksum};
  Transport::of(ranks).min(least);
  if (const auto failed_rank = static_cast<int>(least[0]); failed_rank < ranks.size()) {
    const ErrorKind kind = ranks.gather(error ? error->kind() : ErrorKind{})[failed_rank];
    throw Error(text_of_rank(ranks, failed_rank, error ? error->what() : "") + " (on rank " +
                    std::to_string(failed_rank) + ")",
                kind);
  }
  if (least[1] != -least[2]) refuse_difference(ranks, function, shared);
}

}  // namespace lamina::detail
