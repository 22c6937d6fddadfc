// The checksum stops accidents. These files have a right checksum around wrong contents, which must end in an Error or
// in a usable value, never in a crash.
#include "core/base/random.hpp"
#include "core/store/container.hpp"
#include "core/store/model_file.hpp"
#include "core/store/project_file.hpp"
#include "tests/core/store/stored.hpp"

namespace lbpw::testing {
namespace {

/// Changes one value, found by a random walk from the top, so that long lists do not take all the turns.
void mutateDocument(nlohmann::json& value, Random& random) {
  if (value.is_structured() && !value.empty()) {
    const auto child = std::next(value.begin(), std::ptrdiff_t(random.below(value.size())));
    if (random.below(10) == 0) {
      value.erase(child);
    } else {
      mutateDocument(*child, random);
    }
  } else if (value.is_binary() && !value.get_binary().empty()) {
    std::vector<std::uint8_t>& bytes = value.get_binary();
    const std::size_t place = random.below(bytes.size());
    random.below(3) == 0 ? bytes.resize(place) : void(bytes[place] = std::uint8_t(random.next()));
  } else {
    const nlohmann::json odd = {0, -1, 1, 7, 31, 1 << 30, -(1 << 30), 0.5, std::nan(""), "", "9x9", nullptr};
    value = odd[random.below(odd.size())];
  }
}

void fuzzStoredFile(const ContainerKind& kind, const std::string& name,
                    const std::function<void(const std::filesystem::path&)>& use) {
  const char* asked = std::getenv("LBPW_FUZZ_ROUNDS");
  const int rounds = asked != nullptr ? std::stoi(asked) : 60;
  nlohmann::json original;
  readContainer(kind, fixture(name), [&](const nlohmann::json& document, std::uint32_t) { original = document; });
  const ScratchFolder folder;
  int refused = 0;
  for (int round = 0; round < rounds; ++round) {
    Random random(deriveSeed(1, name, round));
    nlohmann::json document = original;
    mutateDocument(document, random);
    writeContainer(kind, std::move(document), folder.file(name));
    try {
      use(folder.file(name));
    } catch (const Error&) {
      ++refused;
    } catch (const std::exception& other) {
      ADD_FAILURE() << name << ", round " << round << ": " << other.what();
    }
  }
  EXPECT_GT(refused, 0) << name;
  EXPECT_LT(refused, rounds) << name;
}

}  // namespace

TEST(StoreFuzz, AMutatedModelIsRefusedOrPredictsOneOfItsClasses) {
  for (const auto& stored : storedScores()) {
    fuzzStoredFile(kModelContainer, stored.first, [](const std::filesystem::path& file) {
      const Model model = loadModel(file);
      model.learned();
      for (const Prediction& prediction : model.predict(listFiles({fixture("probe.png")}, false)).predictions) {
        EXPECT_LT(std::size_t(prediction.label), model.trainingData().classes.size());
      }
    });
  }
}

TEST(StoreFuzz, AMutatedProjectIsRefusedOrHasAWholeConfusionMatrix) {
  fuzzStoredFile(kProjectContainer, "project.lbpw", [](const std::filesystem::path& file) {
    for (const ExperimentResult& result : loadProject(file).results) {
      for (const MethodResult& method : result.methods) {
        EXPECT_EQ(method.confusion.size(), result.dataset.classes.size());
        pickFrequencies(method, std::nullopt);
      }
    }
  });
}

}  // namespace lbpw::testing
