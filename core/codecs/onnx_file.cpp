#include "core/codecs/onnx_file.hpp"

#include <xxhash.h>

#include <memory>
#include <set>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/codecs/file_bytes.hpp"

namespace lbpw {
namespace {

[[noreturn]] void refuseAsNoOnnx() { throw Error("It is damaged, or no ONNX file."); }

/// A field of a protocol buffer. The numbers below are those of onnx.proto.
struct ProtoField {
  std::uint64_t number = 0;
  std::uint64_t integer = 0;
  std::string_view bytes;
};

std::vector<ProtoField> protoFields(std::string_view message) {
  const auto take = [&](std::uint64_t count) {
    if (count > message.size()) refuseAsNoOnnx();
    const std::string_view taken = message.substr(0, count);
    message.remove_prefix(count);
    return taken;
  };
  const auto varint = [&] {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = std::uint8_t(take(1).front());
      value |= std::uint64_t(byte & 127) << shift;
      if (byte < 128) return value;
    }
    refuseAsNoOnnx();
  };
  std::vector<ProtoField> fields;
  while (!message.empty()) {
    const std::uint64_t tag = varint();
    const std::uint64_t wire = tag & 7;
    if (tag < 8 || tag > UINT32_MAX || (wire > 2 && wire != 5)) refuseAsNoOnnx();
    ProtoField& field = fields.emplace_back(ProtoField{tag >> 3});
    if (wire == 0) field.integer = varint();
    if (wire == 2) field.bytes = take(varint());
    if (wire == 1 || wire == 5) take(wire == 1 ? 8 : 4);
  }
  return fields;
}

/// All that is found by following `path` down through the messages.
std::vector<ProtoField> protoFieldsAt(std::string_view message, std::initializer_list<std::uint64_t> path) {
  std::vector<ProtoField> found{{.bytes = message}};
  for (const std::uint64_t number : path) {
    for (const ProtoField& outer : std::exchange(found, {})) {
      std::ranges::copy_if(protoFields(outer.bytes), std::back_inserter(found),
                           [&](const ProtoField& field) { return field.number == number; });
    }
  }
  return found;
}

/// Of several, the last holds.
ProtoField protoFieldAt(std::string_view message, std::initializer_list<std::uint64_t> path) {
  const std::vector<ProtoField> found = protoFieldsAt(message, path);
  return found.empty() ? ProtoField() : found.back();
}

OnnxPort onnxPortIn(const ProtoField& value) {
  OnnxPort port{std::string(protoFieldAt(value.bytes, {1}).bytes)};
  const std::uint64_t type = protoFieldAt(value.bytes, {2, 1, 1}).integer;
  for (const OnnxType known : {OnnxType::Float, OnnxType::Byte, OnnxType::Half, OnnxType::Double}) {
    if (type == std::uint64_t(known)) port.type = known;
  }
  for (const ProtoField& axis : protoFieldsAt(value.bytes, {2, 1, 2, 1}))
    port.shape.push_back(std::int64_t(protoFieldAt(axis.bytes, {1}).integer));
  return port;
}

enum class OnnxMessage { Model, Training, Function, Graph, Node, Attribute, SparseTensor, Tensor };

/// Any tensor may keep its values in another file, also one deep inside a loop's body.
void gatherWeightFiles(std::string_view message, OnnxMessage kind, int depth, std::set<std::string>& locations) {
  using enum OnnxMessage;
  static const std::map<std::pair<OnnxMessage, std::uint64_t>, OnnxMessage> nested{{{Model, 7}, Graph},
                                                                                   {{Model, 20}, Training},
                                                                                   {{Model, 25}, Function},
                                                                                   {{Training, 1}, Graph},
                                                                                   {{Training, 2}, Graph},
                                                                                   {{Function, 7}, Node},
                                                                                   {{Function, 11}, Attribute},
                                                                                   {{Graph, 1}, Node},
                                                                                   {{Graph, 5}, Tensor},
                                                                                   {{Graph, 15}, SparseTensor},
                                                                                   {{Node, 5}, Attribute},
                                                                                   {{Attribute, 5}, Tensor},
                                                                                   {{Attribute, 6}, Graph},
                                                                                   {{Attribute, 10}, Tensor},
                                                                                   {{Attribute, 11}, Graph},
                                                                                   {{SparseTensor, 1}, Tensor},
                                                                                   {{Attribute, 22}, SparseTensor},
                                                                                   {{Attribute, 23}, SparseTensor},
                                                                                   {{SparseTensor, 2}, Tensor}};
  constexpr int kDeepestMessage = 100;
  if (depth > kDeepestMessage) refuseAsNoOnnx();
  for (const ProtoField& field : protoFields(message)) {
    if (const auto inner = nested.find({kind, field.number}); inner != nested.end())
      gatherWeightFiles(field.bytes, inner->second, depth + 1, locations);
    if (kind == Tensor && field.number == 13 && protoFieldAt(field.bytes, {1}).bytes == "location")
      locations.emplace(protoFieldAt(field.bytes, {2}).bytes);
  }
}

std::set<std::string> weightLocationsIn(std::string_view model) {
  std::set<std::string> locations;
  gatherWeightFiles(model, OnnxMessage::Model, 0, locations);
  return locations;
}

std::string onnxBytes(const std::filesystem::path& file) {
  if (readableFileSize(file) > INT32_MAX) refuseAsNoOnnx();
  return readFileBytes(file);
}

std::filesystem::path weightFileBeside(const std::filesystem::path& model, const std::filesystem::path& location) {
  namespace fs = std::filesystem;
  const fs::path folder = fs::absolute(model).parent_path();
  std::error_code unreachable;
  const fs::path real = fs::weakly_canonical(folder / location, unreachable);
  const auto liesIn = [&](const fs::path& place) { return std::ranges::mismatch(place, real).in1 == place.end(); };
  // The model hub's cache links a model and its weights to files in one other folder.
  if (location.is_absolute() || std::ranges::count(location, "..") > 0 ||
      !(liesIn(fs::canonical(folder)) || liesIn(fs::canonical(model).parent_path())))
    throw Error("It refers to data outside its folder: {}.", location.string());
  return folder / location;
}

}  // namespace

