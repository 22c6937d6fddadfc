#include "core/store/container.hpp"

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include <bit>
#include <fstream>

#include "core/base/atomic_file.hpp"
#include "core/base/json_arrays.hpp"

namespace lbpw {
namespace {

static_assert(std::endian::native == std::endian::little, "Files hold numbers as they lie in memory.");

constexpr std::size_t kMagicSize = 8;
constexpr std::size_t kHeaderSize = kMagicSize + sizeof(std::uint32_t) + sizeof(std::uint64_t);
constexpr std::size_t kChecksumSize = sizeof(std::uint64_t);

using StoredArray = std::vector<std::uint8_t>;

template <class Number>
Number numberAt(std::string_view bytes, std::size_t offset) {
  Number number{};
  std::memcpy(&number, bytes.data() + offset, sizeof number);
  return number;
}

/// Arrays are nearly all of a model. They follow the document, whose parser would take them a byte at a time.
void forEachStoredArray(nlohmann::json& value, const std::function<void(StoredArray&)>& visit) {
  if (value.is_binary()) visit(value.get_binary());
  if (!value.is_structured()) return;
  for (nlohmann::json& child : value) forEachStoredArray(child, visit);
}

/// The parser recurses, so nesting without a limit would overflow the stack.
class DepthCheck : public nlohmann::json_sax<nlohmann::json> {
 public:
  bool start_object(std::size_t) override { return ++depth_ <= kDeepest; }
  bool start_array(std::size_t) override { return ++depth_ <= kDeepest; }
  bool end_object() override { return --depth_ >= 0; }
  bool end_array() override { return --depth_ >= 0; }
  bool parse_error(std::size_t, const std::string&, const nlohmann::json::exception&) override { return false; }
  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(number_integer_t) override { return true; }
  bool number_unsigned(number_unsigned_t) override { return true; }
  bool number_float(number_float_t, const string_t&) override { return true; }
  bool string(string_t&) override { return true; }
  bool binary(binary_t&) override { return true; }
  bool key(string_t&) override { return true; }

 private:
  static constexpr int kDeepest = 64;
  int depth_ = 0;
};

/// `body` lies between the header and the checksum.
nlohmann::json documentIn(std::string_view body, std::uint64_t documentSize) {
  requireConsistent(documentSize <= body.size());
  const std::string_view encoded = body.substr(0, documentSize);
  DepthCheck check;
  requireConsistent(nlohmann::json::sax_parse(encoded, &check, nlohmann::json::input_format_t::msgpack));
  nlohmann::json document = nlohmann::json::from_msgpack(encoded);
  body.remove_prefix(documentSize);
  forEachStoredArray(document, [&](StoredArray& array) {
    std::uint64_t size = 0;
    requireConsistent(array.size() == sizeof size);
    std::memcpy(&size, array.data(), sizeof size);
    requireConsistent(size <= body.size());
    array.assign(body.begin(), body.begin() + size);
    body.remove_prefix(size);
  });
  requireConsistent(body.empty());
  return document;
}

void requireMagic(const ContainerKind& kind, const std::filesystem::path& file, std::string_view magic) {
  if (magic == kind.magic) return;
  for (const ContainerKind& other : {kModelContainer, kProjectContainer}) {
    if (magic == other.magic) throw Error("{} is a {}, not a {}.", file.string(), other.noun, kind.noun);
  }
  throw Error("{} is not an LBP Workbench {}, or its start is damaged.", file.string(), kind.noun);
}

/// A foreign file is refused on its first bytes, however large it is.
std::string containerBytes(const ContainerKind& kind, const std::filesystem::path& file) {
  const auto unreadable = [&](const std::string& cause) {
    return Error("Cannot read the {} {}: {}.", kind.noun, file.string(), cause);
  };
  std::error_code failure;
  const std::size_t size = std::filesystem::file_size(file, failure);
  if (failure) throw unreadable(failure.message());
  if (size == 0) throw unreadable("the file is empty");
  std::ifstream stream(file, std::ios::binary);
  std::string bytes(std::min(size, kMagicSize), '\0');
  if (!stream.read(bytes.data(), std::streamsize(bytes.size()))) throw unreadable(std::strerror(errno));
  requireMagic(kind, file, bytes);
  bytes.resize(size);
  if (!stream.read(bytes.data() + kMagicSize, std::streamsize(size - kMagicSize)))
    throw unreadable(std::strerror(errno));
  return bytes;
}

}  // namespace

void writeContainer(const ContainerKind& kind, nlohmann::json document, const std::filesystem::path& file) {
  std::vector<StoredArray> arrays;
  forEachStoredArray(document, [&](StoredArray& array) {
    const auto size = std::bit_cast<std::array<std::uint8_t, sizeof(std::uint64_t)>>(std::uint64_t{array.size()});
    arrays.push_back(std::exchange(array, {size.begin(), size.end()}));
  });
  const StoredArray encoded = nlohmann::json::to_msgpack(document);
  const std::uint64_t documentSize = encoded.size();

  writeAtomically(file, [&](std::ostream& stream) {
    XXH3_state_t hash{};
    XXH3_64bits_reset(&hash);
    const auto put = [&](const void* data, std::size_t size) {
      XXH3_64bits_update(&hash, data, size);
      stream.write(static_cast<const char*>(data), std::streamsize(size));
    };
    put(kind.magic.data(), kMagicSize);
    put(&kind.version, sizeof kind.version);
    put(&documentSize, sizeof documentSize);
    put(encoded.data(), encoded.size());
    for (const StoredArray& array : arrays) put(array.data(), array.size());
    const std::uint64_t checksum = XXH3_64bits_digest(&hash);
    put(&checksum, kChecksumSize);
  });
}

void readContainer(const ContainerKind& kind, const std::filesystem::path& file,
                   const std::function<void(nlohmann::json&, std::uint32_t version)>& read) {
  const auto damaged = [&](std::string_view cause) {
    return Error("The {} {} is damaged: {}", kind.noun, file.string(), cause);
  };
  std::string bytes = containerBytes(kind, file);
  if (bytes.size() < kHeaderSize + kChecksumSize) throw damaged("it is cut short.");
  const std::size_t end = bytes.size() - kChecksumSize;
  const bool intact = XXH3_64bits(bytes.data(), end) == numberAt<std::uint64_t>(bytes, end);
  const auto version = numberAt<std::uint32_t>(bytes, kMagicSize);
  if (version > kind.version) {
    throw Error(
        "The {} {} {}comes from a newer LBP Workbench: its format version is {}, and this program reads up to {}.",
        kind.noun, file.string(), intact ? "" : "is damaged or ", version, kind.version);
  }
  if (!intact) throw damaged("it is cut short or altered, so its checksum does not match.");

  try {
    nlohmann::json document = documentIn(std::string_view(bytes).substr(kHeaderSize, end - kHeaderSize),
                                         numberAt<std::uint64_t>(bytes, kHeaderSize - sizeof(std::uint64_t)));
    std::string().swap(bytes);
    read(document, version);
  } catch (const Error& error) {
    throw damaged(error.what());
  } catch (const nlohmann::json::exception&) {
    throw damaged("a part is missing or of the wrong type.");
  } catch (const std::logic_error&) {
    throw damaged("a value is out of range.");
  }
}

}  // namespace lbpw
