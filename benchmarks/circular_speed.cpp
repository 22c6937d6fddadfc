// Times whole descriptors, from pixels to histogram, on one thread. circular_speed.py runs this beside scikit-image.
// Usage: bench_circular_speed IMAGE FOLDER [Google Benchmark's flags]. The codes go to FOLDER as P_R_MAPPING.int32.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <opencv2/imgcodecs.hpp>

#include "core/base/parallel.hpp"
#include "core/features/method.hpp"
#include "core/pattern/code_map.hpp"
#include "core/pattern/mapping.hpp"

namespace {

using namespace lbpw;

void writeCodes(const Picture& picture, int points, int radius, const std::filesystem::path& folder) {
  for (const std::string& name : mappingNames()) {
    const cv::Size centres = picture.frames.front().size() - cv::Size(2 * radius, 2 * radius);
    cv::Mat codes = cv::Mat_<int>(codeMap(picture, testsOn(circle(points, radius)), {{radius, radius}, centres}));
    CodeMapping(parseMapping(name), points).apply({codes.ptr<std::uint32_t>(), codes.total()});
    std::ofstream(folder / fmt::format("{}_{}_{}.int32", points, radius, name), std::ios::binary)
        .write(codes.ptr<char>(), std::streamsize(codes.total() * codes.elemSize()));
  }
}

void registerMethod(const std::string& spec, const Picture& picture) {
  const ResolvedMethod resolved = resolve(MethodSpec::parse(spec), {}, MediaKind::Image);
  const TrainingSet training(Corpus::fromArrays({{"image"}, {{"image", 0}}}, {PixelArray{picture.frames}}), {0}, 1);
  const DescriptorPtr descriptor = resolved.method->fit
                                       ? resolved.method->fit(resolved.arguments, training, {}).descriptor
                                       : resolved.method->restore(resolved.arguments, nullptr);
  benchmark::RegisterBenchmark(spec.c_str(), [descriptor, picture](benchmark::State& state) {
    while (state.KeepRunning()) benchmark::DoNotOptimize(descriptor->describe(Media(picture), {}));
  });
}

}  // namespace

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  const Picture picture{{argc == 3 ? cv::imread(argv[1], cv::IMREAD_GRAYSCALE) : cv::Mat()}};
  if (picture.frames.front().empty()) throw std::runtime_error("Give a readable image and a folder for the codes.");
  limitThreads(1);
  for (int radius = 1; radius <= 3; ++radius) {
    writeCodes(picture, 8 * radius, radius, argv[2]);
    registerMethod(fmt::format("lbp-riu2:p={}:r={}", 8 * radius, radius), picture);
  }
  for (const char* spec :
       {"rbm-lbp", "lbp-hf", "dlbp", "olbp", "clbp", "lqp", "wld", "glcm", "glcm:levels=256", "gabor"})
    registerMethod(spec, picture);
  benchmark::RunSpecifiedBenchmarks();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
