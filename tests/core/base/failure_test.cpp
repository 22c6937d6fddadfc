#include "core/base/failure.hpp"

#include <gmock/gmock.h>

#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

#include "core/base/error.hpp"

namespace lbpw {
namespace {

using ::testing::StartsWith;

std::string sentenceFor(const std::function<void()>& fail) try {
  fail();
  return {};
} catch (...) {
  return describeFailure();
}

TEST(Failures, OfOurOwnKeepTheirWords) {
  EXPECT_EQ(sentenceFor([] { throw Error("[a] is wrong.\nSo is b."); }), "[a] is wrong.\nSo is b.");
}

TEST(Failures, OfLibrariesLoseTheirCodesSourceLinesAndTraces) {
  EXPECT_EQ(sentenceFor([] { CV_Error(cv::Error::StsBadArg, "Sizes differ"); }),
            "An image could not be processed: Sizes differ.");
  EXPECT_EQ(sentenceFor([] { nlohmann::json::object().at("bits"); }),
            "Some JSON is not as expected: key 'bits' not found.");
  EXPECT_EQ(sentenceFor([] { std::filesystem::resize_file("no/such", 0); }),
            "Cannot use no/such: No such file or directory.");
  EXPECT_EQ(sentenceFor([] { throw std::runtime_error("[10:00:00] ./data.cc:11: Bad input.\nStack trace:\n [bt]"); }),
            "The work could not be finished: Bad input.");
  EXPECT_THAT(sentenceFor([] { throw 1; }), StartsWith("The work could not be finished"));
}

TEST(Failures, ToAllocateAreOutOfMemoryInEveryLibrary) {
  EXPECT_THAT(sentenceFor([] { throw std::bad_alloc(); }), StartsWith("Out of memory"));
  EXPECT_THAT(sentenceFor([] { CV_Error(cv::Error::StsNoMem, "Failed"); }), StartsWith("Out of memory"));
}

}  // namespace
}  // namespace lbpw
