#include "core/base/failure.hpp"

#include <filesystem>
#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>
#include <regex>

#include "core/base/error.hpp"
#include "core/base/system.hpp"

namespace lbpw {
namespace {

/// The first line, without a leading "[json.exception…]" or "[12:00:00] file.cc:12:", and without a full stop.
std::string gistOfFailure(std::string_view what) {
  constexpr std::size_t kLongest = 300;
  static const std::regex noise(R"(^\[[^\]]*\] (\S+:\d+: )?|[. ]+$)");
  return std::regex_replace(std::string(what.substr(0, std::min(what.find('\n'), kLongest))), noise, "");
}

std::string describeLackOfMemory() {
  const std::optional<std::uint64_t> limit = memoryLimit();
  if (!limit) return OutOfMemory().what();
  return fmt::format(
      "Out of memory: this process is limited to {} MiB (ulimit -v or -d). Raise that limit, or lower the pixel "
      "budget.",
      *limit >> 20);
}

}  // namespace

bool isOutOfMemory(const std::exception_ptr& failure) try {
  std::rethrow_exception(failure);
} catch (const std::bad_alloc&) {
  return true;
} catch (const cv::Exception& error) {
  return error.code == cv::Error::StsNoMem;
} catch (const std::system_error& error) {
  // The second is what a thread gets when there is no room for its stack.
  return error.code() == std::errc::not_enough_memory ||
         (error.code() == std::errc::resource_unavailable_try_again && memoryLimit());
} catch (...) {
  return false;
}

std::string describeFailure(const std::exception_ptr& failure) try {
  if (isOutOfMemory(failure)) return describeLackOfMemory();
  std::rethrow_exception(failure);
} catch (const Error& error) {
  return error.what();
} catch (const Cancelled& stop) {
  return stop.what();
} catch (const std::filesystem::filesystem_error& error) {
  return fmt::format("Cannot use {}: {}.", error.path1().empty() ? "a file" : error.path1().string(),
                     error.code().message());
} catch (const cv::Exception& error) {
  return fmt::format("An image could not be processed: {}.", gistOfFailure(error.err));
} catch (const nlohmann::json::exception& error) {
  return fmt::format("Some JSON is not as expected: {}.", gistOfFailure(error.what()));
} catch (const std::exception& error) {
  return fmt::format("The work could not be finished: {}.", gistOfFailure(error.what()));
} catch (...) {
  return "The work could not be finished, for an unknown reason.";
}

}  // namespace lbpw
