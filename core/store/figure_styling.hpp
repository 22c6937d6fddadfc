#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace lbpw {

/// An end that is absent follows the data.
struct AxisRange {
  std::optional<double> low;
  std::optional<double> high;
  bool operator==(const AxisRange&) const = default;
};

/// What the user made of one kind of figure. Series and rows go by their original names.
struct FigureShape {
  std::set<std::string> hidden;
  std::vector<std::string> order;  ///< Those not named here follow, in their own order.
  AxisRange keys;
  AxisRange values;
  bool operator==(const FigureShape&) const = default;
};

/// How a project's figures look.
struct FigureStyling {
  std::string font;                           ///< A family; empty for Arial.
  std::map<std::string, std::string> names;   ///< What methods and classes are called in every figure.
  std::map<std::string, FigureShape> shapes;  ///< By kind of figure, such as "accuracy".
  bool operator==(const FigureStyling&) const = default;
};

}  // namespace lbpw
