#include "ui/views/widgets/caution_line.hpp"

#include <QMessageBox>

namespace lbpw::ui {

CautionLine::CautionLine() {
  setLayout(row({makeLabel("⚠", TextRole::Problem), {first_, 1}, more_}, 6));
  hide();
  connect(more_, &QPushButton::clicked, this, [this] {
    constexpr int kMostShown = 12;
    QMessageBox box(QMessageBox::NoIcon, tr("About this data"), cautions_.mid(0, kMostShown).join("\n\n"),
                    QMessageBox::Close, this);
    box.setTextFormat(Qt::PlainText);
    if (cautions_.size() > kMostShown) box.setDetailedText(cautions_.join('\n'));
    box.exec();
  });
}

void CautionLine::showFor(const Dataset& dataset, const std::filesystem::path& root) {
  cautions_.clear();
  for (const std::string& warning : dataset.warnings) cautions_ << qt(warning);
  if (!dataset.skipped.empty())
    cautions_ << tr("Left out: %1, such as %2. %3")
                     .arg(countText(dataset.skipped.size(), tr("file"), tr("files")),
                          shown(dataset.skipped.back().path), qt(dataset.skipped.back().reason));
  cautions_.replaceInStrings(shown(root) + '/', QString());
  first_->setText(cautions_.value(0));
  more_->setText(cautions_.size() > 1 ? tr("Show all %1").arg(cautions_.size()) : tr("Show"));
  setHidden(cautions_.isEmpty());
}

}  // namespace lbpw::ui
