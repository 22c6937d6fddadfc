#include "core/image/solid_objects.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "core/base/disjoint_sets.hpp"
#include "core/base/error.hpp"
#include "core/base/lists.hpp"
#include "core/image/watershed.hpp"

namespace lbpw {
namespace {

/// Those of a voxel's neighbours that come before it in the order of reading.
constexpr int kEarlierNeighbours = 13;

cv::Vec3i stepToNeighbour(int way) { return {way % 3 - 1, way / 3 % 3 - 1, way / 9 - 1}; }

double leastVoxelsOf(const Area& least, const Spacing& spacing) {
  if (least.unit == "px") return least.value;
  if (!least.cubic) throw Error("{} is an area, and the objects of a volume have volumes, such as 5um3.", least.text());
  if (!spacing.known()) throw Error("A volume of {} needs the spacing, which the file does not tell.", least.text());
  // To the thousandth, so that rounding never drops an object of just this volume.
  return std::round(1000 * least.value / spacing.in(least.unit).volume()) / 1000;
}

/// Crofton: a surface is four times its mean shadow, and a direction's shadow is its exits times the room that each of
/// its lines has. A direction counts by its share of all directions, which oblong voxels make uneven.
std::array<double, kEarlierNeighbours> surfacePerExit(const Spacing& spacing) {
  constexpr int kDirections = 4000;
  const auto steps = mapped(indicesBelow(kEarlierNeighbours),
                            [&](int way) { return cv::Vec3d(stepToNeighbour(way)).mul(spacing.sides()); });
  std::array<double, kEarlierNeighbours> areas{};
  for (int index = 0; index < kDirections; ++index) {
    const double z = (index + 0.5) / kDirections;
    const double turn = 2 * std::numbers::pi * std::numbers::phi * index;
    const cv::Vec3d direction(std::sqrt(1 - z * z) * std::cos(turn), std::sqrt(1 - z * z) * std::sin(turn), z);
    const auto nearest = std::ranges::max_element(
        steps, {}, [&](const cv::Vec3d& step) { return std::abs(direction.dot(step)) / cv::norm(step); });
    areas[nearest - steps.begin()] += 4 * spacing.volume() / cv::norm(*nearest) / kDirections;
  }
  return areas;
}

/// What adds up over the voxels of a solid, or of a part of one.
struct SolidSums {
  std::int64_t first = std::numeric_limits<std::int64_t>::max();  ///< Its first voxel in the order of reading.
  double count = 0;
  cv::Vec3d mean;
  cv::Matx33d scatter;  ///< About the mean.
  double level = 0;
  double surface = 0;
  cv::Rect box;
  cv::Range sections{std::numeric_limits<int>::max(), 0};
  bool touchesBorder = false;

  void add(const SolidSums& other) {
    const cv::Vec3d apart = other.mean - mean;
    const double share = other.count / (count + other.count);
    scatter += other.scatter + count * share * apart * apart.t();
    mean += share * apart;
    count += other.count;
    first = std::min(first, other.first);
    level += other.level;
    surface += other.surface;
    box |= other.box;
    sections = {std::min(sections.start, other.sections.start), std::max(sections.end, other.sections.end)};
    touchesBorder |= other.touchesBorder;
  }
};

MeasuredObject solidOf(const SolidSums& sums, const Spacing& spacing) {
  const auto sides = cv::Matx33d::diag(spacing.sides());
  cv::Vec3d spreads;
  cv::eigen(sides * sums.scatter * sides * (1 / sums.count), spreads);
  const auto axis = [&](int rank) { return std::sqrt(20 * std::max(0.0, spreads[rank])); };
  const double volume = sums.count * spacing.volume();
  return {.pixels = std::int64_t(sums.count),
          .box = sums.box,
          .centre = {sums.mean[0], sums.mean[1]},
          .equivalentDiameter = std::cbrt(6 * volume / std::numbers::pi),
          .majorAxis = axis(0),
          .minorAxis = axis(2),
          .meanLevel = sums.level / sums.count,
          .touchesBorder = sums.touchesBorder,
          .volume = volume,
          .middleAxis = axis(1),
          .surfaceArea = sums.surface,
          .centreSection = sums.mean[2],
          .sections = sums.sections};
}

/// Joins runs of voxels from row to row and from section to section. A solid is measured and forgotten as soon as a
/// section has nothing of it.
class SolidMeter {
 public:
  SolidMeter(const Geometry& geometry, double leastVoxels)
      : geometry_(geometry), leastVoxels_(leastVoxels), surfacePerExit_(surfacePerExit(geometry.spacing)) {}

