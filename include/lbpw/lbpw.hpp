// The library's public face, in the namespace `lbpw`. Only this header and those that it brings in are installed, and
// they need nothing but OpenCV's core, fmt and nlohmann-json's declarations.
//
//   const lbpw::Experiment experiment{.methods = {lbpw::MethodSpec::parse("auto")}};
//   const auto model = lbpw::Model::train(experiment, images, labels);  // cv::Mat and class names
//   const std::string& name = model.trainingData().classes[model.predict(image).label];
//
// Every task goes the same way:
//
//   const auto experiment = lbpw::defaultExperiment(lbpw::MediaKind::Image, {"micrographs"}, lbpw::TaskKind::Segment);
//   const lbpw::AnyModel model = lbpw::trainModel(experiment, lbpw::corpusFor(experiment));
//   const lbpw::Predictions found = lbpw::predictAll(model, lbpw::listFiles({"new-images"}, false));
//
// A long call takes a `Job`, which receives its progress and can stop it. Failures are thrown as `Error`, whose message
// is a sentence for the user. The library changes no setting of its host for longer than a call lasts.
#pragma once

// `evidenceMap` and `classMap`: where in a sample an answer comes from.
#include "core/analysis/maps.hpp"
// `Error` and `Cancelled`.
#include "core/base/error.hpp"
// `toSegment` and `toInspect`: arrays and their masks as a dataset.
#include "core/dataset/labelled_arrays.hpp"
// `scoreModel` tests a kept model.
#include "core/evaluation/model_scoring.hpp"
// `findPreset` and `defaultExperiment`: ready-made settings.
#include "core/evaluation/preset.hpp"
// `corpusFor` reads an experiment's dataset; `runExperiment` compares its methods, with intervals and tests.
#include "core/evaluation/runner.hpp"
#include "core/evaluation/study.hpp"
// `saveModel` and `loadModel`.
#include "core/store/model_file.hpp"
// `Model`, `Regressor`, `Segmenter` and `Inspector`; `trainModel` and `predictAll` for any of them.
#include "core/tasks/any_model.hpp"
// `FeatureExtractor`: any method without a classifier.
#include "core/tasks/classify/feature_extractor.hpp"
