#include "core/features/network/onnx_runtime.hpp"

#include <cstdlib>
#include <mutex>
#include <regex>

#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/base/system.hpp"

namespace lbpw {
namespace {

/// Places in the runtime's table of C functions, `OrtApi`, which only ever grows at its end. So building needs none of
/// its headers, which neither its wheel nor Debian 12 has.
enum class OrtCall {
  GetErrorMessage = 2,
  CreateEnv = 3,
  DisableTelemetryEvents = 6,
  CreateSession = 7,
  Run = 9,
  CreateSessionOptions = 10,
  SetIntraOpNumThreads = 24,
  CreateTensorWithData = 49,
  GetTensorData = 51,
  GetDimensionsCount = 61,
  GetDimensions = 62,
  GetTensorTypeAndShape = 65,
  CreateCpuMemoryInfo = 69,
  ReleaseStatus = 93,
  ReleaseMemoryInfo = 94,
  ReleaseSession = 95,
  ReleaseValue = 96,
  ReleaseTensorTypeAndShape = 99,
  ReleaseSessionOptions = 100,
};

/// Without its source files and function signatures.
std::string plainRuntimeMessage(const std::string& message) {
  constexpr std::size_t kLongest = 600;
  static const std::regex source(R"(\S+\.(cc|h):\d+ .*?\)( const)?( \[with .*?\])? )");
  const std::string plain = std::regex_replace(message.substr(0, kLongest), source, "");
  return plain.substr(0, plain.find('\n'));
}

struct OrtFunctions {
  void* const* table = nullptr;
  void* environment = nullptr;

  template <class Result, class... Given>
  Result invoke(OrtCall function, Given... given) const {
    return reinterpret_cast<Result (*)(Given...)>(table[int(function)])(given...);
  }

  std::shared_ptr<void> owning(void* object, OrtCall release) const {
    return {object, [functions = *this, release](void* owned) { functions.invoke<void>(release, owned); }};
  }

  void call(OrtCall function, auto... given) const {
    void* status = invoke<void*>(function, given...);
    if (status == nullptr) return;
    const std::shared_ptr<void> owned = owning(status, OrtCall::ReleaseStatus);
    const std::string message = invoke<const char*>(OrtCall::GetErrorMessage, status);
    if (message.find("bad_alloc") != std::string::npos || message.find("Failed to allocate") != std::string::npos)
      throw OutOfMemory();
    throw Error("ONNX Runtime says: {}", plainRuntimeMessage(message));
  }