  /// Neighbours of one number above 0 are of one solid.
  void addSection(const cv::Mat1i& numbers, const Picture& picture) {
    std::vector<std::vector<Run>> rows(numbers.rows);
    for (int y = 0; y < numbers.rows; ++y) rows[y] = runsOf(numbers, picture, y);
    DisjointSets solids(parts_.size());
    for (int y = 0; y < numbers.rows; ++y) {
      if (y > 0) join(rows[y], rows[y - 1], 9, solids);
      for (int down = -1; section_ > 0 && down <= 1; ++down) {
        if (y + down >= 0 && y + down < numbers.rows) join(rows[y], earlier_[y + down], 3 * (down + 1), solids);
      }
    }
    earlier_ = std::move(rows);
    ++section_;
    retire(solids);
  }

  std::vector<MeasuredObject> finish() {
    earlier_.clear();
    DisjointSets each(parts_.size());
    retire(each);
    std::ranges::sort(done_, {}, [](const auto& one) { return one.first; });
    return mapped(done_, [](const auto& one) { return one.second; });
  }

 private:
  static constexpr int kMasked = -1;

  struct Run {
    int begin, end;
    int number;
    int part;  ///< None for `kMasked`.
  };

  std::vector<Run> runsOf(const cv::Mat1i& numbers, const Picture& picture, int y) {
    cv::Mat1i row = numbers.row(y);
    if (!picture.mask.empty()) row = row.clone().setTo(kMasked, picture.mask.row(y) == 0);
    cv::Mat1d levels;
    picture.frames.front().row(y).convertTo(levels, CV_64F, picture.unit);
    const int* values = row[0];
    const double perVoxel = std::reduce(surfacePerExit_.begin(), surfacePerExit_.end());
    const bool outermost = y == 0 || y + 1 == numbers.rows || section_ == 0 || section_ + 1 == geometry_.sections;
    std::vector<Run> runs;
    for (int begin = 0, end = 0; begin < row.cols; begin = end) {
      while (end < row.cols && values[end] == values[begin]) ++end;
      if (values[begin] == 0) continue;
      runs.push_back({begin, end, values[begin], int(parts_.size())});
      if (values[begin] == kMasked) continue;
      const double length = end - begin;
      const bool besideMask = begin > 0 && end < row.cols && (values[begin - 1] == kMasked || values[end] == kMasked);
      // Every voxel starts with an exit in each direction, and loses one for each neighbour of its own solid.
      parts_.push_back({(std::int64_t{section_} * numbers.rows + y) * row.cols + begin,
                        length,
                        {(begin + end - 1) / 2.0, double(y), double(section_)},
                        cv::Matx33d::diag({length * (length * length - 1) / 12, 0, 0}),
                        std::reduce(levels[0] + begin, levels[0] + end),
                        length * perVoxel - (length - 1) * surfacePerExit_.back(),
                        {begin, y, end - begin, 1},
                        {section_, section_ + 1},
                        outermost || begin == 0 || end == row.cols || besideMask});
    }
    return runs;
  }

