#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {

QString textOf(const std::string& utf8) {
  QString text = QString::fromStdString(utf8);
  for (QChar& letter : text) {
    if (letter.category() == QChar::Other_Control || letter.unicode() >= 0xfffe) letter = ' ';
  }
  return text.remove(kLowerText).remove(kRaiseText);
}

QString fixed(double value, int decimals) { return QString::fromStdString(fixedText(value, decimals)); }
QString significant(double value) { return QString::fromStdString(significantText(value)); }
QString percent(double share) { return QString::fromStdString(percentText(share)); }

QString binaryText(std::uint32_t code, int bits) { return QString::number(code, 2).rightJustified(bits, '0'); }

}  // namespace lbpw::figures
