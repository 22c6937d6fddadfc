#include "ui/figures/export/latex_text.hpp"

#include <QRegularExpression>
#include <map>

#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {
namespace {

using LatexSpellings = std::map<char32_t, QString>;

/// `commands` has one for each of `letters`, with spaces between.
void addSpellings(LatexSpellings& all, std::u32string_view letters, const QString& commands, const QString& frame) {
  for (std::size_t place = 0; const QString& command : commands.split(' '))
    all[letters.at(place++)] = frame.arg(command);
}

LatexSpellings latexSpellings() {
  LatexSpellings all;
  addSpellings(all, U"&%$#_{}", "& % $ # _ { }", "\\%1");
  // Brackets and stars would be options of the line break before them.
  addSpellings(all, U"[*–—‘’“”„", "[ * -- --- ` ' `` '' ,,", "{%1}");
  addSpellings(
      all, U"~^<>|\\`…°§©†ßæÆœŒøØłŁı",
      "textasciitilde textasciicircum textless textgreater textbar textbackslash ` dots textdegree S copyright "
      "dag ss ae AE oe OE o O l L i",
      "\\%1{}");
  addSpellings(all, U"×±·≤≥≈≠→←∞÷√µ", "times pm cdot leq geq approx neq rightarrow leftarrow infty div surd mu",
               "$\\%1$");
  addSpellings(all, U"αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
               "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi "
               "chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega",
               "$\\%1$");
  addSpellings(all, U"⁰¹²³⁴⁵⁶⁷⁸⁹", "0 1 2 3 4 5 6 7 8 9", "\\textsuperscript{%1}");
  addSpellings(all, U"₀₁₂₃₄₅₆₇₈₉", "0 1 2 3 4 5 6 7 8 9", "\\textsubscript{%1}");
  addSpellings(all, U"½¼¾⅛−\u00a0\"", "1/2 1/4 3/4 1/8 $-$ ~ \\texttt{\"}", "%1");
  return all;
}

QString latexLetter(char32_t code) {
  static const LatexSpellings kSpellings = latexSpellings();
  if (const auto found = kSpellings.find(code); found != kSpellings.end()) return found->second;
  QString letter = QString::fromUcs4(&code, 1);
  if (code < 127) return letter;
  const QString parts = letter.normalized(QString::NormalizationForm_D);
  const qsizetype accent =
      QStringView(u"\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327")
          .indexOf(parts.back());
  if (parts.size() == 2 && parts.front().unicode() < 127 && parts.front().isLetter() && accent >= 0)
    return QString("\\%1{%2}").arg(QString("`'^~=u.\"rHvdc").at(accent)).arg(parts.front());
  return QString("{\\ifdefined\\Uchar %1\\else[U+%2]\\fi}").arg(letter, QString::number(code, 16).toUpper());
}

}  // namespace

std::string latexText(const std::string& utf8) {
  QString escaped;
  for (const char32_t code : textOf(utf8).normalized(QString::NormalizationForm_C).toStdU32String()) {
    // Two of these would join into a dash or a quotation mark.
    if ((code == '-' || code == '\'' || code == ',') && escaped.endsWith(QChar(char16_t(code))))
      escaped += "{\\kern0pt}";
    escaped += latexLetter(code);
  }
  return escaped.toStdString();
}

std::string latexNumber(std::string number) {
  static const QRegularExpression kExponent(R"(e\+?(-?)0*(\d+))");
  if (number.starts_with('-')) number.replace(0, 1, "$-$");
  return QString::fromStdString(number).replace(kExponent, R"(${}\times10^{\1\2}$)").toStdString();
}

}  // namespace lbpw::figures
