#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/lbpw/commands/prediction_stream.hpp"
#include "app/lbpw/flags/experiment_flags.hpp"
#include "app/lbpw/flags/figure_flags.hpp"
#include "app/lbpw/flags/model_flags.hpp"
#include "app/lbpw/flags/pixel_flags.hpp"
#include "app/lbpw/output/console.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/analysis/timeline.hpp"
#include "core/base/atomic_file.hpp"
#include "core/codecs/names.hpp"
#include "core/store/prediction_file.hpp"
#include "core/tasks/classify/model_report.hpp"
#include "ui/figures/plots/model_figures.hpp"
#include "ui/figures/plots/size_figures.hpp"

namespace lbpw::cli {
namespace {

struct Predict : Command {
  using Command::Command;

  FilesFlags files{
      app, "Files, or folders to search; or - to read paths from standard input and answer each with a line of JSON"};
  FlagGroup line{app, "Production line"};
  PathOption watch{line, {"--watch", "DIR", "Answer each file that comes into this folder; --output keeps the rows"}};
  Flag check{line, {"--check", "", "Exit with status 3 unless an inspector finds every input good"}};
  FlagGroup classifying{app, "Classifiers"};
  Flag details{classifying,
               {"--details", "", "Add the nearest training samples, and in JSON every class's probability"}};
  Option<double> toleratedError{
      classifying,
      {"--tolerated-error", "RATE", "Mark answers for review, so that at most this share of the rest is wrong"},
      rateIn};
  PixelFlags pixels{app};
  Option<double> falseAlarms{pixels, kFalseAlarmsFlag, rateIn};
  Option<double> threshold{pixels, {"--threshold", "SCORE", "A defect has a higher score (the model's)"}};
  FlagGroup video{app, "Timeline of one video"};
  Flag timeline{video,
                {"--timeline", "", "Classify it window by window (a model of images always goes frame by frame)"}};
  Option<int> window{video, {"--window", "FRAMES", "The length of a window (that of the training clips)"}, countIn};
  Option<int> stride{video, {"--stride", "FRAMES", "The step between windows (half a window, or 1)"}, countIn};
  FigureFlags drawings{app};

  AnyModel loadedModel(Run& run) const {
    const AnyModel model = files.load(run);
    const TaskKind task = taskKindOf(model);
    if (!labelsPixels(task)) refuseForTask(task, {pixels.flagsBut()});
    if (task != TaskKind::Classify) refuseForTask(task, {{&toleratedError}, video.flagsBut()});
    if (labelsPixels(task)) refuseForTask(task, {classifying.flagsBut(), {&files.frames}});
    if (task != TaskKind::Segment) refuseForTask(task, {pixels.segmenting.flagsBut()});
    if (task == TaskKind::Inspect || task == TaskKind::Regress) refuseForTask(task, {drawings.flagsBut()});
    if (task != TaskKind::Inspect) refuseForTask(task, {{&falseAlarms, &threshold, &check}});
    return task == TaskKind::Inspect ? adjusted(std::get<Inspector>(model)) : model;
  }

  Inspector adjusted(Inspector model) const {
    refuseTogether(falseAlarms, {{&threshold}});
    if (falseAlarms) model = model.withFalseAlarmRate(*falseAlarms);
    if (threshold) model = model.withThreshold(*threshold);
    return pixels.minArea ? model.withSizes(*pixels.minArea, model.pixelSize()) : model;
  }

  PredictionStyle styleFor(const AnyModel& model) const {
    if (!toleratedError) return {details.given()};
    const Validation& validation = std::get<Model>(model).validation();
    printMessage(reviewSentence(validation, *toleratedError));
    return {details.given(), validation.reviewRule(*toleratedError)};
  }

  void finish(const AnyModel& model, const Predictions& found, const PredictionStyle& style, Answer& answer) const {
    files.finish(model, found, style.review, answer);
    if (const Model* kept = sampleModelOf(model)) reportDrift(*kept, found.predictions, answer);
    const std::size_t count = found.predictions.size();
    if (files.output)
      answer.text = fmt::format("Wrote {} to {}\n", countOf(count, "prediction"), files.output->string());
    for (const PathOption* folder : {&pixels.maps, &pixels.probabilities}) {
      if (*folder) answer.text += fmt::format("Wrote {} to {}\n", countOf(count, "map"), folder->get().string());
    }
  }

