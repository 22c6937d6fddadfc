#pragma once

#include "core/codecs/sample_source.hpp"
#include "core/codecs/volume_writer.hpp"
#include "core/dataset/labels/class_names.hpp"
#include "core/dataset/labels/pixel_labels.hpp"

namespace lbpw {

/// Where in `folder` the map of each image goes: under the image's stem, or where two share one, after its folder's
/// name and then with a number. Label images are PNG, and TIFF for an image that is georeferenced; scores are always
/// TIFF.
std::vector<std::filesystem::path> mapFiles(const std::vector<std::filesystem::path>& images,
                                            const std::filesystem::path& folder, bool scores);

/// The same for samples of which some may have several frames; see `volumeExtension`.
std::vector<std::filesystem::path> mapFilesOf(const std::vector<SampleSource>& samples,
                                              const std::filesystem::path& folder, bool scores);

enum class MadeBy { Model, User };

/// Writes labels in the legend's values, palette or colours; the file declares the value of unlabelled pixels as no
/// data. A TIFF takes over the georeferencing of `image`.
void writeLabelImage(const std::filesystem::path& file, const cv::Mat& labels, const ClassLegend& legend,
                     const std::filesystem::path& image = {}, MadeBy maker = MadeBy::Model);
void writeScoreImage(const std::filesystem::path& file, const cv::Mat& scores, const std::filesystem::path& image);

/// The same for each frame of a geometry; see `writeVolume`. A TIFF declares the value of unlabelled pixels if it is
/// `partly` labelled.
void writeLabelVolume(const std::filesystem::path& file, const Geometry& geometry, const ClassLegend& legend,
                      const SectionSupply& labels, MadeBy maker = MadeBy::Model, bool partly = true);
void writeScoreVolume(const std::filesystem::path& file, const Geometry& geometry, const SectionSupply& scores);

/// Each class's share of the labelled area.
std::vector<double> areaShares(const std::vector<std::int64_t>& areas);

}  // namespace lbpw