std::vector<std::filesystem::path> onnxWeightFiles(const std::filesystem::path& file) try {
  return mapped(weightLocationsIn(onnxBytes(file)),
                [&](const std::string& location) { return file.parent_path() / location; });
} catch (const Error&) {
  return {};
}

OnnxFile readOnnxFile(const std::filesystem::path& file) {
  const std::string bytes = onnxBytes(file);
  if (bytes.starts_with("PK")) throw Error("It is an archive, as PyTorch and Keras save. Export the network to ONNX.");
  OnnxFile read{.outputs = mapped(protoFieldsAt(bytes, {7, 12}), onnxPortIn), .parts = {file}};
  if (read.outputs.empty()) refuseAsNoOnnx();
  // Older exporters list the weights among the inputs.
  std::set<std::string_view> weights;
  for (const ProtoField& name : protoFieldsAt(bytes, {7, 5, 8})) weights.insert(name.bytes);
  read.inputs = filtered(mapped(protoFieldsAt(bytes, {7, 11}), onnxPortIn),
                         [&](const OnnxPort& port) { return !weights.contains(port.name); });
  for (const ProtoField& entry : protoFieldsAt(bytes, {14}))
    read.metadata[lowerCased(protoFieldAt(entry.bytes, {1}).bytes)] = protoFieldAt(entry.bytes, {2}).bytes;

  const std::unique_ptr<XXH3_state_t, XXH_errorcode (*)(XXH3_state_t*)> hash(XXH3_createState(), XXH3_freeState);
  XXH3_128bits_reset(hash.get());
  XXH3_128bits_update(hash.get(), bytes.data(), bytes.size());
  for (const std::string& location : weightLocationsIn(bytes)) {
    const std::filesystem::path& part = read.parts.emplace_back(weightFileBeside(file, location));
    prefixingErrors(fmt::format("Its weights are in {}. ", location), [&] {
      constexpr std::uintmax_t kChunk = 1 << 24;
      for (std::uintmax_t offset = 0, size = readableFileSize(part); offset < size; offset += kChunk) {
        const std::string chunk = readFileBytes(part, offset, kChunk);
        XXH3_128bits_update(hash.get(), chunk.data(), chunk.size());
      }
    });
  }
  const XXH128_hash_t digest = XXH3_128bits_digest(hash.get());
  read.hash = fmt::format("{:016x}{:016x}", digest.high64, digest.low64);
  return read;
}

}  // namespace lbpw