  /// `firstWay` is the neighbour to the left in the `other` row.
  void join(const std::vector<Run>& own, const std::vector<Run>& other, int firstWay, DisjointSets& solids) {
    auto start = other.begin();
    for (const Run& run : own) {
      while (start != other.end() && start->end < run.begin) ++start;
      for (auto met = start; met != other.end() && met->begin <= run.end; ++met) {
        if (run.number != met->number) {
          if (run.number == kMasked) parts_[met->part].touchesBorder = true;
          if (met->number == kMasked) parts_[run.part].touchesBorder = true;
        } else if (run.number != kMasked) {
          solids.join(run.part, met->part);
          for (int right = -1; right <= 1; ++right) {
            const int pairs = std::min(run.end + right, met->end) - std::max(run.begin + right, met->begin);
            parts_[run.part].surface -= std::max(pairs, 0) * surfacePerExit_[firstWay + right + 1];
          }
        }
      }
    }
  }

  /// Leaves one part for each solid that reaches the latest section.
  void retire(DisjointSets& solids) {
    for (int part = 0; part < std::ssize(parts_); ++part) {
      if (solids.find(part) != part) parts_[solids.find(part)].add(parts_[part]);
    }
    std::vector<int> places(parts_.size(), -1);
    std::vector<SolidSums> open;
    for (std::vector<Run>& row : earlier_) {
      for (Run& run : row) {
        if (run.number == kMasked) continue;
        const int solid = solids.find(run.part);
        if (places[solid] < 0) {
          places[solid] = int(open.size());
          open.push_back(parts_[solid]);
        }
        run.part = places[solid];
      }
    }
    for (int part = 0; part < std::ssize(parts_); ++part) {
      if (solids.find(part) == part && places[part] < 0 && parts_[part].count >= leastVoxels_)
        done_.emplace_back(parts_[part].first, solidOf(parts_[part], geometry_.spacing));
    }
    parts_ = std::move(open);
  }

