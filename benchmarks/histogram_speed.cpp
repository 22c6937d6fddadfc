// An 8-bit histogram of one image on one thread, beside VLFeat's, and the pair counts behind every pairwise selector.
// Usage: bench_histogram_speed IMAGE
#include <benchmark/benchmark.h>
#include <fmt/format.h>

extern "C" {
#include <vl/lbp.h>
}

#include <chrono>
#include <opencv2/imgcodecs.hpp>

#include "core/pattern/histogram.hpp"
#include "core/select/learn_structures.hpp"

namespace {

/// The best of many runs, which is the one least perturbed.
template <class Work>
double nanosecondsPerPixel(const cv::Mat& image, const Work& work) {
  std::chrono::duration<double, std::nano> best = std::chrono::hours(1);
  for (int run = 0; run < 300; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
  }
  return best.count() / double(image.total());
}

}  // namespace

int main(int count, char** arguments) try {
  const cv::Mat image = count == 2 ? cv::imread(arguments[1], cv::IMREAD_GRAYSCALE) : cv::Mat();
  if (image.empty()) throw std::runtime_error("Usage: bench_histogram_speed IMAGE");
  cv::Mat floats;
  image.convertTo(floats, CV_32F);
  VlLbp* peer = vl_lbp_new(VlLbpUniform, VL_FALSE);
  const int cell = std::min(image.cols, image.rows);
  std::vector<float> features(vl_lbp_get_dimension(peer) * (image.cols / cell) * (image.rows / cell));
  const double theirs = nanosecondsPerPixel(
      image, [&] { vl_lbp_process(peer, features.data(), floats.ptr<float>(), image.cols, image.rows, cell); });
  vl_lbp_delete(peer);

  const lbpw::Media media(lbpw::Picture{{image}});
  const double ours = nanosecondsPerPixel(image, [&] {
    benchmark::DoNotOptimize(lbpw::countCodes(media, {{1, 0}}, {lbpw::squareRing()}));
  });
  const double pairs = nanosecondsPerPixel(image, [&] { benchmark::DoNotOptimize(lbpw::countPairs(media, {})); });
  // Tests of the kinds that are picked most, which are also the costliest: six rings and two pairs, on three planes.
  using enum lbpw::BitKind;
  const lbpw::PatternSpace wide = lbpw::calibrated({lbpw::Neighbourhood::parse("wide")}, {&media.still(), 1}, 1);
  const std::vector<lbpw::Structure> mixed{{{2, 0, 0, 4, Edge},
                                            {1, 0, 0, 4, Clutter},
                                            {2, 0, 0, 2, Lighter},
                                            {2, 0, 0, 4, Ridge},
                                            {1, 0, 0, 2, Darker},
                                            {1, 0, 0, 4, Valley},
                                            {1, 0},
                                            {0, 2, 0, 2, Magnitude}}};
  const double wider =
      nanosecondsPerPixel(image, [&] { benchmark::DoNotOptimize(lbpw::countCodes(media, wide, mixed)); });
  fmt::print(
      "vl_lbp_process   {:5.2f} ns a pixel\n8-bit histogram  {:5.2f} ns a pixel, {:.1f}× faster\n"
      "8 wide tests     {:5.2f} ns a pixel, {:.1f}× the time\n"
      "300 pair counts  {:5.2f} ns a pixel\n",
      theirs, ours, theirs / ours, wider, wider / ours, pairs);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
