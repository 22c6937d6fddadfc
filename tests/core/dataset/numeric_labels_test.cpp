#include "core/base/lists.hpp"
#include "core/dataset/dataset.hpp"
#include "tests/support/scratch.hpp"

namespace lbpw::testing {
namespace {

using ::testing::ElementsAre;

class NumericLabels : public ::testing::Test {
 protected:
  /// A row for each cell, after `header`.
  DataSource listOf(const std::string& header, const std::vector<std::string>& cells, char separator = ',') const {
    std::string text = header + '\n';
    for (std::size_t row = 0; row < cells.size(); ++row)
      text += folder_.write(std::to_string(row) + ".png", "").filename().string() + separator + cells[row] + '\n';
    return {folder_.write("list.csv", text)};
  }

  static std::vector<double> valuesOf(const DataSource& source) {
    return mapped(listDataset(source, TaskKind::Regress).samples, &Sample::value);
  }

  ScratchFolder folder_;
};

TEST_F(NumericLabels, NumbersAreReadAsPeopleTypeThem) {
  EXPECT_THAT(valuesOf(listOf("path,size", {"12.5", "−3", "+.5", "1e-3", "1.250", "\"1,234.5\"", "1 000"})),
              ElementsAre(12.5, -3, 0.5, 1e-3, 1.25, 1234.5, 1000));
  EXPECT_THAT(valuesOf(listOf("Bild;Größe", {"12,5", "1,250", "1.234,5", "1.500", "2,5E+2"}, ';')),
              ElementsAre(12.5, 1.25, 1234.5, 1500, 250));
  EXPECT_THAT(valuesOf(listOf("", {"12,5", "7,25"}, ';')), ElementsAre(12.5, 7.25));
  EXPECT_THAT(valuesOf(listOf("path;size", {"1,250", "2,500"}, ';')), ElementsAre(1.25, 2.5));
  EXPECT_EQ(listDataset(listOf("path,size", {"3 µm", "4.5µm"}), TaskKind::Regress).classes.at(0), "size (µm)");
}

TEST_F(NumericLabels, AMissingValueSkipsItsSampleAndIsNeverZero) {
  const Dataset dataset = listDataset(listOf("path,size", {"0", "", "NA", "n/a", "-", "nan", "2"}), TaskKind::Regress);
  EXPECT_THAT(mapped(dataset.samples, &Sample::value), ElementsAre(0, 2));
  EXPECT_EQ(dataset.skipped.size(), 5);
}

TEST_F(NumericLabels, WhatCouldMeanTwoThingsIsRefused) {
  const std::map<std::string, std::vector<std::string>> refusals{
      {"1.png is 'fine', which is not a number", {"1", "fine"}},
      {"'10-20', which is not", {"1", "10-20"}},
      {"'<0.5', which is not", {"1", "<0.5"}},
      {"'inf', which is not", {"1", "inf"}},
      {"'1.2.2024', which is not", {"1", "1.2.2024"}},
      {"in one unit", {"1 mm", "900 µm"}},
      {"decimals or thousands", {"900", "\"1,250\""}},
      {"more cells than headings", {"1,5", "2,5"}}};
  for (const auto& refusal : refusals)
    EXPECT_THAT([&] { valuesOf(listOf("path,size", refusal.second)); }, refusesWith(refusal.first));
}

TEST_F(NumericLabels, TheTargetNamesOneOfSeveralColumns) {
  DataSource source = listOf("Sieve results,,,\nFile,site,Grain size (µm),Sorting", {"a,10,0.5", "b,20,0.7"});
  EXPECT_THAT([&] { valuesOf(source); }, refusesWith("Name one of 'File', 'site', 'Grain size (µm)', 'Sorting'"));
  for (const char* target : {"Grain size (µm)", "grain_size"}) {
    source.target = target;
    EXPECT_THAT(valuesOf(source), ElementsAre(10, 20));
    EXPECT_EQ(taskOfLayout(source), TaskKind::Regress);
  }
  source.target = "site";
  EXPECT_THAT(listDataset(source).classes, ElementsAre("a", "b"));
  source.target = "depth";
  EXPECT_THAT([&] { valuesOf(source); }, refusesWith("no column 'depth'"));
}

TEST_F(NumericLabels, MeasurementsAreNeverSilentlyClasses) {
  const auto cells = [](int distinct, int each, const std::string& ending) {
    return mapped(indicesBelow(distinct * each), [&](int row) { return std::to_string(row % distinct) + ending; });
  };
  const auto warns = [](const DataSource& source) { return !listDataset(source).warnings.empty(); };
  for (const auto& measured : {cells(30, 1, ""), cells(30, 3, ".5")}) {
    EXPECT_EQ(taskOfLayout(listOf("path,label", measured)), TaskKind::Regress);
    EXPECT_TRUE(warns(listOf("path,label", measured)));
  }
  EXPECT_TRUE(warns(listOf("path,age", cells(120, 2, ""))));
  EXPECT_EQ(taskOfLayout(listOf("path,label", cells(30, 3, ""))), TaskKind::Classify);
  EXPECT_FALSE(warns(listOf("path,label", cells(30, 3, ""))));
}

TEST_F(NumericLabels, FoldersAndFileNamesMayGiveTheValues) {
  for (const char* file : {"data/0.5/ra_12.png", "data/2/ra_3.png"}) folder_.write(file, "");
  EXPECT_THAT(valuesOf({folder_.file("data")}), ElementsAre(0.5, 2));
  EXPECT_THAT(valuesOf({.path = folder_.file("data"), .labelPattern = "_(\\d+)"}), ElementsAre(12, 3));
}

}  // namespace
}  // namespace lbpw::testing
