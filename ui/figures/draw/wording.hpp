#pragma once

#include <QString>
#include <string>

#include "core/base/lists.hpp"
#include "core/base/number_text.hpp"

// How figures spell text and numbers. None of it depends on the locale.
namespace lbpw::figures {

/// A user's text on one line. Bytes that are not UTF-8, and characters that XML forbids, are replaced.
QString textOf(const std::string& utf8);
/// Stand around a subscript in a figure's text. They are invisible elsewhere, and `textOf` never lets them through.
constexpr QChar kLowerText(0x2063);
constexpr QChar kRaiseText(0x2064);
/// To be joined to other text: `"x" + subscript("i")`.
inline QString subscript(const QString& text) { return kLowerText + text + kRaiseText; }
/// With a true minus sign.
QString fixed(double value, int decimals);
/// Three significant digits, without an exponent.
QString significant(double value);
/// "87.9%" for 0.879.
QString percent(double share);
/// The highest bit first.
QString binaryText(std::uint32_t code, int bits);

}  // namespace lbpw::figures
