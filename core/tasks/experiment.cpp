#include "core/tasks/experiment.hpp"

#include <array>

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace lbpw {

Sweep Sweep::parse(std::string_view text) {
  const std::size_t equals = text.find('=');
  Sweep sweep{plainName(text.substr(0, equals))};
  if (sweep.key == "classifier") sweep.key += ".kind";
  if (equals == std::string_view::npos) return sweep;
  for (const std::string& typed : splitAt(text.substr(equals + 1), ',')) {
    const std::size_t first = typed.find_first_not_of(' ');
    if (first == std::string::npos) throw Error("\"{}\" has an empty value. Write it as in bits=4,6,8.", text);
    const std::string value = typed.substr(first, typed.find_last_not_of(' ') + 1 - first);
    const std::optional<double> number = numberIn<double>(value);
    sweep.values.push_back(number ? fmt::format("{}", *number) : value);
  }
  return sweep;
}

std::string Sweep::text() const { return values.empty() ? key : fmt::format("{}={}", key, fmt::join(values, ",")); }

TaskSettings defaultSettingsOf(TaskKind task) {
  return std::array<TaskSettings, 4>{ClassifyTask(), SegmentTask(), InspectTask(), RegressTask()}.at(std::size_t(task));
}

void forEachSettingFile(Experiment& experiment, const std::function<void(std::filesystem::path&)>& visit) {
  const auto visitValue = [&](const std::string& name, std::string& value) {
    if (!namesFile(name) || value.empty()) return;
    std::filesystem::path file = value;
    visit(file);
    value = file.string();
  };
  const auto visitValues = [&](ParameterValues& values) {
    for (auto& [name, value] : values) visitValue(name, value);
  };
  std::ranges::for_each(experiment.methods, visitValues, &MethodSpec::values);
  if (experiment.reference) visitValues(experiment.reference->values);
  visitValues(experiment.shared);
  for (std::vector<Sweep>* varied : {&experiment.sweeps, &experiment.tunings}) {
    for (Sweep& sweep : *varied) {
      for (std::string& value : sweep.values) visitValue(sweep.key, value);
    }
  }
  auto* inspecting = std::get_if<InspectTask>(&experiment.task);
  if (inspecting != nullptr && !inspecting->region.path.empty()) visit(inspecting->region.path);
}

}  // namespace lbpw
