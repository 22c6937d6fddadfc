#pragma once

#include <cstddef>
#include <opencv2/core.hpp>
#include <span>

namespace lbpw {

/// How a file stores one value.
struct NumberFormat {
  enum class Kind { Unsigned, Signed, Float };
  Kind kind = Kind::Unsigned;
  int bits = 8;

  /// OpenCV's depth that holds every such value, or -1 if they cannot be read.
  int depth() const;
  std::size_t rowBytes(std::size_t values) const { return (values * bits + 7) / 8; }
};

/// Fills all rows and channels of `values`, which has the format's depth, from rows of `rowBytes` bytes. Values of
/// whole bytes are in this machine's byte order; others are packed from the highest bit down.
void unpackNumbers(const void* bytes, std::size_t rowBytes, const NumberFormat& format, cv::Mat values);

/// Where the frames of an array of whole bytes lie in memory.
struct ArrayLayout {
  struct Axis {
    std::size_t size = 1;
    std::size_t stride = 0;  ///< In values.
  };
  Axis frames, rows, columns, bands;

  /// One frame. Three bands are taken for red, green and blue, and so are reversed.
  cv::Mat frame(const void* bytes, const NumberFormat& format, std::size_t index) const;
};

/// Reverses the bytes of each value.
void swapByteOrder(std::span<char> bytes, const NumberFormat& format);

}  // namespace lbpw
