#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <nlohmann/json.hpp>
#include <span>
#include <vector>

#include "core/base/error.hpp"

namespace lbpw {

/// Numbers as one binary value (little-endian), which is exact and far smaller than a JSON array.
template <class Array>
nlohmann::json packArray(const Array& values) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(values.data());
  return nlohmann::json::binary({bytes, bytes + std::span(values).size_bytes()});
}

/// A number must also fit a float, which is what many become.
inline void requireFinite(const auto& numbers) {
  const auto fits = [](auto number) { return std::abs(number) <= std::numeric_limits<float>::max(); };
  if (!std::all_of(numbers.begin(), numbers.end(), fits)) throw Error("it holds a number that is not finite.");
}

/// The same for all of a document but its packed arrays, which are checked as they are unpacked.
inline void requireFiniteNumbers(const nlohmann::json& value) {
  if (value.is_number_float()) requireFinite(std::array{value.get<double>()});
  if (value.is_structured()) std::for_each(value.begin(), value.end(), requireFiniteNumbers);
}

template <class T>
std::vector<T> unpackArray(const nlohmann::json& packed) {
  const auto& bytes = packed.get_binary();
  std::vector<T> values(bytes.size() / sizeof(T));
  if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
  if constexpr (std::is_floating_point_v<T>) requireFinite(values);
  return values;
}

/// Guards what was read from a file before it is used as a size or an index.
inline void requireConsistent(bool holds) {
  if (!holds) throw Error("its parts do not fit together.");
}

}  // namespace lbpw
