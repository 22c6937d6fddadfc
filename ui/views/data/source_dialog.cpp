#include <QComboBox>
#include <QDialog>
#include <QFileDialog>

#include "core/base/error.hpp"
#include "core/codecs/names.hpp"
#include "ui/views/data/data_page.hpp"
#include "ui/views/widgets/inputs.hpp"

namespace lbpw::ui {
namespace {

/// The classes whose samples are all one group, so that no split can both train and test them.
std::vector<std::string> classesOfOneGroup(const Dataset& dataset) {
  std::vector<std::set<std::string>> groups(dataset.classes.size());
  for (const Sample& sample : dataset.samples) groups[sample.label].insert(sample.group);
  std::vector<std::string> names;
  for (std::size_t label = 0; label < groups.size(); ++label) {
    if (groups[label].size() == 1 && !groups[label].contains("")) names.push_back(dataset.classes[label]);
  }
  return names;
}

QString accountOf(const Dataset& dataset) {
  constexpr std::size_t kNamed = 6;
  QStringList names = qt(dataset.classes).mid(0, kNamed);
  if (dataset.classes.size() > kNamed) names << "…";
  QString text = tr("Found %1 in %2: %3")
                     .arg(countText(dataset.samples.size(), tr("sample"), tr("samples")),
                          countText(dataset.classes.size(), tr("class"), tr("classes")), names.join(", "));
  if (dataset.task == TaskKind::Regress) {
    const auto [least, most] = std::ranges::minmax(mapped(dataset.samples, &Sample::value));
    text = tr("Found %1%2, from %3 to %4")
               .arg(countText(dataset.samples.size(), tr("sample"), tr("samples")), qt(targetText(dataset)),
                    QString::number(least), QString::number(most));
  }
  std::set<std::string> groups;
  for (const Sample& sample : dataset.samples) groups.insert(sample.group);
  groups.erase("");
  if (!groups.empty()) {
    text += tr("\nThey come in %1, such as “%2”. A group stays on one side of a split.")
                .arg(countText(groups.size(), tr("group"), tr("groups")), qt(*groups.begin()));
  }
  if (dataset.bringsSplit()) text += tr("\nThey bring their own split into training and test sets.");
  if (!dataset.skipped.empty()) text += tr("\nFiles left out: %1").arg(dataset.skipped.size());
  return text;
}

/// What would be found, and the classes that its groups would keep out of every test.
std::pair<QString, std::vector<std::string>> findingsOf(const DataSource& source, bool numeric, const Job& job) try {
  const Dataset dataset = listDataset(source, numeric ? TaskKind::Regress : TaskKind::Classify, job);
  const bool splitsByPattern = !source.groupPattern.empty() && !dataset.bringsSplit();
  return {accountOf(dataset), splitsByPattern ? classesOfOneGroup(dataset) : std::vector<std::string>()};
} catch (const Error& error) {
  return {error.what(), {}};  // Half-typed paths and patterns are not failed jobs.
}

/// `line` with buttons that fill it, whose dialogs start at the path in `start`.
QWidget* withBrowsing(QLineEdit* line, const QLineEdit* start, bool folders) {
  QHBoxLayout* both = row({line}, 4);
  const auto offer = [&](const QString& label, const std::function<QString()>& ask) {
    both->addWidget(makeButton(label, "browse", [line, ask] {
      if (const QString chosen = ask(); !chosen.isEmpty()) line->setText(chosen);
    }));
  };
  if (folders) offer(tr("Folder…"), [=] { return QFileDialog::getExistingDirectory(line, {}, start->text()); });
  offer(tr("CSV…"), [=] { return QFileDialog::getOpenFileName(line, {}, start->text(), tr("CSV (*.csv);;All (*)")); });
  return widgetOf(both);
}

}  // namespace

std::optional<DataSource> askForSource(const DataSource& start, bool& numeric, JobQueue& jobs, QWidget* parent) {
  QLineEdit* path = makeLineEdit("path", tr("Class folders, train and test folders, a CSV list or an Outex problem"),
                                 shown(start.path));
  QLineEdit* pattern =
      makeLineEdit("pattern", tr("Optional: ^(.+)_ reads “red_oak” from red_oak_017.png"), qt(start.labelPattern));
  QLineEdit* groups = makeLineEdit("groupPattern", tr("Optional: ^(.+)_ keeps oak_p7_1.png and oak_p7_2.png together"),
                                   qt(start.groupPattern));
  QLineEdit* exclude = makeLineEdit(
      "excludePattern", tr("Optional: thumb|/old/ leaves out the files whose path has either"), qt(start.exclude));
  QLineEdit* test =
      makeLineEdit("test", tr("Optional: a second dataset, used only for testing"), shown(start.testPath));
  QLineEdit* map = makeLineEdit("map", tr("Optional: a CSV of old and new class names"), shown(start.labelMap));
  QCheckBox* frames =
      makeCheckBox("frames", tr("Each folder inside a class folder holds the frames of one clip"), start.frames);
  QComboBox* stacks = new QComboBox;
  stacks->setObjectName("stacks");
  stacks->addItems({tr("As each file says; a DICOM series is a volume"),
                    tr("Volumes, and so is a folder of numbered sections"),
                    tr("Clips, and each DICOM file is a sample")});
  stacks->setCurrentIndex(!start.stack.volumes ? 0 : *start.stack.volumes ? 1 : 2);
  QLineEdit* spacing = makeLineEdit("spacing", tr("Optional: 0.5,0.5,2mm, where the files give none or a wrong one"),
                                    start.stack.spacing ? qt(start.stack.spacing->text()) : QString());
  QLineEdit* target =
      makeLineEdit("target", tr("Optional: the heading of the list's column to predict"), qt(start.target));
  QCheckBox* numbers = makeCheckBox("numeric", tr("The labels are numbers to predict, not classes"), numeric);
  QCheckBox* masks = makeCheckBox("masks", tr("Limit each sample to the mask that lies beside it"), start.masks);
  pattern->setToolTip(tr("A regular expression. Its first group in each file name is the label."));
  groups->setToolTip(tr("A regular expression. Samples with the same match stay on one side of every split."));
  exclude->setToolTip(tr("A regular expression, searched for in each file's name and its path within the dataset."));
  const auto source = [&] {
    // A name that is not UTF-8 keeps its bytes unless it was edited.
    const auto read = [](const QLineEdit* line, const std::filesystem::path& was) {
      return line->text() == shown(was) ? was : pathOf(line->text());
    };
    DataSource typed{.path = read(path, start.path),
                     .testPath = read(test, start.testPath),
                     .labelPattern = pattern->text().toStdString(),
                     .labelMap = read(map, start.labelMap),
                     .frames = frames->isChecked(),
                     .groupPattern = groups->text().toStdString(),
                     .exclude = exclude->text().toStdString(),
                     .masks = masks->isChecked()};
    typed.target = target->text().trimmed().toStdString();
    typed.stack.grid = start.stack.grid;
    if (stacks->currentIndex() > 0) typed.stack.volumes = stacks->currentIndex() == 1;
    if (!spacing->text().trimmed().isEmpty()) typed.stack.spacing = parseSpacing(spacing->text().toStdString());
    if (typed.path == start.path) typed.corrections = start.corrections;
    return typed;
  };

  QDialog dialog(parent);
  dialog.setWindowTitle(tr("Open with label options"));
  dialog.setMinimumWidth(760);
  QFormLayout* form = formOf({{tr("Dataset"), withBrowsing(path, path, true)},
                              {tr("Column"), target},
                              {tr("Label in file name"), pattern},
                              {tr("Group in file name"), groups},
                              {tr("Leave out"), exclude},
                              {tr("Test set"), withBrowsing(test, path, true)},
                              {tr("Merge classes"), withBrowsing(map, path, false)},
                              {tr("Stacks are"), stacks},
                              {tr("Voxel size"), spacing},
                              {{}, numbers},
                              {{}, frames},
                              {{}, masks}});
  QLabel* found = makeParagraph({}, TextRole::Body, "found");
  found->setAlignment(Qt::AlignTop);
  found->setMinimumHeight(5 * dialog.fontMetrics().height());
  QPushButton* open = makeButton(tr("Open"), "open", ButtonRole::Primary);
  QDialogButtonBox* buttons = buttonsOf(dialog, QDialogButtonBox::Cancel);
  buttons->addButton(open, QDialogButtonBox::AcceptRole);
  buttons->button(QDialogButtonBox::Cancel)->setAutoDefault(false);
  dialog.setLayout(column({widgetOf(form), makeRule(), found, buttons}, kGap, {16, 16, 16, 16}));
  open->setDefault(true);

  JobSlot listing(jobs, Lane::Instant);
  const auto preview = [&] {
    open->setEnabled(!path->text().isEmpty());
    listing.cancel();
    found->setText(open->isEnabled() ? tr("Looking…") : tr("Choose where the samples are."));
    if (!open->isEnabled()) return;
    try {
      source();
    } catch (const Error& halfTyped) {
      open->setEnabled(false);
      return found->setText(halfTyped.what());
    }
    listing.run(tr("List samples"), std::bind_front(findingsOf, source(), numbers->isChecked()),
                [=](const auto& findings) {
                  const auto& [account, untested] = findings;
                  found->setText(untested.empty()
                                     ? account
                                     : tr("The group pattern makes one group of all of %1, which could then not be "
                                          "tested. It should match the specimen, not the class.\n%2")
                                           .arg(qt(someNames(untested)), account));
                  open->setText(untested.empty() ? tr("Open") : tr("Open all the same"));
                  open->setDefault(untested.empty());
                });
  };
  for (auto* line : {path, target, pattern, groups, exclude, test, map, spacing})
    QObject::connect(line, &QLineEdit::textChanged, &listing, preview);
  for (auto* box : {numbers, frames, masks}) QObject::connect(box, &QCheckBox::toggled, &listing, preview);
  QObject::connect(stacks, &QComboBox::currentIndexChanged, &listing, preview);
  preview();
  if (dialog.exec() != QDialog::Accepted) return std::nullopt;
  numeric = numbers->isChecked();
  return source();
}

}  // namespace lbpw::ui
