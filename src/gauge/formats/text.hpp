#pragma once

// The text that NERSC headers and LIME records share: numbers and `KEY = value` lines.

#include <string_view>
#include <vector>

#include <lamina/gauge/file_info.hpp>

namespace lamina::gauge::files {

std::string_view trimmed(std::string_view text);
std::string upper_case(std::string_view text);
/// In quotes, cut short and with unprintable bytes replaced, for a message.
std::string excerpt(std::string_view text);
/// Eight hexadecimal digits.
std::string hexadecimal(std::uint32_t value);
/// The shortest text that reads back as the same number.
std::string decimal(double value);
/// The present in UTC, always of the same length.
std::string time_stamp();

// These throw a FileFault that names the field.
int parse_integer(std::string_view field, std::string_view text);
std::uint32_t parse_hexadecimal(std::string_view field, std::string_view text);
double parse_real(std::string_view field, std::string_view text);

Metadata::const_iterator find_in_any_case(const Metadata& pairs, std::string_view upper_case_key);
/// The pairs in order of appearance. Lines without a key are skipped.
std::vector<Metadata::value_type> parse_pairs(std::string_view text);
std::string compose_pairs(const Metadata& pairs);

}  // namespace lamina::gauge::files
