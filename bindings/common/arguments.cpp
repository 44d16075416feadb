#include "common/arguments.hpp"

#include <cstdlib>

#include "core/checks/overlap.hpp"

namespace lamina::bindings {

namespace {

detail::Footprint footprint_of(const Array& array) {
  detail::Footprint footprint;
  footprint.data = array.data;
  footprint.element_bytes = footprint.span = facts_of(array.type).bytes;
  for (int axis = 0; axis < array.rank; ++axis) {
    footprint.axes[axis] = {std::abs(array.stride[axis]), array.extent[axis] - 1};
    footprint.span += footprint.axes[axis].stride * footprint.axes[axis].steps;
  }
  return footprint;
}

}  // namespace

void Arguments::refuse_type(const char* name, const Array& array,
                            std::initializer_list<Type> types) {
  has_failed_alone_ = true;
  std::string message =
      std::string(function_) + ": " + name + " = " + facts_of(array.type).name + ": must be ";
  for (const Type& type : types)
    message.append(&type == types.begin() ? "" : " or ").append(facts_of(type).name);
  throw WrongType(message);
}

Index Arguments::checked(const char* name, const Array& array, Type type, int rank) {
  if (array.type != type) refuse_type(name, array, {type});
  const auto extents = std::span(array.extent).first(array.rank);
  require(array.rank == rank, name, extents, "must have ", rank, " axes");
  double count = 1;
  for (const Index extent : extents) count *= static_cast<double>(extent);
  require(std::ranges::all_of(extents, [](Index n) { return n >= 0; }) && count < 0x1p53, name,
          extents, "are no extents of an array");
  require(count == 0 || array.data != nullptr, name, "null", "must point at its numbers");
  return static_cast<Index>(count);
}

Index Arguments::checked_on_host(const char* name, const Array& array, Type type, int rank) {
  require(!array.is_on_device, name, "device memory", "must lie in host memory");
  return checked(name, array, type, rank);
}

void Arguments::write(const char* name, const Array& array, const std::vector<double>& values,
                      const std::vector<Index>& extents) {
  checked_on_host(name, array, Type::float64, static_cast<int>(extents.size()));
  const auto given = std::span(array.extent).first(array.rank);
  require(std::ranges::equal(given, extents), name, given, "must have the extents ", extents);
  Packing(array, Packing::Order::c)
      .copy(Kokkos::DefaultHostExecutionSpace(), Packing::Direction::unpack,
            reinterpret_cast<char*>(const_cast<double*>(values.data())), 0,
            std::ssize(values) * sizeof(double));
}

Array Arguments::checked_and_staged(const char* name, const Array& array, Type type, int rank,
                                    Use use) {
  if (checked(name, array, type, rank) == 0) return array;
  const Array staged = alone([&] { return staging_.stage(exec_, array, use); });
  // The library checks this of the arrays that it sees itself.
  require(
      use == Use::in || staged.data == array.data || !detail::overlaps_itself(footprint_of(array)),
      name, std::span(array.extent).first(rank), "the elements of this output share memory");
  return staged;
}

}  // namespace lamina::bindings
