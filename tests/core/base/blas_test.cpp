#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <fstream>
#include <iostream>
#include <latch>
#include <thread>
#include <vector>

#include "core/base/failure.hpp"
#include "core/base/parallel.hpp"

extern "C" void dsyrk_(const char* half, const char* transposed, const int* size, const int* depth, const double* alpha,
                       const double* a, const int* aStride, const double* beta, double* c, const int* cStride);

namespace lbpw {
namespace {

/// Multiplies on four threads at once, in a process that may grow by only so much. Exits with the number that failed.
[[noreturn]] void multiplyWithRoomFor(std::size_t mebibytes) {
  constexpr int kThreads = 4;
  constexpr int kSize = 200;
  alarm(60);
  const SerialBlas serial;
  const std::vector<double> ones(kSize * kSize, 1);
  std::atomic<int> failed = 0;
  std::latch ready(kThreads + 1), limited(1);
  const auto multiply = [&] {
    std::vector<double> product(ones.size());
    ready.count_down();
    limited.wait();
    try {
      const double one = 1;
      for (int round = 0; round < 10; ++round)
        dsyrk_("U", "N", &kSize, &kSize, &one, ones.data(), &kSize, &one, product.data(), &kSize);
      if (product.back() != 10 * kSize) ++failed;
    } catch (...) {
      std::cerr << describeFailure();
      ++failed;
    }
  };
  std::vector<std::jthread> threads(kThreads);
  for (std::jthread& thread : threads) thread = std::jthread(multiply);
  ready.arrive_and_wait();
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlimit limit{pages * getpagesize() + (mebibytes << 20), RLIM_INFINITY};
  setrlimit(RLIMIT_AS, &limit);
  limited.count_down();
  threads.clear();
  _exit(failed);
}

class BlasUnderAMemoryLimit : public ::testing::Test {
  // A new process, in which OpenBLAS has no buffer yet, and no threads that are still getting theirs.
  void SetUp() override {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    setenv("OPENBLAS_NUM_THREADS", "1", 1);
  }
  void TearDown() override { unsetenv("OPENBLAS_NUM_THREADS"); }
};

TEST_F(BlasUnderAMemoryLimit, FailsAtOnceAndSaysWhyIfNoBufferFits) {
  EXPECT_EXIT(multiplyWithRoomFor(64), ::testing::ExitedWithCode(4), "Out of memory.*ulimit -v");
}

TEST_F(BlasUnderAMemoryLimit, SharesTheOneBufferThatFits) {
  EXPECT_EXIT(multiplyWithRoomFor(192), ::testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace lbpw
