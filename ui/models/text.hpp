#pragma once

#include <QObject>
#include <QString>
#include <filesystem>
#include <string>
#include <vector>

#include "core/base/lists.hpp"

namespace lbpw::ui {

/// For text outside a QObject.
inline QString tr(const char* text) { return QObject::tr(text); }
inline QString qt(const std::string& text) { return QString::fromStdString(text); }
QStringList qt(const std::vector<std::string>& texts);
/// For showing only: a name that is not valid UTF-8 does not survive the way back.
inline QString shown(const std::filesystem::path& path) { return qt(path.string()); }
inline std::filesystem::path pathOf(const QString& text) { return text.toStdString(); }

/// "87.9%" for 0.879.
QString percentText(double share);
/// "40 ms", "3.2 s" or "4 min".
QString durationText(double seconds);
/// "1 class" or "2,100 classes".
QString countText(std::size_t count, const QString& one, const QString& many);
/// The first few, a line each, and how many more there are.
QString sentencesText(const std::vector<std::string>& sentences);
/// "0.0263 bits".
QString bitsText(double bits);
/// Tool tips guess at markup; this keeps a user's text as it is, and lets it wrap.
QString plainTip(const QString& text);

}  // namespace lbpw::ui