  void reportObjects(const ClassLegend& legend, std::span<const Prediction> found, Answer& answer, Run& run) const {
    const std::vector<SizeDistribution> sizes = sizeDistributions(found);
    reportSizes(legend, sizes, answer);
    if (pixels.objects) {
      writeAtomically(*pixels.objects, objectsCsv(legend, found));
      answer.text += fmt::format("Wrote the objects to {}\n", pixels.objects->string());
    }
    const auto draw = [&] {
      std::vector<figures::Figure> all = figures::sizeFigures(sizes, legend);
      std::ranges::move(figures::sharesOverTimeFigures(found, legend), std::back_inserter(all));
      return all;
    };
    drawings.save(draw, answer, run, run.job.quiet());
  }

  Answer followVideo(const Model& model, const Sample& clip, const PredictionStyle& style, Run& run) const {
    const Timeline found =
        timelineOf(model, clip.source(), {window, stride}, run.job.part(0, 0.95, "Classifying frames"));
    Answer answer = predictionsAnswer(model, found.found.predictions, style);
    TextTable table({"From frame", "To frame", "Label", "Confidence"});
    for (const auto& [frames, label, confidence] : found.segments()) {
      table.add({std::to_string(frames.first), std::to_string(frames.first + frames.count - 1), found.classes[label],
                 percentText(confidence)});
      answer.json["segments"].push_back({{"frame", frames.first},
                                         {"frames", frames.count},
                                         {"label", found.classes[label]},
                                         {"confidence", confidence}});
    }
    answer.text = table.text();
    drawings.save([&] { return std::vector{figures::timelineFigure(found)}; }, answer, run,
                  run.job.part(0.95, 1, "Drawing"));
    finish(model, found.found, style, answer);
    return answer;
  }

  int statusFor(bool allGood) const { return check.given() && !allGood ? 3 : 0; }

  Answer stream(const AnyModel& model, const PredictionStyle& style, const PixelRequest& request, Run& run) const {
    if (files.paths.size() > (watch ? 0U : 1U) || (files.output && !watch) || pixels.objects || drawings.folder ||
        timeline.given() || window || stride) {
      throw UsageError(
          "With - or --watch each answer is one line on standard output. They take no other path, no --objects or "
          "--figures, and no timeline; - takes no --output.");
    }
    refuseTogether(watch, {{&check, &files.frames}});
    const StackOptions stack = files.stacks.options();
    if (watch)
      answerFolder(model, style, request,
                   {.folder = *watch, .log = files.output.get(), .review = style.review, .stack = stack}, run);
    return {Json(), "", statusFor(answerStandardInput(model, style, request, stack, run))};
  }

  Answer execute(Run& run) const override {
    const AnyModel model = loadedModel(run);
    const PredictionStyle style = styleFor(model);
    const PixelRequest request = pixels.request(model, drawings.folder.given());
    const bool timelineAsked = timeline.given() || window || stride || (drawings.folder && !request.objects);
    if (watch || std::ranges::count(files.paths, "-") > 0) return stream(model, style, request, run);

    for (const PathOption* folder : {&pixels.maps, &pixels.probabilities, &drawings.folder}) {
      if (*folder) run.files.writesInto(folder->get());
    }
    const Dataset inputs = files.list(model, run);
    if (pixels.objects) run.files.writes(*pixels.objects);
    drawings.plan(run);
    const auto isOneVideo = [&] {
      return inputs.samples.size() == 1 && hasSeveralFrames(inputs.samples.front().source());
    };
    if (timelineAsked && !isOneVideo()) {
      throw Error(fmt::format("A timeline and its figure are of one video that can be read, which {} is not.",
                              fmt::join(files.paths, ", ")));
    }
    planMaps(model, inputs, request, run.files);
    const Predictions found = timelineAsked ? Predictions() : predictAll(model, inputs, run.job, request);
    // Asked only of a file that was no use as an image, so that no image is decoded twice.
    const auto* classifier = std::get_if<Model>(&model);
    if (classifier &&
        (timelineAsked || (found.predictions.empty() && classifier->kind() == MediaKind::Image && isOneVideo())))
      return followVideo(*classifier, inputs.samples.front(), style, run);
    Answer answer = predictionsAnswer(model, found.predictions, style);
    answer.status = statusFor(areAllGood(found));
    if (const auto* segmenter = std::get_if<Segmenter>(&model))
      reportSharesOverTime(segmenter->legend(), found.predictions, answer);
    finish(model, found, style, answer);
    if (request.objects) reportObjects(std::get<Segmenter>(model).legend(), found.predictions, answer, run);
    return answer;
  }
};

}  // namespace

Subcommand predictCommand() {
  return {"predict", "Apply a model to new files", "textures.lbpm new-images -o labels.csv", declare<Predict>};
}

}  // namespace lbpw::cli
