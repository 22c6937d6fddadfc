#include "core/analysis/class_codes.hpp"

#include <opencv2/imgproc.hpp>

#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/pattern/code_map.hpp"

namespace lbpw {
namespace {

constexpr int kMostSamplesASide = 300;
constexpr int kMostSamplesSearched = 40;
/// An example reaches at least so far from its pixel, so that even a 3×3 is seen in its setting.
constexpr int kLeastExampleReach = 6;

struct CodeShares {
  std::map<std::uint32_t, double> shares;
  double centres = 0;
};

TrainingSet samplesOfSide(const TrainingSet& training, const std::function<bool(int)>& belongs) {
  const TrainingSet side =
      training.subset(indicesWhere(training.size(), [&](int sample) { return belongs(training.label(sample)); }));
  return side.subset(side.balancedSubset(kMostSamplesASide));
}

CodeShares meanShares(const TrainingSet& side, const ClassCodes& of, const Job& job) {
  std::vector<CodeCounts> counts(side.size());
  parallelFor(counts.size(), job, [&](std::size_t sample) {
    std::vector<CodeCounts> all = countCodesAt(side.media(int(sample), job), of.space, of.structure, of.index, job);
    CountSum upper;
    for (std::size_t k = 0; k < all.size(); k += of.space.halves()) upper.add(std::move(all[k]));
    counts[sample] = upper.take();
  });
  std::erase_if(counts, [](const CodeCounts& sample) { return sample.total == 0; });
  CodeShares mean;
  for (const CodeCounts& sample : counts) {
    mean.centres += double(sample.total);
    for (std::size_t entry = 0; entry < sample.counts.size(); ++entry)
      mean.shares[sample.code(entry)] += double(sample.counts[entry]) / double(sample.total * counts.size());
  }
  return mean;
}

cv::Mat surroundingsOf(const Picture& picture, cv::Point pixel, int reach) {
  const Picture part = withSurroundings(picture, {pixel, cv::Size(1, 1)}, reach);
  cv::Mat pixels = part.bands;
  if (pixels.channels() != 3) cv::hconcat(part.frames, pixels);
  cv::Mat bytes;
  toLevels(part, pixels).convertTo(bytes, CV_8U);
  return bytes;
}

void addExamples(ClassCodes& found, const StructureLab& lab, const TrainingSet& side, int wanted, const Job& job) {
  const Neighbourhood& pool = found.space.neighbourhood;
  const Patch patch = found.space.shared ? Patch{} : found.space.layout.patches()[found.space.patchOf(found.index)];
  Random random(deriveSeed(side.seed(), "code examples"));
  std::vector<int> samples = mapped(indicesBelow(side.size()), [&](int member) { return side.identity(member); });
  random.shuffle(samples);
  samples.resize(std::min(side.size(), kMostSamplesSearched));
  const auto isFull = [&](const TellingCode& code) { return std::ssize(code.examples) >= wanted; };
  for (const int sample : samples) {
    if (std::ranges::all_of(found.codes, isFull)) break;
    job.throwIfCancelled();
    const Box box = centresOf(patch, lab.corpus().shape(sample), pool.radius, pool.timeRadius);
    const int frame = box.t + int(random.below(box.frames));
    const CodeView view = viewCodes(lab, sample, frame, found.structure, found.index, job);
    for (TellingCode& code : found.codes) {
      // A stray occurrence would not show what the code stands for.
      if (isFull(code) || 2 * double(view.histogram.countOf(code.code)) < code.share * double(view.histogram.total))
        continue;
      std::vector<cv::Point> places;
      cv::findNonZero(view.codes == code.code, places);
      std::erase_if(places, [&](cv::Point place) { return !view.counts(place); });
      if (places.empty()) continue;
      const cv::Point pixel = places[random.below(places.size())] + cv::Point(pool.radius, pool.radius);
      code.examples.push_back({sample, lab.corpus().dataset().samples[sample].path.filename().string(), pixel, frame,
                               surroundingsOf(view.around, pixel, std::max(pool.radius, kLeastExampleReach))});
    }
  }
}

}  // namespace

CodeView viewCodes(const StructureLab& lab, int sample, int frame, const Structure& structure, int index,
                   const Job& job) {
  const PatternSpace& space = lab.space();
  const int radius = space.neighbourhood.radius;
  const int timeRadius = space.neighbourhood.timeRadius;
  const Media media = lab.corpus().media(sample, lab.white(), job);
  const Patch patch = space.shared ? Patch{} : space.layout.patches().at(space.patchOf(index));
  const Box box = centresOf(patch, media.shape(), radius, timeRadius);
  const int first = std::clamp(frame, box.t, box.t + box.frames - 1) - timeRadius;

  const Picture run = framesOf(media, first, 2 * timeRadius + 1);
  Picture around = shrink({run.frames, {}, run.black, run.step, run.mask, 1, run.sectionMasks}, patch.shrink);
  if (space.neighbourhood.colour && !run.bands.empty()) {
    const cv::Size size = around.frames.front().size();
    cv::resize(run.bands(cv::Rect({}, size * patch.shrink)), around.bands, size, 0, 0, cv::INTER_AREA);
    around.bands.convertTo(around.bands, around.frames.front().depth(), around.step / run.step);
  }

  const cv::Rect centres({radius, radius}, around.frames.front().size() - cv::Size(2 * radius, 2 * radius));
  CodeView view{.patch = {box.x - radius, box.y - radius, box.width, box.height}, .bits = int(structure.size())};
  codeMap(around, space.testsOf(structure), centres, timeRadius, job).convertTo(view.codes, CV_32S);
  toLevels(around, around.frames[timeRadius](centres)).convertTo(view.grey, CV_8U);
  view.around = around;
  if (!around.mask.empty()) view.counted = Planes(around, {radius, timeRadius}).countedIn(timeRadius)(centres);
  CodeTally tally(std::max(1, view.bits));
  std::vector<std::uint32_t> row;
  for (int y = view.patch.y; y < view.patch.br().y; ++y) {
    row.clear();
    for (int x = view.patch.x; x < view.patch.br().x; ++x) {
      if (view.counts({x, y})) row.push_back(view.codes.at<int>(y, x));
    }
    tally.add(row);
  }
  view.histogram = tally.take();
  return view;
}

ClassCodes classCodes(const StructureLab& lab, const Structure& structure, int index, const ClassCodeOptions& options,
                      const Job& job) {
  validateBits(lab.space(), int(structure.size()));
  const std::vector<std::string>& names = lab.corpus().dataset().classes;
  ClassCodes found{lab.space(), structure, index, names.at(options.label)};
  if (options.against) found.otherName = names.at(*options.against);
  if (options.against == options.label) throw Error("Choose two different classes.");
  const TrainingSet own = samplesOfSide(lab.training(), [&](int label) { return label == options.label; });
  const TrainingSet others = samplesOfSide(
      lab.training(), [&](int label) { return label != options.label && options.against.value_or(label) == label; });
  found.samples = own.size();
  found.otherSamples = others.size();
  if (own.size() == 0 || others.size() == 0) {
    throw Error("The class \"{}\" has no sample to learn from.",
                own.size() == 0 ? found.className : found.otherName.value_or(""));
  }

  const CodeShares inClass = meanShares(own, found, job.part(0, 0.4, "Counting codes"));
  CodeShares elsewhere = meanShares(others, found, job.part(0.4, 0.9, "Counting codes"));
  // A code that was never seen elsewhere counts as half an occurrence.
  const double leastShare = 0.5 / std::max(1.0, elsewhere.centres);
  for (const auto& [code, share] : inClass.shares) {
    const double other = elsewhere.shares[code];
    if (share > std::max(other, leastShare))
      found.codes.push_back({code, share, other, share * std::log2(share / std::max(other, leastShare))});
  }
  std::ranges::stable_sort(found.codes, std::greater{}, &TellingCode::bits);
  found.codes.resize(std::min<std::size_t>(found.codes.size(), options.codes));
  addExamples(found, lab, own, options.examples, job.part(0.9, 1, "Finding examples"));
  return found;
}

}  // namespace lbpw
