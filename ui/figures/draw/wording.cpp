#include "ui/figures/draw/wording.hpp"

#include <QStringList>
#include <algorithm>
#include <cmath>

namespace lbpw::figures {

QString textOf(const std::string& utf8) {
  QString text = QString::fromStdString(utf8);
  for (QChar& letter : text) {
    if (letter.category() == QChar::Other_Control || letter.unicode() >= 0xfffe) letter = ' ';
  }
  return text;
}

QString fixed(double value, int decimals) {
  const QString digits = QString::number(std::abs(value), 'f', decimals);
  return value < 0 && digits.toDouble() != 0 ? "−" + digits : digits;
}

QString significant(double value) {
  if (value == 0 || !std::isfinite(value)) return fixed(value, 0);
  return fixed(value, std::clamp(2 - int(std::floor(std::log10(std::abs(value)))), 0, 9));
}

QString percent(double share) { return fixed(100 * share, 1) + '%'; }

QString percentRange(const Interval& interval) {
  return fixed(100 * interval.low, 1) + " to " + fixed(100 * interval.high, 1);
}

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
