#include "core/store/model_file.hpp"
#include "tests/support/task_scenes.hpp"
#include "tests/ui/window_fixture.hpp"

namespace lbpw::ui::testing {

TEST_F(Window, AListOfNumbersIsComparedLearnedAndAnswered) {
  const std::filesystem::path parts = scratch.path() / "parts";
  lbpw::testing::writeTaskScenes(TaskKind::Regress, parts, 9);
  inDialog(
      [&] { click("regressList"); },
      [&] {
        type("path", shown(parts / "lengths.csv"));
        type("target", "Length");
        waitUntil([&] { return text("found").starts_with("Found 18 samples with values of 'length', from 1 to 5"); });
        click("open");
      });
  settle();
  ASSERT_EQ(bench.workspace.task(), TaskKind::Regress);
  bench.workspace.settings.change([](Experiment& experiment) { experiment.methods = {{"mcmi"}, {"glcm"}}; });
  compare();
  EXPECT_EQ(lastResult().methods.at(0).measurements.at(0).metric->name, "mae");
  EXPECT_THAT(numbersOf("overviewConfusion"), HasSubstr("Path,True,Predicted"));

  go("Model");
  pickFromMenu("trainOther", "MCMI");
  settle();
  ASSERT_NE(bench.models.model<Regressor>(), nullptr);
  click("classifyCurrent");
  settle();
  const QAbstractItemModel& rows = *find<QTableView>("predictions").model();
  EXPECT_NEAR(rows.index(0, 1).data().toDouble(), 1, 0.5);
  EXPECT_THAT(rows.index(0, 2).data().toString().toStdString(), HasSubstr(" to "));
  visitEveryView([&](const QString& place) { EXPECT_THAT(words(), Not(HasSubstr("failed"))) << place.toStdString(); });

  saveModel(*bench.models.any(), scratch.file("m.lbpm"));
  bench.models.adopt(std::nullopt);
  open(scratch.file("m.lbpm"));
  go("Model", "Confidence");
  EXPECT_THAT(text("valueValidation"), HasSubstr("mean absolute error"));
}

}  // namespace lbpw::ui::testing
