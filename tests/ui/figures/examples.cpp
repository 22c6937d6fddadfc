#include "tests/ui/figures/examples.hpp"

#include "core/base/random.hpp"
#include "core/dataset/synthetic.hpp"
#include "tests/support/sample_files.hpp"
#include "ui/figures/draw/table_figure.hpp"
#include "ui/figures/export/catalogue.hpp"
#include "ui/figures/plots/information_figures.hpp"
#include "ui/figures/plots/rbm_figures.hpp"
#include "ui/figures/plots/result_figures.hpp"
#include "ui/figures/plots/result_tables.hpp"
#include "ui/figures/plots/sample_figures.hpp"
#include "ui/figures/plots/structure_figures.hpp"
#include "ui/figures/plots/study_figures.hpp"

namespace lbpw::testing {
namespace {

using namespace figures;

constexpr SyntheticSpec kTextures{.classes = 3, .perClass = 5, .shape = {64, 64}};
const Neighbourhood kCube{1, 1};

cv::Mat texture() { return syntheticPicture(kTextures, 0, 0).frames.front(); }

StructureSet randomSet(const PatternSpace& space, std::uint64_t seed) {
  StructureSet set{space};
  for (int patch = 0; patch < space.structureCount(); ++patch) {
    set.structures.push_back(randomStructure(space.neighbourhood, 8, seed + patch));
  }
  return set;
}

std::vector<Figure> structureExamples() {
  const StructureLab& lab = exampleLab();
  std::vector<StructurePanel> panels;
  std::vector<InformationCurve> curves;
  for (const Selector selector : {Selector::Mcmi, Selector::Mmcmi}) {
    const Selection selection = lab.select(selector, 8, 0);
    panels.push_back({infoOf(selector).title, structureOf(selection), selection, "0.026 bits"});
    curves.push_back({infoOf(selector).title, lab.informationCurve(structureOf(selection), 0)});
  }
  const Structure& first = panels.front().structure;
  const CodeView view = viewCodes(lab, 0, 0, first, 0);
  const BankSummary bank{
      {{"grey, 1/2 size: learned", "histogram", {}, {first, panels.back().structure}, 0.6, 0.9, {"binary", "ternary"}},
       {"grey, full size: cells", "second moments", {}, {first}, 0.4, 0.85, {"binary, ternary, magnitude"}},
       {"colour", "histogram", {}, {}, 0, 0.5}},
      0.94};
  return {structuresFigure({}, panels),
          structuresFigure({}, panels, 3),
          structuresFigure(kCube, {{"MCMI", randomStructure(kCube, 16, 1)}, {"MmCMI", randomStructure(kCube, 16, 2)}}),
          structuresFigure({4, 0},
                           {{awkwardNames()[0], randomStructure({4, 0}, 24, 1)}, {awkwardNames()[3], squareRing()}}),
          structureOverviewFigure(
              randomSet({.neighbourhood = kCube, .layout = {.rows = 2, .columns = 2, .slices = 2}}, 1), "Clips", 2),
          layoutFigure(texture(), {.pyramid = true}, 7),
          sampleFigure(texture()),
          codeImageFigure(view, 255),
          codeHistogramFigure(view, 255),
          informationCurvesFigure(curves),
          conditionalInformationFigure(lab.table(0)),
          interactionFigure(lab.table(0)),
          randomRankFigure(lab.rankAmongRandom(first, 0, 50), "MCMI"),
          bankFigure(bank),
          bankStructuresFigure(bank)};
}

std::vector<Figure> modelExamples() {
  const RbmSummary rbm = exampleRbm();
  const PixelTrace trace = tracePixel({{texture()}}, {20, 30}, rbm);
  EvidenceMap evidence{texture(), cv::Mat(8, 8, CV_32FC1), 0, awkwardNames()[0]};
  evidence.evidence.forEach<float>([](float& value, const int* place) { value = float(place[1] - 2) / 10; });
  return {ellipsesFigure(texture(), trace.pixel, rbm.sampling),
          pixelTraceFigure(trace, rbm.sampling),
          rbmTrainingFigure(rbm),
          rbmWeightsFigure(rbm),
          evidenceFigure(evidence),
          classMapFigure(exampleClassMap())};
}

std::vector<Figure> studyExamples() {
  ExperimentResult result = exampleResult(plainNames(2));
  result.reference = 1;
  summarise(result);
  Study study;
  std::vector<ExperimentResult> results;
  for (const std::string& name : awkwardNames()) {
    result.experiment.data.path = name;
    study.experiments.push_back(results.emplace_back(result).experiment);
  }
  std::vector<Figure> all = studyFigures(summariseStudy(study, sharedResults(results)));
  SweepResult swept = result.sweeps.front();
  swept.sweep = Sweep::parse("layout=whole,2x2,pyramid");
  swept.axis = "Patches";
  all.insert(all.end(), {ablationFigure(result), sweepFigure(swept)});
  swept.across = Sweep::parse("bits=4");
  swept.acrossAxis = "Neighbours";
  swept.curves.back().points.back() = {};
  all.push_back(sweepFigure(swept));
  return all;
}

std::vector<Figure> resultExamples() {
  const ExperimentResult awkward = exampleResult(awkwardNames());
  const ExperimentResult many = exampleResult(plainNames(300));
  std::vector<Figure> all = figuresOf(awkward);
  all.insert(all.end(),
             {accuracyFigure(awkward, {{"mcmi", "MCMI, RBF SVM", 0.882}}), classSizesFigure(awkward.dataset),
              commonMistakesFigure(awkward, 0), confusionFigure(exampleResult(plainNames(2)), {0, 1}, {.shares = true}),
              confusionFigure(exampleResult(plainNames(21)), {0, 1}, {.threshold = 3}), confusionFigure(many, {0}),
              perClassFigure(many, ClassMeasure::Precision)});
  return all;
}

}  // namespace

const std::vector<std::string>& awkwardNames() {
  static const std::vector<std::string> kNames = {
      "a_b & <c>", "=1+1",
      "木材",      "cold-rolled steel strip with rolled-in scale, second production line, night shift",
      "1e5",       "bell\a and \xff"};
  return kNames;
}

std::vector<std::string> plainNames(int count) {
  std::vector<std::string> names;
  while (int(names.size()) < count) names.push_back("class " + std::to_string(names.size() + 1));
  return names;
}

ExperimentResult exampleResult(const std::vector<std::string>& classes) {
  constexpr int kTrials = 3;
  constexpr int kPerClass = 12;
  ExperimentResult result{.experiment = {.data = {"textures & <more>"}, .methods = {{"mcmi"}, {"mmcmi"}}},
                          .protocol = {.kind = Protocol::Kind::Folds, .folds = kTrials},
                          .dataset = {.classes = classes, .warnings = {"<script> is a class."}},
                          .methods = {{"mcmi", "MCMI"}, {"mmcmi", "MmCMI"}}};
  const int count = int(classes.size());
  for (int sample = 0; sample < count * kPerClass; ++sample)
    result.dataset.samples.push_back({"sample", sample / kPerClass});
  Random random(7);
  for (MethodResult& method : result.methods) {
    for (int fold = 0; fold < kTrials; ++fold) {
      TrialResult trial{.trainingSamples = count * 8,
                        .trainSeconds = 1 + random.uniform(),
                        .testSeconds = 0.2,
                        .learned = {randomSet({.layout = {.pyramid = true}}, random.next())}};
      for (int sample = fold; sample < count * kPerClass; sample += kTrials) {
        const int rank = random.uniform() < 0.8 ? 1 : 2 + int(random.below(count - 1));
        trial.outcomes.push_back({sample, (sample / kPerClass + rank - 1) % count, rank});
      }
      method.trials.push_back(std::move(trial));
    }
  }
  summarise(result);
  result.sweeps = {
      {.sweep = Sweep::parse("noise=0,5,10"),
       .curves = {{"MCMI", {{0.9, Interval{0.88, 0.92}}, {0.8, Interval{0.77, 0.83}}, {0.6, Interval{0.55, 0.65}}}},
                  {"MmCMI", {{0.89, Interval{0.87, 0.91}}, {0.75, Interval{0.72, 0.78}}, {0.5, Interval{0.45, 0.55}}}}},
       .axis = "Noise in the test images (σ, grey levels)"}};
  return result;
}

const StructureLab& exampleLab() {
  static const StructureLab kLab = [] {
    Dataset dataset{plainNames(kTextures.classes)};
    std::vector<Picture> pictures;
    for (int sample = 0; sample < kTextures.classes * kTextures.perClass; ++sample) {
      dataset.samples.push_back({std::to_string(sample), sample % kTextures.classes});
      pictures.push_back(syntheticPicture(kTextures, sample % kTextures.classes, sample));
    }
    return StructureLab(lbpw::testing::corpusOf(dataset, pictures), {}, 1);
  }();
  return kLab;
}

const InformationStudy& exampleStudy() {
  static const InformationStudy kStudy = studyInformation(exampleLab().corpus(), {.trials = 30});
  return kStudy;
}

RbmSummary exampleRbm() {
  RbmSummary rbm{.reconstructionErrors = {0.3, 0.2, 0.16, 0.15}, .epochs = 2, .hiddenBiases = std::vector<float>(8)};
  Random random(3);
  rbm.weights.assign(8, std::vector<float>(64));
  for (std::vector<float>& unit : rbm.weights) {
    for (float& weight : unit) weight = float(random.normal() / 3);
  }
  return rbm;
}

ClassMap exampleClassMap() {
  ClassMap map{.grey = texture(),
               .imageSize = {64, 64},
               .window = {16, 16},
               .left = {0, 16, 32, 48},
               .top = {0, 16, 32, 48},
               .labels = cv::Mat::zeros(4, 4, CV_32SC1),
               .confidence = cv::Mat(4, 4, CV_32FC1, 0.75),
               .classes = awkwardNames()};
  map.labels.colRange(2, 4) = 1;
  map.labels.at<int>(0, 3) = 2;
  map.labels.at<int>(3, 0) = 3;
  return map;
}

const std::vector<Figure>& everyFigure() {
  static const std::vector<Figure> kFigures = [] {
    std::vector<Figure> all;
    for (const auto& some :
         {structureExamples(), figuresOf(exampleStudy()), resultExamples(), studyExamples(), modelExamples()}) {
      all.insert(all.end(), some.begin(), some.end());
    }
    const StructureWorth worth = worthOfBits(exampleLab(), {{1, 0}, {0, 1}, {-2, 2}}, 0, {});
    all.push_back(bitWorthFigure(worth, awkwardNames().front(), exampleLab(), 0));
    all.push_back(tableFigure("summary", "Methods", summaryTable(exampleResult(awkwardNames()))));
    return all;
  }();
  return kFigures;
}

}  // namespace lbpw::testing
