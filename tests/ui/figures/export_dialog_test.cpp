#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDialog>

#include "tests/support/scratch.hpp"
#include "tests/ui/figures/driving.hpp"
#include "tests/ui/figures/examples.hpp"
#include "ui/figures/plots/result_figures.hpp"
#include "ui/views/export/export_run.hpp"
#include "ui/views/export/export_view.hpp"
#include "ui/views/widgets/figure_panel.hpp"

namespace lbpw::ui {
namespace {

using namespace lbpw::testing;
using ::testing::HasSubstr;

class Exporting : public ::testing::Test {
 protected:
  Exporting() {
    lendBench(&panel, bench);
    panel.showFigure(figures::confusionFigure(result, {0}));
    panel.show();
  }

  QDialog& shownDialog() {
    auto& dialog = childOf<QDialog>(panel, "exportDialog");
    EXPECT_TRUE(eventually([&] { return !childOf<QLabel>(dialog, "exportStatus").text().isEmpty(); }));
    return dialog;
  }
  void choose(const char* name, int item) {
    auto& box = childOf<QComboBox>(panel, name);
    QTest::keyClick(&box, Qt::Key_Home);
    for (int step = 0; step < item; ++step) QTest::keyClick(&box, Qt::Key_Down);
  }
  void type(const char* name, const QString& number) {
    auto& box = childOf<QAbstractSpinBox>(panel, name);
    box.selectAll();
    QTest::keyClicks(&box, number);
    QTest::keyClick(&box, Qt::Key_Return);
  }
  /// The form as the Export page has it.
  void listAll() {
    auto* view = new ExportView(bench.workspace, nullptr);
    panel.body()->addWidget(view);
    view->list(figures::sectionsOf({{result}}));
    view->show();
  }
  bool closes() {
    return eventually([&] { return !panel.findChild<QDialog*>(); });
  }

  const ScratchFolder folder;
  const ExperimentResult result = exampleResult(awkwardNames());
  Workbench bench;
  FigurePanel panel{"panel"};
};

TEST_F(Exporting, SavesThePageThatItPreviews) {
  press(panel, "export");
  const QDialog& dialog = shownDialog();
  choose("exportFormat", 2);
  choose("exportSize", 1);
  type("exportDpi", "127");
  press(dialog, "exportOwnHeight");
  type("exportHeight", "60");
  EXPECT_EQ(childOf<QLabel>(dialog, "exportStatus").text(), "180 × 60 mm, 900 × 300 pixels");
  const QSizeF preview = childOf<QLabel>(dialog, "exportPreview").pixmap().size();
  EXPECT_NEAR(preview.width() / preview.height(), 3, 0.02);

  const DialogAnswers answers{folder.file("matrix v1.2")};
  press(dialog, "exportSave");
  ASSERT_TRUE(closes());
  EXPECT_EQ(QImage(folder.file("matrix v1.2.png").c_str()).size(), QSize(900, 300));
}

TEST_F(Exporting, CopiesTheNumbersAsLatex) {
  press(panel, "export");
  shownDialog();
  choose("exportFormat", 4);
  press(panel, "exportCopy");
  EXPECT_EQ(QApplication::clipboard()->text().toStdString(), figures::toLatex(panel.figure().table()));
}

TEST_F(Exporting, SavingSeveralAsksBeforeReplacingAnyFile) {
  folder.write("run-1-accuracy.svg", "precious");
  listAll();
  choose("exportFormat", 1);
  const DialogAnswers answers{folder.path(), QMessageBox::Cancel, folder.path(), QMessageBox::Yes};
  press(panel, "exportTicked");
  EXPECT_EQ(contentsOf(folder.file("run-1-accuracy.svg")), "precious");
  press(panel, "exportTicked");
  ASSERT_TRUE(closes());
  EXPECT_THAT(contentsOf(folder.file("run-1-accuracy.svg")), HasSubstr("<svg"));
  EXPECT_THAT(contentsOf(folder.file("run-1-accuracy.csv")), HasSubstr("MmCMI,mean,"));
  EXPECT_EQ(contentsOf(folder.file("run-1-summary.tex")), figures::toLatex(figures::summaryTable(result)));
}

TEST_F(Exporting, NeverReplacesAnInputAndSaysWhy) {
  const std::filesystem::path sample = folder.write("sample.png", "pixels");
  bench.viewed = {sample};
  press(panel, "export");
  const QDialog& dialog = shownDialog();
  const DialogAnswers answers{sample, QMessageBox::Yes, QMessageBox::Ok};
  press(dialog, "exportSave");
  ASSERT_TRUE(eventually([&] { return answers.finished(); }));
  EXPECT_THAT(answers.message().toStdString(), HasSubstr("sample.png"));
  EXPECT_EQ(contentsOf(sample), "pixels");
  EXPECT_TRUE(dialog.isVisible());
}

TEST_F(Exporting, TheReportEqualsThatOfTheCommandLine) {
  listAll();
  const DialogAnswers answers{folder.file("report")};
  press(panel, "exportReport");
  ASSERT_TRUE(closes());
  std::vector<figures::ReportSection> sections = figures::sectionsOf({{result}});
  figures::keepFigures(sections, {"main"});
  EXPECT_TRUE(contentsOf(folder.file("report.html")) == figures::reportHtml(sections));
}

}  // namespace
}  // namespace lbpw::ui
