#include "core/store/feature_file.hpp"

#include <fmt/compile.h>

#include <ostream>

#include "core/base/atomic_file.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/dataset/name_matching.hpp"
#include "core/tasks/any_model.hpp"

namespace lbpw {
namespace {

enum class FeatureFormat { Csv, Npy, Libsvm };

FeatureFormat featureFormatOf(const std::filesystem::path& file) {
  const std::string extension = lowerCased(file.extension().string());
  if (extension == ".csv") return FeatureFormat::Csv;
  if (extension == ".npy") return FeatureFormat::Npy;
  if (extension == ".libsvm") return FeatureFormat::Libsvm;
  throw Error("Cannot write features to {}: the name must end in .csv, .npy or .libsvm.", file.string());
}

/// Of one size for any shape, so that it can be written again once the rows are counted.
std::string npyHeader(std::size_t rows, std::size_t columns) {
  using namespace std::string_literals;
  constexpr int kTextSize = 118;
  const std::string text =
      fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", rows, columns);
  return "\x93NUMPY\x01\x00"s + char(kTextSize) + '\0' + fmt::format("{:<{}}\n", text, kTextSize - 1);
}

std::string featureHeader(FeatureFormat format, std::size_t dimension) {
  if (format == FeatureFormat::Npy) return npyHeader(0, dimension);
  if (format == FeatureFormat::Libsvm) return {};
  std::string header = "path,label";
  for (std::size_t column = 0; column < dimension; ++column) header += fmt::format(",f{}", column);
  return header + '\n';
}

std::string npyRow(const std::vector<float>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)};
}

std::string csvFeatureRow(std::string row, const std::vector<float>& values) {
  for (const float value : values) fmt::format_to(std::back_inserter(row), FMT_COMPILE(",{}"), value);
  return row + '\n';
}

std::string libsvmRow(double target, const FeatureVector& features) {
  std::string row = fmt::to_string(target);
  for (std::size_t entry = 0; entry < features.values.size(); ++entry) {
    if (features.values[entry] == 0) continue;
    fmt::format_to(std::back_inserter(row), FMT_COMPILE(" {}:{}"), features.index(entry) + 1, features.values[entry]);
  }
  return row + '\n';
}

void refuseHugeDenseExport(const std::filesystem::path& file, std::size_t samples, std::size_t dimension) {
  constexpr std::size_t kMostDenseValues = std::size_t{1} << 32;
  if (samples * dimension <= kMostDenseValues) return;
  throw Error(
      "Cannot write {}: {} samples of {} features are over the limit of {} values. A .libsvm file leaves out the zeros "
      "and has no limit.",
      file.string(), samples, dimension, kMostDenseValues);
}

}  // namespace

std::vector<std::filesystem::path> featureFiles(const std::filesystem::path& file) {
  if (featureFormatOf(file) == FeatureFormat::Csv) return {file};
  return {file, file.string() + ".rows.csv"};
}

FeatureExport exportFeatures(const Model& model, const DataSource& data, const std::filesystem::path& file,
                             RunFiles run, const Job& job) {
  const FeatureFormat format = featureFormatOf(file);
  // The model's numbers for the classes, so that a training and a test export agree. New classes follow.
  const Dataset listed = listDataset(sourceFor(model, data), model.trainingData().task, job.quiet());
  const bool numeric = listed.task == TaskKind::Regress;
  const Dataset dataset = numeric ? listed : withClassesFirst(model.trainingData().classes, listed);
  FeatureExport written{.dimension = model.dimension(), .files = featureFiles(file), .warnings = dataset.warnings};
  run.reads(data).reads(dataset);
  for (const std::filesystem::path& output : written.files) run.writes(output);
  if (format != FeatureFormat::Libsvm) refuseHugeDenseExport(file, dataset.samples.size(), written.dimension);

  std::string rows = "path,label,class_number\n";
  const auto writeFeatures = [&](std::ostream& stream) {
    stream << featureHeader(format, written.dimension);
    const auto writeRow = [&](const Sample& sample, const FeatureVector& features) {
      const std::string names = csvText(sample.path.string()) + "," +
                                (numeric ? fmt::to_string(sample.value) : csvText(dataset.classes[sample.label]));
      if (format == FeatureFormat::Csv) stream << csvFeatureRow(names, denseValues(features, written.dimension));
      if (format == FeatureFormat::Npy) stream << npyRow(denseValues(features, written.dimension));
      if (format == FeatureFormat::Libsvm) stream << libsvmRow(numeric ? sample.value : sample.label, features);
      if (!stream) throw std::system_error(errno, std::generic_category());
      rows += fmt::format("{},{}\n", names, sample.label);
      ++written.samples;
    };
    written.skipped = model.features(dataset, writeRow, job);
    if (written.samples == 0)
      throw Error("This model can use no sample of {}.{}", data.path.string(), skippedNote(written.skipped));
    if (format == FeatureFormat::Npy) stream.seekp(0) << npyHeader(written.samples, written.dimension);
  };
  if (written.files.size() == 1) {
    writeAtomically(file, writeFeatures);
  } else {
    writeAtomically(file, writeFeatures, written.files.back(), [&](std::ostream& stream) { stream << rows; });
  }
  return written;
}

}  // namespace lbpw
