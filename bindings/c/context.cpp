// Errors, contexts and the description of arrays.
#include <string>

#include "c/call.hpp"
#include "c/ranks.hpp"
#include "core/ranks/agreement.hpp"

namespace lamina::bindings::c {
namespace {

thread_local std::string last_message;

static_assert(LAMINA_UINT64 == static_cast<int>(Type::uint64));
static_assert(LAMINA_COMMUNICATION_ERROR ==
              LAMINA_BAD_ARGUMENT + static_cast<int>(ErrorKind::communication));

void check_callback(const char* name, int status) {
  detail::require<ErrorKind::communication>(status == 0, "lamina_collectives", name, status,
                                            "it has failed");
}

Collectives collectives_of(const lamina_collectives& c) {
  Collectives collectives{c.rank, c.size};
  if (c.gather == nullptr || c.sum == nullptr) return collectives;
  collectives.gather = [c](std::span<std::byte> all, std::span<const std::byte> own) {
    check_callback("gather",
                   c.gather(all.data(), own.data(), static_cast<int>(own.size()), c.data));
  };
  collectives.sum = [c](std::span<double> values) {
    constexpr std::size_t piece = 1 << 27;
    for (std::size_t first = 0; first < values.size(); first += piece)
      check_callback(
          "sum",
          c.sum(&values[first], static_cast<int>(std::min(piece, values.size() - first)), c.data));
  };
  return collectives;
}

}  // namespace

lamina_status report_exception() noexcept {
  const Error error = detail::as_error("lamina", std::current_exception());
  last_message = error.what();
  try {
    throw;
  } catch (const Error&) {
  } catch (const std::bad_alloc&) {
  } catch (...) {
    return LAMINA_BACKEND_ERROR;
  }
  return static_cast<lamina_status>(LAMINA_BAD_ARGUMENT + static_cast<int>(error.kind()));
}

Call::Call(const char* function, lamina_context& context)
    : Arguments(function, context.exec, context.staging), ranks_(context.ranks) {}

Array Call::array(const lamina_array& given) {
  const auto type = static_cast<unsigned>(given.type);
  require(type <= LAMINA_UINT8, "an array's type", static_cast<int>(type),
          "is none that Lamina knows");
  if (given.type == LAMINA_NONE) return {};
  require(given.rank >= 0 && given.rank <= most_axes, "an array's rank", given.rank,
          "must be from 0 to ", most_axes);
  Array array{given.data, static_cast<Type>(type), given.rank};
  auto dense = static_cast<std::uint64_t>(
      facts_of(array.type).bytes);  // may wrap, for extents that are refused later
  for (int axis = given.rank - 1; axis >= 0; --axis) {
    array.extent[axis] = given.extent[axis];
    array.stride[axis] = given.stride[axis] != 0 ? given.stride[axis] : static_cast<Index>(dense);
    dense = static_cast<std::uint64_t>(array.stride[axis]) * array.extent[axis];
  }
  array.is_on_device =
      given.data != nullptr && alone([&] { return device_memory_.holds(exec(), given.data); });
  return array;
}

lamina_status run(const char* function, lamina_context* context, Scope scope,
                  void (*work)(const void*, Call&), const void* data) noexcept {
  return guarded([&] {
    Call call(function, required(function, "context", context));
    detail::require(!Kokkos::is_finalized(), function, "Kokkos", "stopped", "no call works now");
    try {
      work(data, call);
      context->staging.finish(call.exec());
    } catch (...) {
      context->staging.abandon(call.exec());
      // This takes the place of the checks that the other ranks are making.
      if (scope == Scope::collective && call.has_failed_alone()) call.ranks().agree([] { throw; });
      throw;
    }
  });
}

}  // namespace lamina::bindings::c

using namespace lamina::bindings;
using namespace lamina::bindings::c;

const char* lamina_error_message() { return last_message.c_str(); }

lamina_status lamina_context_create(lamina_context** context, void* stream) {
  return guarded([&] {
    required("lamina_context_create", "context", context) = nullptr;
    start_kokkos();
    auto made = std::make_unique<lamina_context>();
    made->exec = instance_on(stream);
    *context = made.release();
  });
}

lamina_status lamina_wait(lamina_context* context) {
  return run(__func__, context, [](Call& call) { call.exec().fence("lamina::bindings::wait"); });
}

void lamina_destroy(void* object) {
  // Kokkos aborts if its memory is freed after it has stopped.
  if (!Kokkos::is_finalized()) delete static_cast<Object*>(object);
}

void lamina_finalize() { guarded(stop_kokkos); }

lamina_status lamina_detail_use_ranks(const char* function, lamina_context* context,
                                      const std::function<lamina::Communicator()>& make) {
  return guarded([&] {
    lamina::Communicator& ranks = required(function, "context", context).ranks;
    ranks = make();
  });
}

lamina_status lamina_use_collectives(lamina_context* context,
                                     const lamina_collectives* collectives) {
  const char* function = __func__;
  return lamina_detail_use_ranks(function, context, [&] {
    return lamina::Communicator::from(
        collectives_of(required(function, "collectives", collectives)));
  });
}
