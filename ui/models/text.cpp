#include "ui/models/text.hpp"

#include <QLocale>
#include <QTextDocument>
#include <algorithm>

#include "core/base/number_text.hpp"

namespace lbpw::ui {

QStringList qt(const std::vector<std::string>& texts) {
  QStringList list;
  for (const std::string& text : texts) list << qt(text);
  return list;
}

QString percentText(double share) { return qt(lbpw::percentText(share)); }
QString durationText(double seconds) { return qt(lbpw::durationText(seconds)); }

QString countText(std::size_t count, const QString& one, const QString& many) {
  return QLocale(QLocale::English).toString(qulonglong(count)) + ' ' + (count == 1 ? one : many);
}

QString sentencesText(const std::vector<std::string>& sentences) {
  constexpr std::size_t kMost = 3;
  QStringList lines;
  for (std::size_t line = 0; line < std::min(kMost, sentences.size()); ++line) lines << qt(sentences[line]);
  if (sentences.size() > kMost) lines << tr("… and %1 more.").arg(sentences.size() - kMost);
  return lines.join('\n');
}

QString bitsText(double bits) { return tr("%1 bits").arg(qt(fixedText(bits, 4))); }

QString plainTip(const QString& text) { return Qt::convertFromPlainText(text, Qt::WhiteSpaceNormal); }

}  // namespace lbpw::ui
