#include "core/learners/boosted_trees.hpp"

#include <fmt/format.h>
#include <xgboost/c_api.h>

#include <algorithm>
#include <array>
#include <limits>
#include <memory>

#include "core/base/failure.hpp"
#include "core/base/json_arrays.hpp"
#include "core/base/lists.hpp"
#include "core/base/parallel.hpp"

namespace lbpw {
namespace {

using BoostingHandle = std::unique_ptr<void, int (*)(void*)>;

void requireBoosted(int status) {
  if (status == 0) return;
  const std::string cause = XGBGetLastError();
  if (cause.find("bad_alloc") != std::string::npos) throw OutOfMemory();
  throw Error(describeFailure(std::make_exception_ptr(std::runtime_error(cause))));
}

/// XGBoost refuses infinity, and its bins overflow near it. NaN becomes the least value, where `scores` sends it too.
cv::Mat withinBoostingRange(const cv::Mat& rows) {
  constexpr double kGreatest = 1e30;
  if (cv::checkRange(rows, true, nullptr, -kGreatest, kGreatest)) return rows;
  cv::Mat bounded = rows.clone();
  cv::patchNaNs(bounded, -kGreatest);
  return cv::min(cv::max(bounded, -kGreatest), kGreatest);
}

/// XGBoost's own description of the trees. It runs on one thread, so they do not depend on the machine's cores.
nlohmann::json growTrees(const cv::Mat& rows, std::span<const int> labels, int classCount, int depth,
                         const BoostingSettings& settings, const Job& job) {
  void* created = nullptr;
  requireBoosted(XGDMatrixCreateFromMat_omp(rows.ptr<float>(), rows.rows, rows.cols,
                                            std::numeric_limits<float>::quiet_NaN(), &created, 1));
  const BoostingHandle data(created, XGDMatrixFree);
  const std::vector<float> targets(labels.begin(), labels.end());
  requireBoosted(XGDMatrixSetFloatInfo(data.get(), "label", targets.data(), targets.size()));

  const std::array<DMatrixHandle, 1> cached{data.get()};
  requireBoosted(XGBoosterCreate(cached.data(), cached.size(), &created));
  const BoostingHandle booster(created, XGBoosterFree);
  const auto set = [&](const char* name, const auto& value) {
    requireBoosted(XGBoosterSetParam(booster.get(), name, fmt::to_string(value).c_str()));
  };
  set("nthread", 1);
  set("objective", classCount == 2 ? "binary:logistic" : "multi:softprob");
  if (classCount > 2) set("num_class", classCount);
  set("base_score", 0.5);
  set("tree_method", "hist");
  set("max_bin", 48);
  set("max_depth", depth);
  set("eta", settings.rate);
  set("colsample_bytree", settings.featureShare);
  set("min_child_weight", settings.leastLeafWeight);
  set("seed", settings.seed % std::numeric_limits<std::int32_t>::max());
  for (int round = 0; round < settings.rounds; ++round) {
    job.report(double(round) / settings.rounds);
    requireBoosted(XGBoosterUpdateOneIter(booster.get(), round, data.get()));
  }

  bst_ulong length = 0;
  const char* bytes = nullptr;
  requireBoosted(XGBoosterSaveModelToBuffer(booster.get(), R"({"format": "json"})", &length, &bytes));
  return nlohmann::json::parse(bytes, bytes + length).at("learner").at("gradient_booster").at("model").at("trees");
}

}  // namespace

BoostedTrees BoostedTrees::fit(const Examples& examples, int classCount, const BoostingSettings& settings,
                               const Job& job) {
  const auto& [rows, labels] = examples;
  CV_Assert(rows.isContinuous() && rows.type() == CV_32F && rows.rows == int(labels.size()));
  BoostedTrees trees;
  trees.classCount_ = classCount;
  for (const nlohmann::json& tree : growTrees(withinBoostingRange(rows), labels, classCount, kDepth, settings, job)) {
    const std::size_t size = trees.leaves_.size() + kLeaves;
    trees.features_.resize(size);
    trees.thresholds_.resize(size);
    trees.leaves_.resize(size);
    trees.addBranch(tree, 0, 1);
  }
  return trees;
}

void BoostedTrees::addBranch(const nlohmann::json& tree, int node, int place) {
  const std::size_t first = leaves_.size() - kLeaves;
  const float value = tree.at("split_conditions").at(node);
  if (place >= kLeaves) {
    leaves_[first + place - kLeaves] = value;
    return;
  }
  const int left = tree.at("left_children").at(node);
  features_[first + place] = left < 0 ? 0 : tree.at("split_indices").at(node).get<int>();
  thresholds_[first + place] = value;
  addBranch(tree, left < 0 ? node : left, 2 * place);
  addBranch(tree, left < 0 ? node : tree.at("right_children").at(node).get<int>(), 2 * place + 1);
}

FeatureMaps BoostedTrees::scores(const FeatureMaps& features) const {
  // A block's features stay in the first cache, and a group's walks down a tree overlap in the processor.
  constexpr std::size_t kBlock = 64;
  constexpr std::size_t kGroup = 8;
  constexpr std::size_t kBlocksPerTask = 32;
  const std::size_t cells = features.front().total();
  FeatureMaps found(classCount_);
  for (cv::Mat& plane : found) plane = cv::Mat::zeros(features.front().size(), CV_32F);

  parallelInBatches(cells, kBlock * kBlocksPerTask, {}, [&](std::size_t start, std::size_t size) {
    std::vector<float> block(features.size() * kBlock);
    for (std::size_t first = start; first < start + size; first += kBlock) {
      const std::size_t count = std::min(kBlock, start + size - first);
      for (std::size_t feature = 0; feature < features.size(); ++feature) {
        std::copy_n(features[feature].ptr<float>() + first, count, &block[feature * kBlock]);
      }
      for (std::size_t tree = 0; tree < leaves_.size() / kLeaves; ++tree) {
        const std::int32_t* asked = &features_[tree * kLeaves];
        const float* thresholds = &thresholds_[tree * kLeaves];
        const float* leaves = &leaves_[tree * kLeaves];
        float* sums = found[classCount_ == 2 ? 1 : tree % classCount_].ptr<float>() + first;
        for (std::size_t group = 0; group < count; group += kGroup) {
          const float* values = &block[group];
          std::array<std::size_t, kGroup> places{1, 1, 1, 1, 1, 1, 1, 1};
          for (int level = 0; level < kDepth; ++level) {
#pragma GCC unroll 8
            for (std::size_t cell = 0; cell < kGroup; ++cell) {
              const std::size_t place = places[cell];
              places[cell] = 2 * place + std::size_t(values[asked[place] * kBlock + cell] >= thresholds[place]);
            }
          }
          for (std::size_t cell = 0; cell < std::min(kGroup, count - group); ++cell) {
            sums[group + cell] += leaves[places[cell] - kLeaves];
          }
        }
      }
    }
  });
  return found;
}

FeatureMaps BoostedTrees::probabilities(const FeatureMaps& features) const {
  FeatureMaps found = scores(features);
  softmax(found);
  return found;
}

nlohmann::json BoostedTrees::save() const {
  return {{"features", packArray(features_)}, {"thresholds", packArray(thresholds_)}, {"leaves", packArray(leaves_)}};
}

BoostedTrees BoostedTrees::restore(const nlohmann::json& saved, int featureCount, int classCount) {
  BoostedTrees trees;
  trees.classCount_ = classCount;
  trees.features_ = unpackArray<std::int32_t>(saved.at("features"));
  trees.thresholds_ = unpackArray<float>(saved.at("thresholds"));
  trees.leaves_ = unpackArray<float>(saved.at("leaves"));
  const std::size_t size = trees.leaves_.size();
  requireConsistent(size % kLeaves == 0 && trees.features_.size() == size && trees.thresholds_.size() == size);
  requireConsistent(areIndices(trees.features_, featureCount));
  return trees;
}

}  // namespace lbpw