  const Geometry& geometry_;
  double leastVoxels_;
  std::array<double, kEarlierNeighbours> surfacePerExit_;
  int section_ = 0;
  std::vector<std::vector<Run>> earlier_;
  std::vector<SolidSums> parts_;
  std::vector<std::pair<std::int64_t, MeasuredObject>> done_;
};

/// The sections with their holes filled. A hole cannot reach the volume's faces through faces of voxels.
SectionAt withoutHoles(const SectionAt& insideAt, int sections, const Job& job) {
  const auto gapsOf = [](const cv::Mat& inside, cv::Mat1i& gaps) { return cv::connectedComponents(~inside, gaps, 4); };
  // Gap 0 is the outside, and each section's own follow.
  std::vector<int> firstGaps{0};
  DisjointSets joined(1);
  cv::Mat1i earlier;
  for (int section = 0; section < sections; ++section) {
    job.throwIfCancelled();
    cv::Mat1i gaps;
    const int first = firstGaps.back();
    firstGaps.push_back(first + gapsOf(insideAt(section), gaps) - 1);
    joined.growTo(firstGaps.back() + 1);
    const cv::Rect inner(1, 1, gaps.cols - 2, gaps.rows - 2);
    forEachNonZero(gaps, job, [&](cv::Point place, int gap) {
      if (section == 0 || section + 1 == sections || !inner.contains(place)) joined.join(0, first + gap);
      if (section > 0 && earlier(place) != 0) joined.join(firstGaps[section - 1] + earlier(place), first + gap);
    });
    earlier = gaps;
  }
  return [=](int section) mutable {
    cv::Mat1b inside = insideAt(section);
    cv::Mat1i gaps;
    gapsOf(inside, gaps);
    forEachNonZero(gaps, job, [&](cv::Point place, int gap) {
      if (joined.find(firstGaps[section] + gap) != 0) inside(place) = 255;
    });
    return cv::Mat(inside);
  };
}

/// The numbers of the parts between necks. The sections lie in one image, with an empty row after each.
SectionAt splitSolids(const SectionAt& insideAt, const Geometry& geometry, const Job& job) {
  const int pitch = geometry.height + 1;
  const auto rowsOf = [=](int section) { return cv::Range(section * pitch, (section + 1) * pitch - 1); };
  const auto apart = float(geometry.spacing.z / std::sqrt(geometry.spacing.x * geometry.spacing.y));
  cv::Mat1f distance = cv::Mat1f::zeros(pitch * geometry.sections, geometry.width);
  {
    cv::Mat1f squares = distance.clone();
    for (int section = 0; section < geometry.sections; ++section) {
      cv::Mat own = squares.rowRange(rowsOf(section));
      cv::distanceTransform(insideAt(section), own, cv::DIST_L2, cv::DIST_MASK_5);
      cv::multiply(cv::min(own, kLongestSide), cv::min(own, kLongestSide), own);
    }
    for (int section = 0; section < geometry.sections; ++section) {
      job.throwIfCancelled();
      cv::Mat least = squares.rowRange(rowsOf(section)).clone();
      for (int step = 1; step < geometry.sections && std::pow(step * apart, 2) < cv::norm(least, cv::NORM_INF);
           ++step) {
        for (const int other : {section - step, section + step}) {
          if (other >= 0 && other < geometry.sections)
            least = cv::min(least, squares.rowRange(rowsOf(other)) + std::pow(step * apart, 2));
        }
      }
      cv::sqrt(least, distance.rowRange(rowsOf(section)));
    }
  }
  std::vector<NeighbourStep> steps;
  for (const int sign : {-1, 1}) {
    for (int way = 0; way < kEarlierNeighbours; ++way) {
      const cv::Vec3i step = sign * stepToNeighbour(way);
      steps.push_back(
          {{step[0], step[1] + pitch * step[2]}, 1 / std::hypot(float(step[0]), float(step[1]), apart * step[2])});
    }
  }
  cv::Mat1i numbers;
  cv::Mat(distance > 0).convertTo(numbers, CV_32S);
  splitAtNecks(distance, steps, std::max(1.0F, apart), numbers, job);
  return [numbers, rowsOf](int section) { return numbers.rowRange(rowsOf(section)); };
}

}  // namespace

void requireMeasurable(const Geometry& geometry, const ObjectSettings& settings) {
  leastVoxelsOf(settings.leastArea, geometry.spacing);
  if (settings.split && std::int64_t{geometry.width} * geometry.height * geometry.sections > kMostSplitVoxels)
    throw Error("It has {}. Touching objects are split in volumes of up to 512×512×512 voxels.", geometry.text());
}

std::vector<MeasuredObject> measureSolids(const Geometry& geometry, const SectionAt& labelsAt, int label,
                                          const std::function<Picture(int)>& pictureAt, const ObjectSettings& settings,
                                          const Job& job) {
  requireMeasurable(geometry, settings);
  SectionAt numbersAt = [&](int section) { return cv::Mat(labelsAt(section) == label); };
  if (settings.fillHoles) numbersAt = withoutHoles(numbersAt, geometry.sections, job);
  if (settings.split) {
    const auto counted = [&](int section) {
      const cv::Mat mask = pictureAt(section).mask;
      return mask.empty() ? numbersAt(section) : cv::Mat(numbersAt(section) & mask);
    };
    numbersAt = splitSolids(counted, geometry, job);
  }
  SolidMeter meter(geometry, leastVoxelsOf(settings.leastArea, geometry.spacing));
  for (int section = 0; section < geometry.sections; ++section) {
    job.report(double(section) / geometry.sections);
    meter.addSection(numbersAt(section), pictureAt(section));
  }
  std::vector<MeasuredObject> solids = meter.finish();
  for (int number = 0; MeasuredObject & solid : solids)
    std::tie(solid.label, solid.number) = std::pair(label, ++number);
  return solids;
}

}  // namespace lbpw
