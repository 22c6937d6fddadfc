// bench_prediction_time MODEL IMAGE: the median time of one prediction from pixels in memory, on one thread.
// It is what python_package.py compares a prediction from Python with.
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <opencv2/imgcodecs.hpp>

#include "core/base/parallel.hpp"
#include "core/store/model_file.hpp"

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("Usage: bench_prediction_time MODEL IMAGE");
  lbpw::limitThreads(1);
  const lbpw::Model model = lbpw::loadModel(argv[1]);
  const cv::Mat image = cv::imread(argv[2], cv::IMREAD_UNCHANGED);
  std::vector<double> seconds(100);
  for (double& one : seconds) {
    const auto start = std::chrono::steady_clock::now();
    model.predict(image);
    one = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(seconds);
  fmt::print("{{\"runs\": {}, \"seconds\": {}}}\n", seconds.size(), seconds[seconds.size() / 2]);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
