#include "ui/views/data/source_dialog.hpp"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <set>

#include "core/base/error.hpp"
#include "core/codecs/names.hpp"
#include "ui/models/text.hpp"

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
  QString text = SourceDialog::tr("Found %1 in %2: %3")
                     .arg(countText(dataset.samples.size(), SourceDialog::tr("sample"), SourceDialog::tr("samples")),
                          countText(dataset.classes.size(), SourceDialog::tr("class"), SourceDialog::tr("classes")),
                          names.join(", "));
  std::set<std::string> groups;
  for (const Sample& sample : dataset.samples) groups.insert(sample.group);
  groups.erase("");
  if (!groups.empty()) {
    text +=
        SourceDialog::tr("\nThey come in %1, such as “%2”. A group stays on one side of a split.")
            .arg(countText(groups.size(), SourceDialog::tr("group"), SourceDialog::tr("groups")), qt(*groups.begin()));
  }
  if (dataset.bringsSplit()) text += SourceDialog::tr("\nThey bring their own split into training and test sets.");
  if (!dataset.skipped.empty()) text += SourceDialog::tr("\nFiles left out: %1").arg(dataset.skipped.size());
  return text;
}

}  // namespace

SourceDialog::SourceDialog(const DataSource& start, JobQueue& jobs, QWidget* parent)
    : QDialog(parent), start_(start), listing_(jobs, Lane::Instant) {
  setWindowTitle(tr("Open with label options"));
  const auto prepare = [this](QLineEdit* line, const char* name, const QString& text, const QString& hint) {
    line->setObjectName(name);
    line->setText(text);
    line->setPlaceholderText(hint);
    connect(line, &QLineEdit::textChanged, this, &SourceDialog::preview);
  };
  prepare(path_, "path", shown(start.path),
          tr("Class folders, train and test folders, a CSV list or an Outex problem"));
  prepare(pattern_, "pattern", qt(start.labelPattern), tr("Optional: ^(.+)_ reads “red_oak” from red_oak_017.png"));
  prepare(groups_, "groupPattern", qt(start.groupPattern),
          tr("Optional: ^(.+)_ keeps oak_p7_1.png and oak_p7_2.png together"));
  prepare(exclude_, "excludePattern", qt(start.exclude),
          tr("Optional: thumb|/old/ leaves out the files whose path has either"));
  groups_->setToolTip(tr("A regular expression. Samples with the same match stay on one side of every split."));
  exclude_->setToolTip(tr("A regular expression, searched for in each file's name and its path within the dataset."));
  prepare(test_, "test", shown(start.testPath), tr("Optional: a second dataset, used only for testing"));
  prepare(map_, "map", shown(start.labelMap), tr("Optional: a CSV of old and new class names"));
  pattern_->setToolTip(tr("A regular expression. Its first group in each file name is the label."));
  frames_->setObjectName("frames");
  frames_->setChecked(start.frames);
  connect(frames_, &QCheckBox::toggled, this, &SourceDialog::preview);
  masks_->setObjectName("masks");
  masks_->setChecked(start.masks);
  connect(masks_, &QCheckBox::toggled, this, &SourceDialog::preview);

  auto* form = new QFormLayout;
  form->setContentsMargins({});
  form->addRow(tr("Dataset"), withBrowsing(path_, Browse::FolderOrFile));
  form->addRow(tr("Label in file name"), pattern_);
  form->addRow(tr("Group in file name"), groups_);
  form->addRow(tr("Leave out"), exclude_);
  form->addRow(tr("Test set"), withBrowsing(test_, Browse::FolderOrFile));
  form->addRow(tr("Merge classes"), withBrowsing(map_, Browse::File));
  form->addRow(QString(), frames_);
  form->addRow(QString(), masks_);

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  buttons->addButton(open_, QDialogButtonBox::AcceptRole);
  buttons->button(QDialogButtonBox::Cancel)->setAutoDefault(false);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  found_->setObjectName("found");
  found_->setAlignment(Qt::AlignTop);
  found_->setMinimumHeight(5 * fontMetrics().height());
  setLayout(column({widgetOf(form), makeRule(), found_, buttons}));
  layout()->setContentsMargins(16, 16, 16, 16);
  setMinimumWidth(760);
  open_->setDefault(true);
  preview();
}

DataSource SourceDialog::source() const {
  // A name that is not UTF-8 keeps its bytes unless it was edited.
  const auto read = [](const QLineEdit* line, const std::filesystem::path& was) {
    return line->text() == shown(was) ? was : pathOf(line->text());
  };
  DataSource source{.path = read(path_, start_.path),
                    .testPath = read(test_, start_.testPath),
                    .labelPattern = pattern_->text().toStdString(),
                    .labelMap = read(map_, start_.labelMap),
                    .frames = frames_->isChecked(),
                    .groupPattern = groups_->text().toStdString(),
                    .exclude = exclude_->text().toStdString(),
                    .masks = masks_->isChecked()};
  if (source.path == start_.path) source.corrections = start_.corrections;
  return source;
}

QWidget* SourceDialog::withBrowsing(QLineEdit* line, Browse browse) {
  QHBoxLayout* both = row({line}, 4);
  const auto offer = [&](const QString& label, const std::function<QString()>& ask) {
    QPushButton* button = makeButton(label, "browse");
    connect(button, &QPushButton::clicked, this, [line, ask] {
      if (const QString chosen = ask(); !chosen.isEmpty()) line->setText(chosen);
    });
    both->addWidget(button);
  };
  if (browse == Browse::FolderOrFile)
    offer(tr("Folder…"), [this] { return QFileDialog::getExistingDirectory(this, {}, path_->text()); });
  offer(tr("CSV…"),
        [this] { return QFileDialog::getOpenFileName(this, {}, path_->text(), tr("CSV (*.csv);;All (*)")); });
  return widgetOf(both);
}

void SourceDialog::preview() {
  open_->setEnabled(!path_->text().isEmpty());
  listing_.cancel();
  found_->setText(open_->isEnabled() ? tr("Looking…") : tr("Choose where the samples are."));
  if (!open_->isEnabled()) return;
  const auto list = [source = source()](const Job& job) {
    try {
      const Dataset dataset = listDataset(source, TaskKind::Classify, job);
      const bool splitsByPattern = !source.groupPattern.empty() && !dataset.bringsSplit();
      return std::pair(accountOf(dataset), splitsByPattern ? classesOfOneGroup(dataset) : std::vector<std::string>());
    } catch (const Error& error) {
      return std::pair(QString(error.what()),
                       std::vector<std::string>());  // Half-typed paths and patterns are not failed jobs.
    }
  };
  listing_.run(tr("List samples"), list, [this](const auto& found) {
    const auto& [account, untested] = found;
    found_->setText(untested.empty() ? account
                                     : tr("The group pattern makes one group of all of %1, which could then not be "
                                          "tested. It should match the specimen, not the class.\n%2")
                                           .arg(qt(someNames(untested)), account));
    open_->setText(untested.empty() ? tr("Open") : tr("Open all the same"));
    open_->setDefault(untested.empty());
  });
}

}  // namespace lbpw::ui
