#include "core/dataset/pixel_input.hpp"

#include <nlohmann/json.hpp>

#include "core/base/error.hpp"
#include "core/codecs/decode.hpp"
#include "core/dataset/dataset_json.hpp"

namespace lbpw {

Picture PixelInput::open(const SampleSource& source, const Job& job, bool* uncertainScale) const {
  const Media media = openMedia(source, preprocessing, true, white, job);
  if (media.shape().frames > 1) throw Error("It is a clip; only still images have their pixels labelled.");
  if (uncertainScale != nullptr) *uncertainScale = media.scaleIsUncertain;
  return media.still();
}

void requireFullSize(const Preprocessing& preprocessing) {
  if (preprocessing.size || preprocessing.shortestSide) {
    throw Error("Images are segmented and inspected at their own size, so they cannot be resized.");
  }
}

void to_json(nlohmann::json& json, const PixelInput& input) {
  json = {{"preprocessing", preprocessingToJson(input.preprocessing)}, {"white", whiteLevelToJson(input.white)}};
}

void from_json(const nlohmann::json& json, PixelInput& input) {
  input = {preprocessingFromJson(json.at("preprocessing")), whiteLevelFromJson(json.at("white"))};
  validate(input.preprocessing);
  requireFullSize(input.preprocessing);
}

}  // namespace lbpw
