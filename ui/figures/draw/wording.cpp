#include "ui/figures/draw/wording.hpp"

#include <QStringList>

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

QString offsetText(const Neighbour& offset, const Neighbourhood& neighbourhood) {
  const QString time = neighbourhood.timeRadius > 0 ? ", " + fixed(offset.dt, 0) : QString();
  return '(' + fixed(offset.dx, 0) + ", " + fixed(offset.dy, 0) + time + ')';
}

QString structureText(const Structure& structure, const Neighbourhood& neighbourhood) {
  QStringList offsets;
  for (const Neighbour& offset : structure) offsets << offsetText(offset, neighbourhood);
  return offsets.join(' ');
}

QString binaryText(std::uint32_t code, int bits) { return QString::number(code, 2).rightJustified(bits, '0'); }

}  // namespace lbpw::figures
