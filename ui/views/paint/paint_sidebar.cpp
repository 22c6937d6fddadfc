#include "ui/views/paint/paint_sidebar.hpp"

#include <QAction>
#include <QListWidget>
#include <algorithm>

#include "core/base/atomic_file.hpp"
#include "core/base/error.hpp"
#include "core/features/network/frozen_network.hpp"
#include "core/store/prediction_file.hpp"
#include "core/tasks/pixel_task.hpp"
#include "ui/models/text.hpp"
#include "ui/views/export/export_run.hpp"
#include "ui/views/results/results_page.hpp"
#include "ui/views/settings/experiment_sections.hpp"
#include "ui/views/settings/parameter_editor.hpp"
#include "ui/views/widgets/parsed_line.hpp"

namespace lbpw::ui {

PaintSidebar::PaintSidebar(PaintSession& session, FileCommands& files, Own own)
    : session_(session), own_(std::move(own)) {
  Workspace& workspace = session.bench().workspace;
  images_->setObjectName("paintImages");
  images_->setProperty("role", "bare");
  images_->setSpacing(1);
  images_->setUniformItemSizes(true);
  images_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  images_->setTextElideMode(Qt::ElideMiddle);
  images_->setMinimumHeight(60);
  method_->setToolTip(tr("How the structures are chosen"));
  QPushButton* add = makeButton(tr("Add…"), "addImages", ButtonRole::Quiet);
  const auto changeMethod = [this](const std::function<void(CodeSettings&)>& change) {
    const CodeSettings before = codeSettingsOf(session_.training().methods.front(), session_.training().taskKind());
    CodeSettings codes = before;
    change(codes);
    if (codes == before) return;
    session_.edit(tr("Choose the method"),
                  [&](Painting&, Experiment& settings) { settings.methods = {MethodSpec::parse(codes.text())}; });
  };
  QFormLayout* networkRow = formOf();
  const Parameter network =
      FrozenNetwork::parameters("network", "A pretrained network that also has a say. lbpw-get-network fetches one.")
          .front();
  showNetwork_ = addParameter(*networkRow, network, [changeMethod](const std::string& file) {
                   changeMethod([&](CodeSettings& codes) {
                     if (std::exchange(codes.network, file) != file) codes.normalise.clear();
                   });
                 }).show;
  learning_ = widgetOf(column({widgetOf(row({makeLabel(tr("Structures")), nullptr, method_})), widgetOf(networkRow),
                               protocolSection(workspace, workspace.task())}));
  QLabel* sizeProblem = makeParagraph({}, TextRole::Problem);
  pixelSize_ = makeParsedLine("pixelSize", sizeProblem, [this](const std::string& typed) {
    if (session_.holdsVolumes()) {
      const auto spacing = typed.empty() ? std::nullopt : std::optional(parseSpacing(typed));
      return session_.bench().workspace.settings.change([&](Experiment& now) { now.data.stack.spacing = spacing; });
    }
    const auto size = typed.empty() ? std::nullopt : std::optional(parsePixelSize(typed));
    session_.edit(tr("Set the pixel size"), [&](Painting& painting, Experiment&) { painting.pixelSize = size; });
  });
  QVBoxLayout* form =
      column({widgetOf(row({makeLabel(tr("Images"), TextRole::Heading), nullptr, add})), images_, sections_,
              widgetOf(row({sizeTitle_, nullptr, pixelSize_})), sizeProblem, own_.settings, learning_});
  form->setStretchFactor(images_, 1);
  form->setSpacing(6);
  makeActions(files);
  const auto pair = [this](std::size_t first) {
    return widgetOf(
        row({buttonFor(actions_[first], ButtonRole::Ordinary), buttonFor(actions_[first + 1], ButtonRole::Ordinary)}));
  };
  setLayout(
      column({name_, makeRule(), scrolling(form), buttonFor(own_.main, ButtonRole::Primary), pair(1), pair(3)}, 6));
  layout()->setContentsMargins(14, 12, 14, 10);

  follow({&workspace.cursor, &workspace.painting, &workspace.settings, own_.state});
  follow(&session, &PaintSession::shownChanged);
  connect(images_, &QListWidget::currentRowChanged, &session, &PaintSession::choose);
  connect(method_, &QComboBox::activated, this, [=](int choice) {
    const CodeSettings chosen = allCodeSettings().at(choice);
    changeMethod([&](CodeSettings& codes) {
      codes = {chosen.choice, chosen.selector, chosen.bits, codes.network, codes.normalise};
    });
  });
  sections_->setToolTip(
      tr("The pages of a file, or the numbered images of a folder, lie one above the other in space"));
  connect(sections_, &QCheckBox::clicked, this, [&workspace](bool on) {
    workspace.settings.change([&](Experiment& now) { now.data.stack = {.volumes = on}; });
  });
  connect(add, &QPushButton::clicked, this, [this] {
    const Paths added = askForFiles(this, tr("Add images"));
    session_.edit(tr("Add images"), [&](Painting& painting, Experiment&) {
      painting.added.insert(painting.added.end(), added.begin(), added.end());
    });
  });
}

void PaintSidebar::makeActions(FileCommands& files) {
  Workbench& bench = session_.bench();
  QAction* test = makeAction(this, tr("T&est"), "test", "Ctrl+T", tr("Train and test this method on separate labels"),
                             [&bench] { bench.launcher.compare(); });
  QAction* compare =
      makeAction(this, tr("&Compare all"), "compare", {},
                 tr("Test every selector, fixed codes and filters alone on the same splits"), [this] { compareAll(); });
  QAction* maps = makeAction(this, tr("Export &maps…"), "exportMaps", {},
                             tr("A map of every image, and a table of them all"), [this] { exportMaps(); });
  QAction* save = makeAction(this, tr("Save m&odel…"), "saveModel", {},
                             tr("For other images, here or with lbpw predict"), [&files] { files.saveModel(); });
  actions_ = {own_.main, test, compare, maps, save};
  const auto enable = [=, this] {
    for (QAction* action : {test, compare}) action->setEnabled(session_.data() && session_.learns());
    maps->setEnabled(own_.ready() && session_.data());
    save->setEnabled(own_.ready());
  };
  connect(own_.state, &Part::changed, this, enable);
  enable();
}

Activity::Views PaintSidebar::viewsWith(std::vector<Activity::Page> pages) {
  Workbench& bench = session_.bench();
  auto* results = new ResultsPage(bench, bench.workspace.task());
  connect(&bench.launcher, &ExperimentLauncher::launched, results, [results] { TabbedPage::reveal(results); });
  pages.push_back({tr("Results"), results, tr("Every run in detail")});
  return {std::move(pages), this, actions_};
}

void PaintSidebar::compareAll() {
  Experiment experiment = session_.bench().workspace.settings();
  experiment.methods = session_.training().methods;
  for (const CodeSettings& codes : allCodeSettings()) {
    if (codes != codeSettingsOf(experiment.methods.front(), experiment.taskKind()))
      experiment.methods.push_back(MethodSpec::parse(codes.text()));
  }
  session_.bench().launcher.launch(experiment);
}

void PaintSidebar::exportMaps() {
  const std::filesystem::path folder = askForOutputFolder(this, tr("Export maps"));
  const std::shared_ptr<const AnyModel> model = session_.bench().models.any();
  if (folder.empty() || !model) return;
  const bool segments = std::holds_alternative<Segmenter>(*model);
  const Dataset images{.samples = session_.samples()};
  const PixelRequest request{.maps = folder, .pixelSize = session_.statedPixelSize()};
  Paths files = mapFilesOf(*model, images, request).maps;
  files.push_back(folder / (segments ? "area-shares.csv" : "verdicts.csv"));
  saveFiles(this, tr("Export maps"), files, OutputKind::Map, [=](const Job& job) {
    RunFiles run(Overwrite::Yes);
    planMaps(*model, images, request, run);
    const Predictions found = predictAll(*model, images, job, request);
    writeAtomically(files.back(), predictionsCsv(*model, found));
    if (!found.skipped.empty()) throw Error("Some images have no map." + skippedNote(found.skipped));
  });
}

void PaintSidebar::showSize() {
  const bool volumes = session_.holdsVolumes();
  const Spacing spacing = session_.shown().geometry().spacing;
  const PixelSize& ofFile = session_.shown().pixelSize;
  const DataSource& source = session_.bench().workspace.settings().data;
  sections_->setChecked(session_.data() ? volumes : source.stack.volumes == true);
  sections_->setVisible(session_.bench().workspace.task() == TaskKind::Segment &&
                        (session_.shown().stack || source.stack.volumes || !source.path.empty()));
  sizeTitle_->setText(volumes ? tr("Voxel size") : tr("Pixel size"));
  pixelSize_->setToolTip(tr("Such as %1, for all images. Without it, each file tells its own.")
                             .arg(volumes ? "9x9x47 nm" : tr("0.5 um, or 0.5x0.6 um")));
  pixelSize_->setPlaceholderText(!ofFile.known() ? tr("Unknown") : qt(volumes ? spacing.text() : ofFile.text()));
  const std::optional<Spacing>& statedSpacing = source.stack.spacing;
  const std::optional<PixelSize> stated = session_.statedPixelSize();
  showParsed(pixelSize_, volumes && statedSpacing ? statedSpacing->text() : stated ? stated->text() : "");
}

void PaintSidebar::refresh() {
  name_->setText(session_.bench().workName());
  const std::vector<Sample>& samples = session_.samples();
  const QSignalBlocker quiet(images_);
  while (images_->count() > std::ssize(samples)) delete images_->takeItem(images_->count() - 1);
  while (images_->count() < std::ssize(samples)) images_->addItem(QString());
  for (int image = 0; image < images_->count(); ++image) {
    const QString note = own_.noteOn(image);
    const std::filesystem::path& path = samples[image].path;
    const std::filesystem::path name = samples[image].label >= 0 && samples[image].role == Role::Test
                                           ? path.parent_path().filename() / path.filename()
                                           : path.filename();
    images_->item(image)->setText(shown(name) + (note.isEmpty() ? note : "  ·  " + note));
    images_->item(image)->setToolTip(plainTip(shown(samples[image].path)));
  }
  if (images_->currentRow() != session_.chosen()) images_->setCurrentRow(session_.chosen());
  showSize();

  const std::vector<CodeSettings> methods = allCodeSettings();
  QStringList titles;
  for (const CodeSettings& method : methods) titles << qt(method.title());
  const CodeSettings used = codeSettingsOf(session_.training().methods.front(), session_.training().taskKind());
  setItems(method_, titles,
           int(std::ranges::find(methods, CodeSettings{used.choice, used.selector, used.bits}) - methods.begin()));
  showNetwork_(qt(used.network));
  learning_->setVisible(session_.learns());
}

}  // namespace lbpw::ui
