#include "ui/figures/draw/look.hpp"

#include <QRegularExpression>

#include "ui/figures/draw/wording.hpp"

namespace lbpw::figures {
namespace {

thread_local Look lookInForce;

}  // namespace

const Look& look() { return lookInForce; }

LookScope::LookScope(const Look& look) : QScopedValueRollback(lookInForce, look) {}

QString shownName(const QString& name) {
  if (const FigureStyling* styling = look().styling; styling && styling->names.contains(name.toStdString())) {
    if (look().inventory) look().inventory->names << name;
    static const QRegularExpression kLowered(R"(_\{([^{}]*)\})");
    return textOf(styling->names.at(name.toStdString())).replace(kLowered, subscript("\\1"));
  }
  for (const QString& joint : {QStringLiteral(" → "), QStringLiteral(" minus ")}) {
    if (const qsizetype at = name.indexOf(joint); at >= 0)
      return shownName(name.left(at)) + joint + shownName(name.mid(at + joint.size()));
  }
  if (look().inventory && !name.isEmpty()) look().inventory->names << name;
  return name;
}

void noteCramped(int texts) {
  if (look().inventory) look().inventory->cramped += texts;
}

}  // namespace lbpw::figures