  /// What `function` returns in its last argument.
  std::shared_ptr<void> create(OrtCall function, OrtCall release, auto... given) const {
    void* object = nullptr;
    call(function, given..., &object);
    return owning(object, release);
  }
};

SharedLibrary openRuntimeLibrary() {
  if (const char* named = std::getenv("LBPW_ONNXRUNTIME"); named != nullptr && *named != 0) {
    if (const auto library = SharedLibrary::open(named)) return *library;
    throw Error("LBPW_ONNXRUNTIME names no library that loads ({}). Unset it, and run: lbpw-get-network --runtime-only",
                SharedLibrary::failure());
  }
  std::vector<std::filesystem::path> places{userDataFolder() / "libonnxruntime.so"};
  if (const char* conda = std::getenv("CONDA_PREFIX"))
    places.push_back(std::filesystem::path(conda) / "lib" / SharedLibrary::fileName("onnxruntime", 1));
  places.insert(places.end(),
                {SharedLibrary::fileName("onnxruntime", 1), "libonnxruntime.so.1.21", "libonnxruntime.so"});
  for (const std::filesystem::path& place : places) {
    if (const auto library = SharedLibrary::open(place)) return *library;
  }
  throw Error(
      "Networks need ONNX Runtime, which is not installed. To install it with a network, run: lbpw-get-network "
      "facebook/dinov2-small. To install it alone, run: lbpw-get-network --runtime-only");
}

/// A failure is not remembered, so a window that is open finds a runtime that was installed since.
const OrtFunctions& ortFunctions() {
  static std::mutex mutex;
  static OrtFunctions loaded;
  const std::lock_guard lock(mutex);
  if (loaded.environment != nullptr) return loaded;
  // Its makers' builds would report their use over the internet, from the moment that they start.
  setenv("ORT_DISABLE_TELEMETRY", "1", 0);
  using TableOfVersion = void* const* (*)(std::uint32_t);
  const auto entry = reinterpret_cast<const TableOfVersion* (*)()>(openRuntimeLibrary().symbol("OrtGetApiBase"));
  constexpr std::uint32_t kApiVersion = 14;
  constexpr int kLogOnlyFatalErrors = 4;
  loaded.table = entry == nullptr ? nullptr : (*entry())(kApiVersion);
  if (loaded.table == nullptr)
    throw Error("ONNX Runtime 1.{} or later is needed. Run: lbpw-get-network --runtime-only", kApiVersion);
  loaded.call(OrtCall::CreateEnv, kLogOnlyFatalErrors, "lbpw", &loaded.environment);
  loaded.call(OrtCall::DisableTelemetryEvents, loaded.environment);
  return loaded;
}

int depthOfOnnxType(OnnxType type) {
  if (type == OnnxType::Byte) return CV_8U;
  return type == OnnxType::Half ? CV_16F : type == OnnxType::Double ? CV_64F : CV_32F;
}

OnnxTensor tensorInOrtValue(void* value, OnnxType type) {
  const OrtFunctions& ort = ortFunctions();
  const auto facts = ort.create(OrtCall::GetTensorTypeAndShape, OrtCall::ReleaseTensorTypeAndShape, value);
  std::size_t rank = 0;
  ort.call(OrtCall::GetDimensionsCount, facts.get(), &rank);
  OnnxTensor tensor{std::vector<std::int64_t>(rank)};
  ort.call(OrtCall::GetDimensions, facts.get(), tensor.shape.data(), rank);
  const double count = std::accumulate(tensor.shape.begin(), tensor.shape.end(), 1.0, std::multiplies());
  if (count > INT32_MAX) throw Error("One of its outputs is too large.");
  void* data = nullptr;
  ort.call(OrtCall::GetTensorData, value, &data);
  if (count > 0) cv::Mat(1, int(count), depthOfOnnxType(type), data).convertTo(tensor.values, CV_32F);
  return tensor;
}

}  // namespace

void requireOnnxRuntime() { ortFunctions(); }

OnnxSession::OnnxSession(const std::filesystem::path& file) {
  const OrtFunctions& ort = ortFunctions();
  const auto options = ort.create(OrtCall::CreateSessionOptions, OrtCall::ReleaseSessionOptions);
  ort.call(OrtCall::SetIntraOpNumThreads, options.get(), 1);
  session_ = ort.create(OrtCall::CreateSession, OrtCall::ReleaseSession, ort.environment, file.c_str(), options.get());
}

std::vector<OnnxTensor> OnnxSession::run(const OnnxPort& input, const OnnxTensor& given,
                                         const std::vector<OnnxPort>& outputs) const {
  const OrtFunctions& ort = ortFunctions();
  cv::Mat converted;
  given.values.convertTo(converted, depthOfOnnxType(input.type));
  const auto memory = ort.create(OrtCall::CreateCpuMemoryInfo, OrtCall::ReleaseMemoryInfo, 0, 0);
  const auto fed =
      ort.create(OrtCall::CreateTensorWithData, OrtCall::ReleaseValue, memory.get(), converted.data,
                 converted.total() * converted.elemSize(), given.shape.data(), given.shape.size(), int(input.type));
  const char* inputName = input.name.c_str();
  void* inputValue = fed.get();
  const auto names = mapped(outputs, [](const OnnxPort& port) { return port.name.c_str(); });
  std::vector<void*> values(outputs.size());
  ort.call(OrtCall::Run, session_.get(), static_cast<void*>(nullptr), &inputName, &inputValue, std::size_t{1},
           names.data(), names.size(), values.data());
  const auto owned = mapped(values, [&](void* value) { return ort.owning(value, OrtCall::ReleaseValue); });
  return mapped(indicesBelow(values.size()),
                [&](int index) { return tensorInOrtValue(values[index], outputs[index].type); });
}

}  // namespace lbpw
