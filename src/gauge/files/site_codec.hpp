#pragma once

// One site between its bytes in a file and its reals, [μ][row][column][re, im].

#include <lamina/gauge/file_info.hpp>

namespace lamina::gauge::files {

/// Reads the stored rows. Returns whether they are all finite.
template <class Real>
bool decode_site(Real* reals, const char* bytes, const Encoding& encoding);

/// From three rows a link. Returns whether the file's precision and rows can hold them.
template <class Real>
bool encode_site(char* bytes, const Real* reals, const Encoding& encoding);

}  // namespace lamina::gauge::files
