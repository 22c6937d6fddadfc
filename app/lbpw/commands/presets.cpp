#include <fmt/format.h>

#include "app/lbpw/flags/data_flags.hpp"
#include "app/lbpw/output/text.hpp"
#include "core/evaluation/preset.hpp"
#include "core/tasks/settings_json.hpp"
#include "ui/figures/export/command.hpp"

namespace lbpw::cli {
namespace {

Json presetJson(const Preset& preset) {
  Json settings = preset.experiment;
  settings.erase("data");
  return {{"name", preset.name},   {"title", preset.title},         {"summary", preset.summary},
          {"paper", preset.paper}, {"kind", pluralOf(preset.kind)}, {"settings", settings}};
}

std::string presetText(const Preset& preset) {
  Experiment speltOut = preset.experiment;
  speltOut.preset.clear();
  speltOut.data.path = "DATA";
  return fmt::format("{}: {}\n{}{}\nIt stands for:\n  {}\n", preset.name, preset.title, wrapped(preset.summary, 2),
                     wrapped("From " + preset.paper + ".", 2), commandFor(speltOut));
}

struct Presets : Command {
  using Command::Command;

  FlagGroup own{app, "Presets"};
  Option<std::string> name{own, {"NAME", "", "The preset whose settings to show"}};

  Answer execute(Run& /*run*/) const override {
    Answer answer;
    if (name) {
      const Preset& preset = findPreset(*name);
      answer.json["presets"].push_back(presetJson(preset));
      answer.text = presetText(preset);
      return answer;
    }
    TextTable table({"Preset", "For", "Made for"});
    for (const Preset& preset : allPresets()) {
      answer.json["presets"].push_back(presetJson(preset));
      table.add({preset.name, pluralOf(preset.kind), preset.title});
    }
    answer.text = table.text() + "\nlbpw presets NAME gives a preset's settings.\n";
    return answer;
  }
};

}  // namespace

Subcommand presetsCommand() {
  return {"presets", "List the papers' presets, or one preset's settings", "land-use", declare<Presets>};
}

}  // namespace lbpw::cli
