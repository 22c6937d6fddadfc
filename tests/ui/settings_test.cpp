#include <QClipboard>
#include <QComboBox>
#include <QMenu>

#include "core/evaluation/preset.hpp"
#include "core/features/method.hpp"
#include "core/tasks/sweeps.hpp"
#include "tests/ui/window_fixture.hpp"
#include "ui/figures/export/command.hpp"
#include "ui/views/settings/parameter_editor.hpp"

namespace lbpw::ui::testing {

TEST_P(OpenWindow, EveryPresetOfItsKindIsOnOffer) {
  click("moreSection");
  for (const Preset& preset : allPresets()) {
    if (preset.kind != GetParam()) continue;
    choose("preset", preset.title.c_str());
    EXPECT_EQ(settings(), experimentFrom(preset, settings().data, false)) << preset.name;
    EXPECT_THAT(all("settingsProblem"), IsEmpty()) << preset.name;
  }
  choose("preset", "The defaults");
  EXPECT_EQ(settings(), defaultExperiment(GetParam(), settings().data));
}

TEST_F(Window, APresetsNameGoesWhenTheSettingsLeaveIt) {
  open(writeDataset());
  click("moreSection");
  choose("preset", "Aerial");
  click("removeMethod");
  EXPECT_THAT(find<QComboBox>("preset").currentText().toStdString(), HasSubstr("Aerial"));
  type("bits", "4");
  EXPECT_EQ(find<QComboBox>("preset").currentIndex(), -1);
}

TEST_P(OpenWindow, SampleMiAndTheWidePoolAreOneClickFromTheFirstComparison) {
  removeBaseline();
  click("addSampleMi");
  click("addWide");
  EXPECT_THAT(settings().methods, ElementsAre(MethodSpec{"mcmi"}, MethodSpec{"mmcmi"}, MethodSpec{"sample-mi"},
                                              MethodSpec::parse("mcmi:neighbourhood=wide")));
  EXPECT_THAT(all("addWide"), IsEmpty());
  EXPECT_TRUE(find("compare").isEnabled());
}

TEST_F(Window, ThePixelBudgetReachesTheSamplesAndTheProject) {
  open(writeDataset());
  click("moreSection");
  click("memorySection");
  type("pixelBudget", "3");
  settle();
  EXPECT_EQ(bench.workspace.corpus()->options().pixelBudget, 3U << 20);
  saveProject(bench.workspace.snapshot()(), scratch.file("work.lbpw"));
  EXPECT_EQ(loadProject(scratch.file("work.lbpw")).pixelBudget, 3U << 20);
}

TEST_F(Window, BandsAndTheRangeOfPixelsKeepTheirValuesWhenNonsenseIsTyped) {
  open(writeDataset());
  click("moreSection");
  click("preprocessingSection");
  for (const char* bands : {"1", "0", "1.5", "red"}) type("bands", bands);
  for (const char* range : {"0, 4095", "9 3", "7"}) type("pixelRange", range);
  EXPECT_EQ(settings().preprocessing, (Preprocessing{.bands = {1}, .range = PixelRange{0, 4095}}));
}

TEST_P(OpenWindow, EveryMethodOfItsKindCanBeAdded) {
  removeBaseline();
  click("removeMethod");
  click("removeMethod");
  EXPECT_FALSE(find("compare").isEnabled());
  for (const Method& method : allMethods()) {
    if (!method.accepts(GetParam()) || method.family == Method::Family::Pretrained) continue;
    pickFromMenu("addMethod", method.title.c_str());
    EXPECT_THAT(settings().methods, ElementsAre(MethodSpec{method.name}));
    click("removeMethod");
  }
}

TEST_F(Window, AddingANetworkAsksForItsFile) {
  open(writeDataset());
  inDialog([&] { pickFromMenu("addMethod", "Network"); },
           [&] {
             EXPECT_THAT(words(), HasSubstr("lbpw-get-network"));
             auto& path = find<QLineEdit>("filePath");
             path.setText("/Nets/A.onnx");
             emit path.editingFinished();
             clickButtonLabelled("OK");
           });
  EXPECT_EQ(settings().methods.back().text(), "network:file=/Nets/A.onnx");
}

TEST_F(Window, AMethodsFormHasAnInputForEachParameter) {
  for (const Method& method : allMethods()) {
    const auto look = [&] {
      for (const Parameter& parameter : method.parameters) EXPECT_NO_THROW(find(parameter.name.c_str())) << method.name;
      clickButtonLabelled("Cancel");
    };
    inDialog([&] { askForMethod({method.name}, {}, method.forImages ? MediaKind::Image : MediaKind::Clip, &window); },
             look);
  }
}

TEST_F(Window, AMethodsFormKeepsOnlyWhatDiffersAndRefusesWhatCannotRun) {
  open(writeDataset());
  removeBaseline();
  inDialog([&] { click("methodOptions", 1); },
           [&] {
             choose("coding", "ternary");
             type("bits", "20");
             clickButtonLabelled("OK");
             EXPECT_THAT(words(), HasSubstr("16"));
             type("bits", "6");
             clickButtonLabelled("OK");
           });
  EXPECT_THAT(settings().methods, ElementsAre(MethodSpec{"mcmi"}, MethodSpec::parse("mmcmi:bits=6:coding=ternary")));
}

TEST_F(Window, SettingsThatCannotRunAreExplainedAndBlockCompare) {
  open(writeDataset());
  type("layout", "banana");
  EXPECT_THAT(text("settingsProblem"), HasSubstr("banana"));
  EXPECT_FALSE(find("compare").isEnabled());
  go("Structures");
  EXPECT_THAT(words(), HasSubstr("Change it under Structures"));
  type("layout", "2x3");
  EXPECT_TRUE(find("compare").isEnabled());
}

TEST_F(Window, TheFoldedSettingsReachTheExperimentAndItsCommand) {
  open(writeDataset());
  EXPECT_THAT(all("classifier"), IsEmpty());
  for (const char* section : {"moreSection", "classifierSection", "protocolSection", "variationSection"})
    click(section);
  choose("classifier", infoOf(ClassifierKind::NearestNeighbour).title.c_str());
  type("k", "3");
  choose("protocol", "Repeated");
  type("repeats", "2");
  type("trainPerClass", "4");
  type("seed", "9");
  pickFromMenu("addSweep", qt(sweepInfoOf(settings(), "bits").title));
  type("bitsSweepValues", "many");
  EXPECT_THAT(text("settingsProblem"), HasSubstr("many"));
  type("bitsSweepValues", "2, 4");

  Experiment expected = defaultExperiment(MediaKind::Image, settings().data);
  expected.classifier = {.kind = ClassifierKind::NearestNeighbour, .neighbours = 3};
  expected.protocol = {.kind = Protocol::Kind::Repeats, .repeats = 2, .trainPerClass = 4};
  expected.seed = 9;
  expected.sweeps = {Sweep::parse("bits=2,4")};
  EXPECT_EQ(settings(), expected);
  press("Ctrl+Shift+C");
  EXPECT_EQ(QGuiApplication::clipboard()->text().toStdString(), commandFor(expected));
}

TEST_F(Window, AValueStillBeingTypedCountsWhenTheShortcutCompares) {
  open(writeDataset());
  QWidget& bits = find("bits");
  bits.setFocus();
  press("Ctrl+A");
  press("5");
  press("Ctrl+R");
  settle();
  EXPECT_EQ(lastResult().experiment.shared.at("bits"), "5");
}

TEST_F(Window, TheSidebarShowsTheNeighbourhoodThatEachMethodRunsWith) {
  open(writeDataset());
  removeBaseline();
  type("bits", "3");
  click("addSampleMi");
  const auto ranWide = [&] {
    compare();
    return lastResult().methods.at(2).trials.at(0).learned.grid.value_or(StructureSet{}).space.neighbourhood.wide;
  };
  EXPECT_EQ(find<QComboBox>("neighbourhood").currentIndex(), -1);
  EXPECT_EQ(find<QLabel>("methodValues", 0).text(), "neighbourhood 5x5");
  EXPECT_EQ(find<QLabel>("methodValues", 2).text(), "neighbourhood wide");
  EXPECT_TRUE(ranWide());
  choose("neighbourhood", "5x5");
  EXPECT_EQ(find<QComboBox>("neighbourhood").currentText(), "5x5");
  EXPECT_THAT(all("methodValues"), IsEmpty());
  EXPECT_FALSE(ranWide());
}

TEST_P(OpenWindow, EveryDefaultOfAMethodThatDiffersFromTheSidebarIsShownInItsRow) {
  for (const Method& method : allMethods()) {
    if (!method.accepts(GetParam()) || method.handMade || method.family == Method::Family::Pretrained) continue;
    bench.workspace.settings.change([&](Experiment& experiment) { experiment.methods = {{method.name}}; });
    const std::string seen = words();
    const Arguments runs = resolve({method.name}, settings().shared, GetParam()).arguments;
    const Arguments sidebar = resolve({"mcmi"}, settings().shared, GetParam()).arguments;
    for (const auto& [name, value] : runs.values()) {
      if (!sidebar.values().contains(name) || sidebar.values().at(name) == value) continue;
      EXPECT_THAT(seen, HasSubstr(fmt::format("{} {}", name, value))) << method.name;
    }
  }
}

}  // namespace lbpw::ui::testing
