#include "tests/support/tiny_network.hpp"

#include <cstdlib>
#include <fstream>
#include <vector>

#include "core/base/error.hpp"
#include "core/features/network/onnx_runtime.hpp"

namespace lbpw::testing {
namespace {

// Fields of protocol buffers, under the numbers of onnx.proto.
std::string varintOf(std::uint64_t value) {
  return value < 128 ? std::string(1, char(value)) : char(value % 128 + 128) + varintOf(value / 128);
}
std::string numberField(int field, std::int64_t value) { return varintOf(std::uint64_t(field) * 8) + varintOf(value); }
std::string bytesField(int field, const std::string& bytes) {
  return varintOf(std::uint64_t(field) * 8 + 2) + varintOf(bytes.size()) + bytes;
}
std::string pairField(int field, const std::string& key, const std::string& value) {
  return bytesField(field, bytesField(1, key) + bytesField(2, value));
}

std::string listAttribute(const std::string& name, const std::vector<int>& values) {
  std::string attribute = bytesField(1, name) + numberField(20, 7);
  for (const int value : values) attribute += numberField(8, value);
  return bytesField(5, attribute);
}
std::string numberAttribute(const std::string& name, int value) {
  return bytesField(5, bytesField(1, name) + numberField(20, 2) + numberField(3, value));
}

std::string portField(int field, const std::string& name, int type, const std::vector<int>& shape = {}) {
  std::string axes;
  for (const int length : shape) axes += bytesField(1, length > 0 ? numberField(1, length) : "");
  const std::string tensor = numberField(1, type) + (shape.empty() ? "" : bytesField(2, axes));
  return bytesField(field, bytesField(1, name) + bytesField(2, bytesField(1, tensor)));
}

struct TinyGraph {
  std::string fields = bytesField(2, "tiny");
  std::string last = "image";

  /// Applies it to the last result and to any `second`.
  void add(const std::string& operation, const std::string& attributes = {}, const std::string& second = {}) {
    const std::string result = last + "'";
    fields += bytesField(1, bytesField(1, last) + (second.empty() ? "" : bytesField(1, second)) +
                                bytesField(2, result) + bytesField(4, operation) + attributes);
    last = result;
  }
  std::string model() const {
    return numberField(1, 8) + bytesField(7, fields + portField(12, last, 1)) + bytesField(8, numberField(2, 13));
  }
};

std::string bytesOfFilters(const cv::Mat1f& filters) { return {filters.datastart, filters.dataend}; }

}  // namespace

cv::Mat1f TinyNetwork::filters() const {
  cv::Mat1f values(kChannels, 3 * kPatch * kPatch);
  cv::RNG(seed).fill(values, cv::RNG::NORMAL, 0, 0.1);
  // Each is even along rows, along columns or neither, so that they tell streaks apart.
  for (int filter = 0; filter < kChannels; ++filter) {
    for (int at = 0; at < values.cols && filter % 3 < 2; ++at)
      values(filter, at) = values(filter, filter % 3 == 0 ? at / kPatch * kPatch : at % kPatch);
    values.row(filter) -= cv::mean(values.row(filter))[0];
  }
  return values;
}

std::string TinyNetwork::bytes() const {
  TinyGraph graph;
  graph.fields += portField(11, "image", takesBytes ? 2 : 1,
                            channelsLast ? std::vector{batch, side, side, 3} : std::vector{batch, 3, side, side});
  std::string weights = numberField(2, 1) + bytesField(8, "filters");
  for (const int length : {kChannels, 3, kPatch, kPatch}) weights += numberField(1, length);
  weights += weightFile.empty() ? bytesField(9, bytesOfFilters(filters()))
                                : pairField(13, "location", weightFile) + numberField(14, 1);
  graph.fields += bytesField(5, weights) + portField(11, "filters", 1, {kChannels, 3, kPatch, kPatch});
  if (takesBytes) graph.add("Cast", numberAttribute("to", 1));
  if (channelsLast) graph.add("Transpose", listAttribute("perm", {0, 3, 1, 2}));
  graph.add("Conv", listAttribute("strides", {kPatch, kPatch}), "filters");
  graph.add("Relu");
  if (output == Output::Vector) graph.add("ReduceMean", listAttribute("axes", {2, 3}) + numberAttribute("keepdims", 0));
  if (output == Output::Tokens || (output == Output::Map && channelsLast))
    graph.add("Transpose", listAttribute("perm", {0, 2, 3, 1}));
  if (output == Output::Tokens) {
    graph.fields += bytesField(5, numberField(1, 3) + numberField(2, 7) + bytesField(8, "shape") + numberField(7, 0) +
                                      numberField(7, -1) + numberField(7, kChannels));
    graph.add("Reshape", {}, "shape");
    const std::string patches = graph.last;
    graph.add("ReduceMean", listAttribute("axes", {1}));
    graph.add("Concat", numberAttribute("axis", 1), patches);
  }
  std::string model = graph.model();
  for (const auto& [key, value] : metadata) model += pairField(14, key, value);
  return model;
}

std::filesystem::path TinyNetwork::write(const std::filesystem::path& file) const {
  std::ofstream(file, std::ios::binary) << bytes();
  if (!weightFile.empty())
    std::ofstream(file.parent_path() / weightFile, std::ios::binary) << bytesOfFilters(filters());
  return file;
}

std::string networkOfNoImages() {
  TinyGraph graph;
  graph.fields += portField(11, "image", 1, {0, 7});
  graph.add("Identity");
  return graph.model();
}

bool hasOnnxRuntime() try {
  setenv("LBPW_NETWORK_CACHE", "0", 1);  // Tests leave nothing among the user's caches.
  if (std::getenv("LBPW_ONNXRUNTIME") == nullptr) requireOnnxRuntime();
  return true;
} catch (const Error&) {
  return false;
}

}  // namespace lbpw::testing
