#include "ui/views/settings/experiment_sections.hpp"

#include <QRegularExpression>
#include <algorithm>
#include <cmath>
#include <limits>

#include "core/tasks/sweeps.hpp"
#include "ui/views/settings/settings_section.hpp"

namespace lbpw::ui {
namespace {

/// Absent if anything but numbers stands between the spaces, commas and semicolons.
std::optional<std::vector<double>> numbersIn(const QString& text) {
  std::vector<double> numbers;
  for (const QString& word : text.split(QRegularExpression("[\\s,;]+"), Qt::SkipEmptyParts)) {
    bool valid = false;
    numbers.push_back(word.toDouble(&valid));
    if (!valid || !std::isfinite(numbers.back())) return std::nullopt;
  }
  return numbers;
}

template <class Number>
QString numbersText(const std::vector<Number>& numbers) {
  QStringList words;
  for (const Number number : numbers) words << QString::number(number);
  return words.join(' ');
}

void addBandsAndRange(SettingsSection& section) {
  const auto setBands = [](Experiment& e, const QString& text) {
    const auto numbers = numbersIn(text);
    const auto isBand = [](double band) { return band >= 1 && band < 1e6 && band == std::floor(band); };
    if (numbers && std::ranges::all_of(*numbers, isBand))
      e.preprocessing.bands.assign(numbers->begin(), numbers->end());
  };
  section.addText({"bands", tr("Bands"), tr("Those to use, counted from 1, with spaces between."), {}, tr("all")},
                  {[](const Experiment& e) { return numbersText(e.preprocessing.bands); }, setBands});
  const auto range = [](const Experiment& e) {
    const std::optional<PixelRange>& given = e.preprocessing.range;
    return given ? numbersText(std::vector{given->black, given->white}) : QString();
  };
  const auto setRange = [](Experiment& e, const QString& text) {
    const auto numbers = numbersIn(text);
    if (numbers && numbers->empty()) e.preprocessing.range.reset();
    if (numbers && numbers->size() == 2 && numbers->front() < numbers->back())
      e.preprocessing.range = PixelRange{numbers->front(), numbers->back()};
  };
  section.addText({"pixelRange",
                   tr("Black and white"),
                   tr("Where they lie in samples deeper than 8 bits, such as 0 4095."),
                   {},
                   tr("from the data")},
                  {range, setRange});
}

QWidget* structureSection(Workspace& workspace) {
  auto* section = new SettingsSection(workspace, "structureSection", tr("Structures"),
                                      [](const Experiment& e) { return sharedSummary(e.shared); });
  const auto differsFrom = [](const char* name, const char* plain) {
    return [=](const Experiment& e) { return e.shared.contains(name) && e.shared.at(name) != plain; };
  };
  const std::map<std::string, SettingsSection::Condition> conditions{{"shared", differsFrom("layout", "whole")},
                                                                     {"statistics", differsFrom("layout", "whole")},
                                                                     {"threshold", differsFrom("coding", "binary")}};
  for (const Parameter& parameter : gridParameters()) {
    const auto condition = conditions.find(parameter.name);
    const auto applies = [parameter,
                          usual = condition == conditions.end() ? nullptr : condition->second](const Experiment& e) {
      // A value that is in force is never hidden.
      return !usual || usual(e) || inheritedValue(parameter, e.shared, MediaKind::Image) != parameter.fallback;
    };
    section->addShared(parameter, applies);
  }
  section->setOpen(true);
  return section;
}

QWidget* preprocessingSection(Workspace& workspace) {
  constexpr int kLargestSide = 16384;
  auto* section = new SettingsSection(workspace, "preprocessingSection", tr("Preprocessing"),
                                      [](const Experiment& e) { return preprocessingSummary(e.preprocessing); });
  const auto resizing = [](const Experiment& e) {
    return e.preprocessing.size ? 2 : e.preprocessing.shortestSide ? 1 : 0;
  };
  const auto setResizing = [resizing](Experiment& e, int way) {
    if (way == resizing(e)) return;
    e.preprocessing.shortestSide = way == 1 ? std::optional(128) : std::nullopt;
    e.preprocessing.size = way == 2 ? std::optional(cv::Size(128, 128)) : std::nullopt;
  };
  const auto when = [resizing](int way) { return [=](const Experiment& e) { return resizing(e) == way; }; };
  const auto side = [](int cv::Size::*which) {
    return Binding<int>{[=](const Experiment& e) { return e.preprocessing.size.value_or(cv::Size()).*which; },
                        [=](Experiment& e, int pixels) {
                          if (e.preprocessing.size) *e.preprocessing.size.*which = pixels;
                        }};
  };
  section->addChoice({"resize", tr("Resize")}, {tr("Keep the size"), tr("To a shortest side"), tr("To a fixed size")},
                     {resizing, setResizing});
  section->addInteger({"shortestSide", tr("Shortest side"), {}, when(1)}, 3, kLargestSide,
                      bindOptional(&Experiment::preprocessing, &Preprocessing::shortestSide));
  section->addInteger({"width", tr("Width"), {}, when(2)}, 3, kLargestSide, side(&cv::Size::width));
  section->addInteger({"height", tr("Height"), {}, when(2)}, 3, kLargestSide, side(&cv::Size::height));
  section->addSwitch({"tanTriggs", tr("Even out lighting (Tan–Triggs)"),
                      tr("Gamma, a difference of Gaussians and contrast equalisation. It suits faces.")},
                     bindField(&Experiment::preprocessing, &Preprocessing::tanTriggs));
  addBandsAndRange(*section);
  return section;
}

QWidget* classifierSection(Workspace& workspace) {
  const auto hasClasses = [](const Experiment& e) { return e.taskKind() == TaskKind::Classify; };
  auto* section =
      new SettingsSection(workspace, "classifierSection", workspace.regresses() ? tr("Regression") : tr("Classifier"),
                          [](const Experiment& e) { return classifierSummary(e.classifier); });
  section->addChoice({"classifier", {}, {}, hasClasses}, qt(mapped(allClassifiers(), &ClassifierInfo::title)),
                     {[](const Experiment& e) {
                        const auto& all = allClassifiers();
                        return int(std::ranges::find(all, e.classifier.kind, &ClassifierInfo::kind) - all.begin());
                      },
                      [](Experiment& e, int choice) { e.classifier.kind = allClassifiers().at(choice).kind; }});

  const auto nearest = [](const Experiment& e) { return e.classifier.kind == ClassifierKind::NearestNeighbour; };
  const auto fixedCost = [=](const Experiment& e) { return !nearest(e) && !e.classifier.search; };
  const auto fixedGamma = [=](const Experiment& e) {
    return fixedCost(e) && e.classifier.kind != ClassifierKind::LinearSvm;
  };
  const auto projects = [](const Experiment& e) { return !e.classifier.usesChiSquare(); };
  constexpr auto kPart = &Experiment::classifier;
  section->addInteger({"k", tr("Samples that vote"), {}, nearest}, 1, 999,
                      bindField(kPart, &ClassifierSettings::neighbours));
  section->addInteger({"pca", tr("PCA components"), tr("How many are kept of each histogram."), projects, tr("no PCA")},
                      0, 9999, bindOptional(kPart, &ClassifierSettings::pca));
  section->addSwitch(
      {"search", tr("Search for the best C and γ"), tr("By validation inside each training set. It takes longer."),
       [=](const Experiment& e) { return hasClasses(e) && !nearest(e); }},
      bindField(kPart, &ClassifierSettings::search));
  section->addReal({"cost", workspace.regresses() ? tr("Largest C") : tr("Cost C"),
                    tr("A higher cost fits the training set more closely."), fixedCost},
                   1e-6, 1e9, bindField(kPart, &ClassifierSettings::cost));
  section->addReal({"gamma", tr("Kernel γ"), tr("Automatic is 2 over the mean distance."), fixedGamma, tr("automatic")},
                   0, 1e9, bindOptional(kPart, &ClassifierSettings::gamma));
  return section;
}

/// The budget changes no result, so it lies beside the experiment.
QWidget* memorySection(Workspace& workspace) {
  constexpr int kShift = 20;
  const auto megabytes = [&workspace](const Experiment& /*e*/) { return int(workspace.pixelBudget() >> kShift); };
  auto* section = new SettingsSection(workspace, "memorySection", tr("Memory"),
                                      [=](const Experiment& e) { return tr("%1 MB of pixels").arg(megabytes(e)); });
  QSpinBox* budget = section->addInteger({"pixelBudget", tr("Pixel budget"),
                                          tr("Decoded pixels are kept up to this much. The rest is read again "
                                             "when needed: slower, with the same results.")},
                                         0, 1 << kShift, {megabytes, [&workspace](Experiment& /*e*/, int size) {
                                                            workspace.pixelBudget.set(std::size_t(size) << kShift);
                                                          }});
  budget->setSuffix(" MB");
  budget->setSingleStep(256);
  return section;
}

}  // namespace

QWidget* protocolSection(Workspace& workspace, TaskKind task) {
  using Kind = Protocol::Kind;
  const bool classifies = !labelsPixels(task);
  const bool hasClasses = task == TaskKind::Classify;
  // What a painting's automatic protocol comes to depends on the strokes, so there it is a choice of its own.
  const auto effective = [&workspace, classifies](const Experiment& e) {
    Protocol protocol = e.protocol;
    const bool ownSplit = workspace.corpus() && workspace.corpus()->dataset().bringsSplit();
    if (protocol.kind == Kind::Automatic && classifies) protocol.kind = ownSplit ? Kind::Given : Kind::Folds;
    return protocol;
  };
  auto* section = new SettingsSection(workspace, "protocolSection", tr("Testing"), [effective](const Experiment& e) {
    return effective(e).kind == Kind::Automatic ? tr("to suit the labels") : qt(describe(effective(e)));
  });
  // In the order of Protocol::Kind.
  const QStringList kinds{tr("To suit the labels"),      tr("Cross-validation"),
                          tr("Repeated random draws"),   tr("Leave one group out"),
                          tr("The dataset's own split"), tr("Left halves against right halves")};
  const auto inFolds = [effective](const Experiment& e) {
    return effective(e).kind == Kind::Folds || effective(e).kind == Kind::RepeatedFolds;
  };
  const int first = int(classifies);
  section->addChoice({"protocol", {}, tr("Every method is trained and tested on the same splits.")},
                     kinds.mid(first, kinds.size() - 1),
                     {[=](const Experiment& e) { return int(inFolds(e) ? Kind::Folds : effective(e).kind) - first; },
                      [=](Experiment& e, int choice) { e.protocol.kind = Kind(choice + first); }});
  if (!classifies) {
    section->addText({"groupPattern", tr("Group in file name"),
                      tr("A regular expression. Images with the same match stay on one side of every split."),
                      [](const Experiment& e) { return !e.data.path.empty(); }, tr("none")},
                     {[](const Experiment& e) { return qt(e.data.groupPattern); },
                      [](Experiment& e, const QString& text) { e.data.groupPattern = text.toStdString(); }});
  }

  const auto when = [effective](Kind kind) { return [=](const Experiment& e) { return effective(e).kind == kind; }; };
  const auto byClass = [=](const Experiment& e) { return hasClasses && e.protocol.kind == Kind::Repeats; };
  const auto byShare = [](const Experiment& e) {
    return e.protocol.kind == Kind::Repeats && !e.protocol.trainPerClass;
  };
  constexpr auto kPart = &Experiment::protocol;
  constexpr int kMany = 1000000;
  section->addInteger({"folds", tr("Folds"), {}, inFolds}, 2, 1000, bindField(kPart, &Protocol::folds));
  section->addInteger(
      {"foldRepeats", tr("Repeats"), tr("The folds are dealt anew so many times."), inFolds}, 1, 1000,
      {[](const Experiment& e) { return e.protocol.kind == Kind::RepeatedFolds ? e.protocol.repeats : 1; },
       [](Experiment& e, int repeats) {
         e.protocol.kind = repeats > 1 ? Kind::RepeatedFolds : Kind::Folds;
         e.protocol.repeats = repeats > 1 ? repeats : Protocol().repeats;
       }});
  section->addInteger({"repeats", tr("Draws"), {}, when(Kind::Repeats)}, 1, 1000, bindField(kPart, &Protocol::repeats));
  section->addInteger({"trainPerClass", tr("Train per class"), {}, byClass, tr("a share")}, 0, kMany,
                      bindOptional(kPart, &Protocol::trainPerClass));
  section->addReal({"trainShare", tr("Share to train on"), {}, byShare}, 0.01, 0.99,
                   bindField(kPart, &Protocol::trainShare));
  section->addInteger({"testPerClass", tr("Test per class"), {}, byClass, tr("all the rest")}, 0, kMany,
                      bindOptional(kPart, &Protocol::testPerClass));
  section->addInteger({"rank", tr("Also report top"), tr("How often the true class is among the best so many."),
                       [=](const Experiment&) { return hasClasses; }},
                      1, 1000, bindField(kPart, &Protocol::rank));
  section->addInteger(
      {"seed", tr("Random seed"), tr("The same seed gives the same splits and results.")}, 0,
      std::numeric_limits<int>::max(),
      {[](const Experiment& e) { return int(e.seed); }, [](Experiment& e, int seed) { e.seed = seed; }});
  return section;
}

std::vector<QWidget*> experimentSections(Workspace& workspace, QWidget* presets) {
  auto* rare = new SettingsSection(workspace, "moreSection", tr("More settings"), [](const Experiment& e) {
    return classifierSummary(e.classifier) +
           (e.preprocessing == Preprocessing() ? QString() : ", " + preprocessingSummary(e.preprocessing));
  });
  rare->addWidget(widgetOf(
      column({presets, preprocessingSection(workspace), classifierSection(workspace), memorySection(workspace)}, 0,
             {kGap, 0, 0, 0})));
  return {structureSection(workspace), protocolSection(workspace, workspace.task()), variationSection(workspace), rare};
}

}  // namespace lbpw::ui
