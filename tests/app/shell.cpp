#include "tests/app/shell.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <opencv2/imgcodecs.hpp>

#include "core/dataset/synthetic.hpp"

namespace lbpw::testing {

Lbpw::Lbpw() {
  const SyntheticSpec spec{.classes = 3, .perClass = 8, .shape = {40, 40}};
  for (int label = 0; label < spec.classes; ++label) {
    for (int index = 0; index < spec.perClass; ++index) {
      cv::imwrite(folder_.file(fmt::format("data/{}/{}.png", char('a' + label), index)),
                  syntheticPicture(spec, label, index).frames.front());
    }
  }
}

Finished Lbpw::run(const std::string& script) const {
  const ScratchFolder streams;
  const std::filesystem::path file = streams.write(
      "script",
      fmt::format("set -e\nunset DISPLAY WAYLAND_DISPLAY QT_QPA_PLATFORM\nPATH='{}':$PATH\ncd '{}'\n{}\n",
                  std::filesystem::path(LBPW_PROGRAM).parent_path().native(), folder_.path().native(), script));
  const int status = std::system(fmt::format("bash '{0}' </dev/null >'{0}.out' 2>'{0}.err'", file.native()).c_str());
  return {WEXITSTATUS(status), contentsOf(file.native() + ".out"), contentsOf(file.native() + ".err")};
}

std::string Lbpw::succeed(const std::string& script) const {
  const Finished finished = run(script);
  if (finished.status != 0)
    throw std::runtime_error(fmt::format("{} gave {}: {}", script, finished.status, finished.err));
  return finished.out;
}

std::string Lbpw::refusal(const std::string& script) const {
  const Finished finished = run(script);
  EXPECT_THAT(finished.status, ::testing::AnyOf(1, 2)) << script;
  EXPECT_EQ(finished.out, "") << script;
  return finished.err;
}

}  // namespace lbpw::testing
