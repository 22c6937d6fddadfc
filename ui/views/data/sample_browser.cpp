#include <QHeaderView>
#include <QShortcut>
#include <algorithm>

#include "ui/models/text_table_model.hpp"
#include "ui/views/data/data_page.hpp"
#include "ui/views/widgets/gallery.hpp"
#include "ui/views/widgets/inputs.hpp"
#include "ui/views/widgets/live_view.hpp"

namespace lbpw::ui {
namespace {

class SampleBrowser : public LiveView {
 public:
  explicit SampleBrowser(Workbench& bench) : bench_(bench) {
    QWidget* preview = makeSamplePreview(bench_.workspace, bench_.jobs);
    preview->setMaximumWidth(320);
    setLayout(row({{makeClassCard(), 3}, {makeGalleryCard(), 4}, {preview, 3}}));
    follow({&bench.workspace.cursor});
  }

  /// Keeps the chosen class and the search, if the dataset is the one before with other corrections.
  void list(std::shared_ptr<const Dataset> dataset, const DataSource& source) {
    dataset_ = std::move(dataset);
    if (std::exchange(root_, source.path) != source.path) {
      class_.reset();
      const QSignalBlocker quiet(search_);
      search_->clear();
    }
    const std::vector<std::string>& names = dataset_->classes;
    const auto chosen = class_ ? std::ranges::find(names, *class_) : names.end();
    classes_.show(names.size() + 1, [dataset = dataset_, sizes = dataset_->classSizes()](int row, int column) {
      if (column == 0) return TableCell{row == 0 ? tr("All classes") : qt(dataset->classes[row - 1])};
      const int count = row == 0 ? int(dataset->samples.size()) : sizes[row - 1];
      return TableCell{QString::number(count), count};
    });
    classTable_->selectRow(chosen == names.end() ? 0 : int(chosen - names.begin()) + 1);
    invalidate();
  }

 private:
  void refresh() override {
    const auto corpus = bench_.workspace.corpus();
    if (!corpus || &corpus->dataset() != dataset_.get()) return;
    const int sample = bench_.workspace.cursor().sample;
    // A search that finds nothing stays on show while it is being typed.
    if (!gallery_->samples().indexOf(sample).isValid() && gallery_->samples().rowCount() > 0) {
      class_ = dataset_->classes[dataset_->samples[sample].label];
      const QSignalBlocker quiet(search_);
      search_->clear();
      classTable_->selectRow(dataset_->samples[sample].label + 1);
      showMatches();
    }
    if (const QModelIndex index = gallery_->samples().indexOf(bench_.workspace.cursor().sample);
        index != gallery_->currentIndex())
      gallery_->setCurrentIndex(index);
  }

  QWidget* makeClassCard() {
    auto* card = new Card(tr("Classes"), {classTable_});
    card->setMaximumWidth(250);
    if (bench_.workspace.regresses()) card->hide();
    classTable_->horizontalHeader()->hide();
    connect(classTable_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& current) {
              if (!current.isValid()) return;
              class_ = current.row() == 0 ? std::nullopt : std::optional(dataset_->classes[current.row() - 1]);
              showMatches();
            });
    return card;
  }

  QWidget* makeGalleryCard() {
    search_->setClearButtonEnabled(true);
    connect(search_, &QLineEdit::textChanged, this, &SampleBrowser::showMatches);
    connect(new QShortcut(QKeySequence::Find, this), &QShortcut::activated, search_, [this] {
      search_->setFocus();
      search_->selectAll();
    });

    exclude_->setToolTip(tr("Leave the chosen samples out of the dataset. Their files stay as they are. (Delete)"));
    connect(new QShortcut(QKeySequence::Delete, gallery_, nullptr, nullptr, Qt::WidgetShortcut), &QShortcut::activated,
            exclude_, &QPushButton::click);

    gallery_->setSelectionMode(QAbstractItemView::ExtendedSelection);
    connect(gallery_, &Gallery::sampleChosen, this, [this](int sample) {
      if (sample != bench_.workspace.cursor().sample) bench_.workspace.cursor.set({sample});
    });
    const auto offerExclusion = [this] {
      const auto chosen = std::size_t(gallery_->selectionModel()->selectedIndexes().size());
      exclude_->setEnabled(chosen > 0 && chosen < dataset_->samples.size());
      exclude_->setText(chosen > 1 ? tr("Exclude %1").arg(chosen) : tr("Exclude"));
    };
    connect(gallery_->selectionModel(), &QItemSelectionModel::selectionChanged, this, offerExclusion);
    connect(&gallery_->samples(), &QAbstractItemModel::modelReset, this, offerExclusion);

    return galleryCard_;
  }

