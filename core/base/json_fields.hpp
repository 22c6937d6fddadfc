#pragma once

#include <array>
#include <nlohmann/json.hpp>

#include "core/base/text.hpp"

namespace lbpw {

/// Writes `value` under `key`; an absent one leaves no key.
template <class T>
void putOptional(nlohmann::json& json, const char* key, const std::optional<T>& value) {
  if (value) json[key] = *value;
}

template <class T>
std::optional<T> getOptional(const nlohmann::json& json, const char* key) {
  return json.contains(key) ? std::optional(json.at(key).get<T>()) : std::nullopt;
}

/// What reading does about a key that is missing, unless its field is optional.
enum class MissingKey { Throws, TakesDefault };

/// "train_share" for "trainShare".
inline std::string keyOfField(std::string_view name) {
  std::string key;
  for (const char letter : name) key += (letter >= 'A' && letter <= 'Z' ? "_" : "") + std::string(1, letter);
  return lowerCased(key);
}

template <class T>
void putField(nlohmann::json& json, const std::string& key, const T& field) {
  if constexpr (requires { field.has_value(); })
    putOptional(json, key.c_str(), field);
  else
    json[key] = field;
}

template <class T>
void getField(const nlohmann::json& json, const std::string& key, MissingKey missing, T& field) {
  if constexpr (requires { field.has_value(); })
    field = getOptional<typename T::value_type>(json, key.c_str());
  else if (missing == MissingKey::Throws || json.get_ref<const nlohmann::json::object_t&>().contains(key))
    field = json.at(key).get<T>();
}

#define LBPW_PUT_FIELD(name) putField(json, keyOfField(#name), value.name);
#define LBPW_GET_FIELD(name) getField(json, keyOfField(#name), missing, value.name);
/// Defines `to_json` and `from_json`, with a key for each of these fields. Renaming one changes the files' format.
#define LBPW_JSON_FIELDS(Type, whenMissing, ...)                                                     \
  void to_json(nlohmann::json& json, const Type& value) {                                            \
    json = nlohmann::json::object();                                                                 \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(LBPW_PUT_FIELD, __VA_ARGS__))                           \
  }                                                                                                  \
  void from_json(const nlohmann::json& json, Type& value) { /* NOLINT(bugprone-macro-parentheses) */ \
    const MissingKey missing = MissingKey::whenMissing;                                              \
    value = {};                                                                                      \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(LBPW_GET_FIELD, __VA_ARGS__))                           \
  }

/// The enumerator at the place of `name` in `names`.
template <class Enum, std::size_t Count>
Enum enumeratorNamed(std::string_view name, const std::array<std::string_view, Count>& names, std::string_view what) {
  return Enum(indexOfName({names.begin(), names.end()}, name, what));
}

}  // namespace lbpw
