#pragma once

#include "core/select/selection.hpp"

namespace lbpw {

enum class CodeChoice {
  Learned,
  Fixed,  ///< The nearest neighbours, as in plain LBP.
  None,   ///< Filter responses alone.
};

/// The structures behind a segmenter's or an inspector's features.
struct CodeSettings {
  CodeChoice choice = CodeChoice::Learned;
  Selector selector = Selector::Mcmi;
  int bits = 5;           ///< Of each structure: 1 to `kMostBits`.
  std::string network;    ///< The file of a pretrained network that also has a say, or empty.
  std::string normalise;  ///< For that network; see `FrozenNetwork`.
  bool operator==(const CodeSettings&) const = default;

  static constexpr int kMostBits = 6;

  /// A selector's name, "fixed" or "filters", and then perhaps ":bits=N" and ":network=FILE". "auto" is the default.
  static CodeSettings parse(std::string_view text);
  std::string text() const;
  /// For instance "MCMI" or "Fixed codes".
  std::string title() const;
};

void validate(const CodeSettings& settings);

/// The learned choices with every selector that works from pair counts, then the fixed codes and the filters alone.
std::vector<CodeSettings> allCodeSettings();

}  // namespace lbpw
