#include "core/features/learned_summary_json.hpp"

#include "core/base/json_arrays.hpp"
#include "core/base/json_fields.hpp"
#include "core/dataset/dataset_json.hpp"

namespace lbpw {
namespace {

constexpr std::array<std::string_view, 3> kStoredEncodings = {"ri", "rri", "origin"};

/// Whoever draws or counts with a stored structure may rely on it lying in its neighbourhood.
std::vector<Structure> storedStructures(const nlohmann::json& json, const Neighbourhood& neighbourhood) {
  auto structures = json.get<std::vector<Structure>>();
  for (const Structure& structure : structures) {
    for (const Neighbour& offset : structure) neighbourhood.indexOf(offset);
  }
  return structures;
}

}  // namespace

static void to_json(nlohmann::json& json, const RbmSummary& rbm) {
  const EllipseSampling& sampling = rbm.sampling;
  json = {{"points", sampling.points},
          {"a", sampling.a},
          {"b", sampling.b},
          {"ellipses", sampling.ellipses},
          {"encoding", kStoredEncodings.at(std::size_t(sampling.encoding))},
          {"reconstruction_errors", rbm.reconstructionErrors},
          {"epochs", rbm.epochs},
          {"weights", rbm.weights},
          {"hidden_biases", rbm.hiddenBiases}};
}

static void from_json(const nlohmann::json& json, RbmSummary& rbm) {
  const auto encoding = json.at("encoding").get<std::string>();
  rbm = {.sampling = {json.at("points"), json.at("a"), json.at("b"), json.at("ellipses"),
                      enumeratorNamed<EllipseSampling::Encoding>(encoding, kStoredEncodings, "encoding")},
         .reconstructionErrors = json.at("reconstruction_errors"),
         .epochs = json.at("epochs"),
         .weights = json.at("weights"),
         .hiddenBiases = json.at("hidden_biases")};
  requireConsistent(rbm.sampling.points > 0 && rbm.sampling.ellipses > 0);
  requireConsistent(rbm.weights.size() == rbm.hiddenBiases.size());
  for (const std::vector<float>& unit : rbm.weights) {
    requireConsistent(unit.size() == std::size_t(rbm.sampling.points) * std::size_t(rbm.sampling.ellipses));
  }
}

static void to_json(nlohmann::json& json, const BankSummary& bank) {
  const auto ifValidated = [&](double accuracy) { return bank.validated ? nlohmann::json(accuracy) : nullptr; };
  nlohmann::json parts = nlohmann::json::array();
  for (const BankPart& part : bank.parts) {
    parts.push_back({{"name", part.name},
                     {"pooling", part.pooling},
                     {"neighbourhood", part.neighbourhood.name()},
                     {"structures", part.structures},
                     {"codings", part.codings},
                     {"weight", part.weight},
                     {"accuracy_alone", ifValidated(part.accuracyAlone)}});
    putOptional(parts.back(), "voxels", part.neighbourhood.voxels);
  }
  json = {{"parts", parts}, {"validation_accuracy", ifValidated(bank.validationAccuracy)}};
  putOptional(json, "depends_on", bank.dependsOn);
  if (bank.numeric) json["accuracy_is_r2"] = true;
}

static void from_json(const nlohmann::json& json, BankSummary& bank) {
  bank = {.validated = !json.at("validation_accuracy").is_null(),
          .dependsOn = getOptional<std::vector<std::string>>(json, "depends_on"),
          .numeric = json.value("accuracy_is_r2", false)};
  if (bank.validated) bank.validationAccuracy = json.at("validation_accuracy");
  for (const nlohmann::json& part : json.at("parts")) {
    auto neighbourhood = Neighbourhood::parse(part.at("neighbourhood").get<std::string>());
    neighbourhood.voxels = getOptional<VoxelGrid>(part, "voxels");
    bank.parts.push_back({part.at("name"), part.at("pooling"), neighbourhood,
                          storedStructures(part.at("structures"), neighbourhood), part.at("weight"),
                          bank.validated ? part.at("accuracy_alone").get<double>() : 0, part.at("codings")});
    requireConsistent(bank.parts.back().codings.size() == bank.parts.back().structures.size());
  }
}

void to_json(nlohmann::json& json, const Neighbour& neighbour) {
  const auto& [dx, dy, dt, scale, kind, channel, strong] = neighbour;
  json = {dx, dy};
  if (dt != 0) json.push_back(dt);
  if (neighbour != Neighbour{dx, dy, dt})
    json = {dx, dy, dt, scale, neighbour.kindName(), channelNames()[int(channel)]};
}

void from_json(const nlohmann::json& json, Neighbour& neighbour) {
  neighbour = {json.at(0), json.at(1), json.size() > 2 ? json.at(2).get<int>() : 0};
  if (json.size() <= 3) return;
  neighbour.scale = json.at(3);
  neighbour.setKind(json.at(4).get<std::string>());
  neighbour.channel = Channel(indexOfName(channelNames(), json.at(5).get<std::string>(), "channel"));
}

void to_json(nlohmann::json& json, const PatternSpace& space) {
  json = {{"neighbourhood", space.neighbourhood.name()},
          {"layout", space.layout.name()},
          {"coding", nameOf(space.coding)},
          {"threshold", space.threshold},
          {"shared", space.shared},
          {"per_patch", space.perPatch}};
  putOptional(json, "voxels", space.neighbourhood.voxels);
  if (!space.neighbourhood.wide) return;
  json["wide"] = {{"clips", space.neighbourhood.timeRadius > 0},
                  {"colour", space.neighbourhood.colour},
                  {"thresholds", space.thresholds}};
}

void from_json(const nlohmann::json& json, PatternSpace& space) {
  space = {Neighbourhood::parse(json.at("neighbourhood").get<std::string>()),
           Layout::parse(json.at("layout").get<std::string>()),
           parseCoding(json.at("coding").get<std::string>()),
           json.at("threshold"),
           json.at("shared"),
           json.value("per_patch", 1)};
  requireConsistent(space.perPatch >= 1 && space.perPatch <= kMostPerPatch);
  space.neighbourhood.voxels = getOptional<VoxelGrid>(json, "voxels");
  if (!space.neighbourhood.wide) return;
  const nlohmann::json& wide = json.at("wide");
  space = space.suitedTo(wide.at("clips").get<bool>() ? MediaKind::Clip : MediaKind::Image);
  space.neighbourhood.colour = wide.at("colour");
  wide.at("thresholds").get_to(space.thresholds);
  requireConsistent(space.thresholds.empty() || space.thresholds.size() == space.neighbourhood.candidates().size());
}

void to_json(nlohmann::json& json, const StructureSet& set) {
  json = {{"space", set.space}, {"structures", set.structures}};
}

void from_json(const nlohmann::json& json, StructureSet& set) {
  json.at("space").get_to(set.space);
  set.structures = storedStructures(json.at("structures"), set.space.neighbourhood);
  requireConsistent(int(set.structures.size()) == set.space.structureCount());
  requireConsistent(!set.space.neighbourhood.wide || !set.space.thresholds.empty());
}

LBPW_JSON_FIELDS(LearnedSummary, Throws, grid, rbm, bank)

}  // namespace lbpw
