#pragma once

#include "core/dataset/dataset.hpp"
#include "tests/support/sample_files.hpp"

namespace lbpw::testing {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

/// A dataset in a scratch folder.
class ListingTest : public ::testing::Test {
 protected:
  SampleFolder folder;
  DataSource source{folder.path()};

  Dataset dataset() const { return listDataset(source); }

  /// Each sample as "file class [group] role".
  std::vector<std::string> listed() const {
    const Dataset found = dataset();
    std::vector<std::string> lines;
    for (const Sample& sample : found.samples) {
      std::string& line = lines.emplace_back(sample.path.filename().string() + " " + found.classes[sample.label]);
      if (!sample.group.empty()) line += " [" + sample.group + "]";
      if (sample.role != Role::Unassigned) line += sample.role == Role::Train ? " train" : " test";
    }
    return lines;
  }

  std::vector<std::string> reasons() const {
    std::vector<std::string> lines;
    for (const SkippedFile& file : dataset().skipped) lines.push_back(file.reason);
    return lines;
  }

  void expectRefusal(const std::string& words) const {
    EXPECT_THAT([&] { dataset(); }, refusesWith(words));
  }
};

}  // namespace lbpw::testing
