#pragma once

// The library's public face, in the namespace `lbpw`. Only this header and those that it brings in are installed, and
// they need nothing but OpenCV's core and nlohmann-json's declarations.
//
//   const lbpw::Experiment experiment{.methods = {lbpw::MethodSpec::parse("auto")}};
//   const auto model = lbpw::Model::train(experiment, images, labels);  // cv::Mat and class names
//   const std::string& name = model.trainingData().classes[model.predict(image).label];
//
// A long call takes a `Job`, which receives its progress and can stop it. Failures are thrown as `Error`, whose message
// is a sentence for the user. The library changes no setting of its host for longer than a call lasts.

// `evidenceMap` and `classMap`: where in a sample an answer comes from.
#include "core/analysis/maps.hpp"
// `Error` and `Cancelled`.
#include "core/base/error.hpp"
// `findPreset` and `defaultExperiment`: ready-made settings.
#include "core/evaluation/preset.hpp"
// `corpusFor` reads an experiment's dataset; `runExperiment` compares its methods, with intervals and tests.
#include "core/evaluation/runner.hpp"
// `FeatureExtractor`: any method without a classifier.
#include "core/tasks/classify/feature_extractor.hpp"
// `Model`: trains and predicts, on files or on arrays.
#include "core/tasks/classify/model.hpp"
// `saveModel` and `loadModel`.
#include "core/store/model_file.hpp"
