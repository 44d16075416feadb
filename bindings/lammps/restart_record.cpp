#include "restart_record.hpp"

#include <cstring>
#include <string_view>

namespace lamina::lammps {

namespace {

constexpr std::uint64_t record_version = 1;

struct Head {
  std::uint64_t version;
  std::uint64_t body_bytes;
};

/// The order of the body. A list is preceded by its length.
template <class Record, class Archive>
void visit_fields(Record& record, Archive& archive) {
  archive.list(record.definition.miller);
  archive.list(record.definition.phases);
  archive.list(record.definition.amplitudes);
  archive.value(record.definition.normalization);
  archive.list(record.group);
  archive.value(record.box.box);
  archive.value(record.box.flips);
  archive.list(record.metadynamics.numbers);
  archive.value(record.metadynamics.hills_digest);
  archive.value(record.metadynamics.free_energy_digest);
}

struct Encoder {
  std::string bytes;

  template <class Value>
  void value(const Value& item) {
    bytes.append(reinterpret_cast<const char*>(&item), sizeof item);
  }
  template <class List>
  void list(const List& items) {
    value(std::uint64_t{items.size()});
    for (const auto& item : items) value(item);
  }
};

struct Decoder {
  std::string_view rest;

  void expect(std::uint64_t count, std::size_t size) const {
    if (count > rest.size() / size) throw Failure("its part of the restart file is damaged");
  }
  template <class Value>
  void value(Value& item) {
    expect(1, sizeof item);
    std::memcpy(&item, rest.data(), sizeof item);
    rest.remove_prefix(sizeof item);
  }
  template <class List>
  void list(List& items) {
    std::uint64_t count = 0;
    value(count);
    expect(count, sizeof(typename List::value_type));
    items.resize(count);
    for (auto& item : items) value(item);
  }
};

}  // namespace

std::string encode(const RestartRecord& record) {
  Encoder body;
  visit_fields(record, body);
  Encoder head;
  head.value(Head{record_version, body.bytes.size()});
  return head.bytes + body.bytes;
}

RestartRecord decode(const char* bytes) {
  Head head{};
  std::memcpy(&head, bytes, sizeof head);
  require(head.version == record_version,
          "its part of the restart file has version " + std::to_string(head.version) +
              ", and this plug-in reads version " + std::to_string(record_version));
  Decoder body{{bytes + sizeof head, head.body_bytes}};
  RestartRecord record;
  visit_fields(record, body);
  return record;
}

}  // namespace lamina::lammps
