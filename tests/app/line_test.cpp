#include "tests/app/shell.hpp"
#include "tests/support/task_scenes.hpp"

namespace lbpw::testing {

TEST_F(Lbpw, AScriptChecksPartsAndAKilledWatcherGoesOnWhereItWas) {
  writeTaskScenes(TaskKind::Inspect, folder_.path() / "parts", 6);
  succeed("lbpw train parts -o m.lbpm");
  EXPECT_EQ(run("lbpw predict m.lbpm parts/good --check --threshold 100").status, 0);
  EXPECT_EQ(run("lbpw predict m.lbpm parts/good absent.png --check --threshold 100").status, 3);
  EXPECT_EQ(run("lbpw predict m.lbpm parts/spot --check").status, 3);
  EXPECT_EQ(run("ls parts/good/* | lbpw predict m.lbpm - --check --threshold 100").status, 0);
  EXPECT_EQ(run("ls parts/spot/* | lbpw predict m.lbpm - --check").status, 3);
  EXPECT_EQ(run("lbpw predict m.lbpm - --check </dev/null").status, 3);
  EXPECT_THAT(refusal("lbpw predict m.lbpm"), HasSubstr("PATH is required"));

  const std::string lines = succeed(R"sh(
    mkdir in
    watch_for() {
      lbpw predict m.lbpm --watch in -o rows.csv & watcher=$!
      cp parts/$1/* in
      for try in $(seq 600); do [ "$(cat rows.csv 2>/dev/null | wc -l)" -gt $2 ] && break; sleep 0.1; done
      kill -9 $watcher; wait $watcher || true
    }
    watch_for good 8
    watch_for spot 12)sh");
  EXPECT_EQ(std::ranges::count(lines, '\n'), 12);
  EXPECT_EQ(succeed("cut -d, -f1 rows.csv | sort -u | wc -l; wc -l <rows.csv"), "13\n13\n");
}

}  // namespace lbpw::testing