  void showMatches() {
    const DataSource& source = bench_.workspace.settings().data;
    const auto corpus = bench_.workspace.corpus();
    // Excluded samples go at once, while the dataset is still being read without them.
    const bool pending = corpus && corpus->source().corrections != source.corrections;
    const auto isExcluded = [&](const Sample& sample) {
      const auto found = source.corrections.find(correctionKey(source, sample));
      return found != source.corrections.end() && found->second.empty();
    };
    const QStringList words = search_->text().split(' ', Qt::SkipEmptyParts);
    const QString root = shown(root_.parent_path());
    const auto matches = [&](const Sample& sample) {
      QString text = shown(sample.path);
      if (text.startsWith(root)) text.remove(0, text.indexOf('/', root.size() + 1) + 1);
      text += '\n' + qt(sample.group) + '\n' + qt(dataset_->classes[sample.label]);
      return std::ranges::all_of(words, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
    };
    std::vector<int> samples;
    for (int index = 0; const Sample& sample : dataset_->samples) {
      const bool inClass = !class_ || dataset_->classes[sample.label] == *class_;
      if (inClass && (words.empty() || matches(sample)) && !(pending && isExcluded(sample))) samples.push_back(index);
      ++index;
    }
    const QString title = class_ ? qt(*class_) : bench_.workspace.regresses() ? tr("All samples") : tr("All classes");
    galleryCard_->setTitle(
        words.empty() ? title : tr("%1 found in %2").arg(samples.size()).arg(class_ ? title : title.toLower()));
    // The current sample, or the next one to it.
    const auto next = std::ranges::lower_bound(samples, bench_.workspace.cursor().sample);
    const int row = next != samples.end() && (pending || *next == bench_.workspace.cursor().sample)
                        ? int(next - samples.begin())
                        : 0;
    gallery_->samples().show(dataset_, std::move(samples));
    gallery_->setCurrentIndex(gallery_->samples().index(row));
  }

  void excludeChosen() {
    bench_.workspace.correct(tr("excluding samples"), [this](Corrections& all) {
      for (const QModelIndex& index : gallery_->selectionModel()->selectedIndexes())
        all[correctionKey(bench_.workspace.settings().data, dataset_->samples[gallery_->samples().sampleAt(index)])]
            .clear();
    });
    showMatches();
  }

  Workbench& bench_;
  std::shared_ptr<const Dataset> dataset_;
  std::filesystem::path root_;
  std::optional<std::string> class_;  ///< None for all.
  TextTableModel classes_{{tr("Class"), "#"}};
  QTableView* classTable_ = makeFilledTable("classes", &classes_, {1});
  Gallery* gallery_ = new Gallery("gallery", bench_.thumbnails);
  QLineEdit* search_ = makeLineEdit("search", tr("Search names and groups"));
  QPushButton* exclude_ = makeButton(tr("Exclude"), "exclude", [this] { excludeChosen(); });
  Card* galleryCard_ = new Card({}, {search_, gallery_}, {exclude_});
};

}  // namespace

DatasetView makeSampleBrowser(Workbench& bench) {
  auto* browser = new SampleBrowser(bench);
  return {browser, [browser](const Corpus& corpus, const auto& dataset) { browser->list(dataset, corpus.source()); }};
}

}  // namespace lbpw::ui
