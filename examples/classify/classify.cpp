// classify CLASS_FOLDERS FILE...: learns an MCMI structure and a classifier, and prints each file's class.
#include <iostream>
#include <lbpw/lbpw.hpp>

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  const lbpw::Experiment experiment{.data = {argv[1]}, .methods = {lbpw::MethodSpec::parse("mcmi:bits=8")}};
  const auto model = lbpw::Model::train(experiment, lbpw::corpusFor(experiment));
  const lbpw::Predictions found = model.predict(lbpw::listFiles({argv + 2, argv + argc}, false));
  for (const lbpw::Prediction& file : found.predictions) std::cout << model.trainingData().classes[file.label] << '\n';
}
