#include "core/store/container.hpp"

#include "core/base/json_arrays.hpp"
#include "tests/support/scratch.hpp"

namespace lbpw::testing {

class Container : public ::testing::Test {
 protected:
  nlohmann::json read(const ContainerKind& kind = kModelContainer) const {
    nlohmann::json found;
    readContainer(kind, file_, [&](const nlohmann::json& document, std::uint32_t) { found = document; });
    return found;
  }

  const ScratchFolder folder_;
  const std::filesystem::path file_ = folder_.file("kept");
  const nlohmann::json document_ = {{"name", "not UTF-8: \xff"},
                                    {"arrays", {packArray(std::vector{1.5F, -2.F}), packArray(std::vector<int>{})}},
                                    {"more", packArray(std::vector{0.1})}};
};

TEST_F(Container, GivesBackTextAndArrays) {
  writeContainer(kModelContainer, document_, file_);
  EXPECT_TRUE(read() == document_);
}

TEST_F(Container, NoticesEveryChangedByteAndEveryCut) {
  writeContainer(kModelContainer, document_, file_);
  const std::string whole = contentsOf(file_);
  for (std::size_t place = 0; place < whole.size(); ++place) {
    std::string changed = whole;
    changed[place] ^= 4;
    for (const std::string& bytes : {changed, whole.substr(0, place + 1 == whole.size() ? place : place + 1)}) {
      folder_.write("kept", bytes);
      EXPECT_THAT([&] { read(); }, ::testing::AllOf(refusesWith("damaged"), refusesWith(file_))) << place;
    }
  }
}

TEST_F(Container, SaysWhetherAFileIsMissingEmptyNewerOrForeign) {
  EXPECT_THAT([&] { read(); }, refusesWith("No such file"));
  folder_.write("kept", "");
  EXPECT_THAT([&] { read(); }, refusesWith("empty"));
  folder_.write("kept", "path,label\n");
  EXPECT_THAT([&] { read(); }, refusesWith("is not an LBP Workbench model"));
  writeContainer({kModelContainer.magic, "model", kModelContainer.version + 1}, document_, file_);
  EXPECT_THAT([&] { read(); }, refusesWith("kept comes from a newer"));
  EXPECT_THAT([&] { read(kProjectContainer); }, refusesWith("is a model, not a project"));
}

TEST_F(Container, RefusesDeepNesting) {
  nlohmann::json nested;
  for (int depth = 0; depth < 100; ++depth) nested = nlohmann::json::array({nested});
  writeContainer(kModelContainer, nested, file_);
  EXPECT_THAT([&] { read(); }, refusesWith("damaged"));
}

}  // namespace lbpw::testing
