#include "ui/figures/draw/figure.hpp"

#include <QRegularExpression>
#include <algorithm>

#include "ui/figures/draw/look.hpp"

namespace lbpw::figures {
namespace {

/// Renames what stands between the colons and commas of a title such as "Confusion: MCMI, MmCMI".
QString styledTitle(const QString& title, const FigureStyling& styling) {
  const LookScope scope({.styling = &styling});
  QStringList clauses = title.split(": ");
  for (QString& clause : clauses) {
    QStringList names = clause.split(", ");
    std::ranges::transform(names, names.begin(), shownName);
    clause = names.join(", ");
  }
  return clauses.join(": ");
}

}  // namespace

FigureStyling withNamesOf(FigureStyling styling, const NameKeys& keys) {
  const std::map<std::string, std::string> names = styling.names;
  for (const auto& [title, key] : keys) {
    const std::string method = key.substr(0, key.rfind(", run "));
    if (names.contains(method) && title.starts_with(method))
      styling.names.emplace(title, names.at(method) + title.substr(method.size()));
    if (names.contains(key)) styling.names[title] = names.at(key);
  }
  return styling;
}

Table styledTable(Table table, const FigureStyling& styling, const FigureShape& shape) {
  const auto nameOf = [](const std::vector<Cell>& row) {
    const std::string* name = row.empty() ? nullptr : std::get_if<std::string>(&row.front());
    return name ? *name : std::string();
  };
  std::erase_if(table.rows, [&](const std::vector<Cell>& row) { return shape.hidden.contains(nameOf(row)); });
  std::ranges::stable_sort(table.rows, {},
                           [&](const std::vector<Cell>& row) { return std::ranges::find(shape.order, nameOf(row)); });
  for (auto column = std::ssize(table.columns) - 1; column > 0; --column) {
    if (!shape.hidden.contains(table.columns[column])) continue;
    table.columns.erase(table.columns.begin() + column);
    if (column < std::ssize(table.best)) table.best.erase(table.best.begin() + column);
    for (std::vector<Cell>& row : table.rows) row.erase(row.begin() + column);
  }
  return renamedTable(std::move(table), styling);
}

Table renamedTable(Table table, const FigureStyling& styling) {
  const LookScope scope({.styling = &styling});
  const auto rename = [&](std::string& text) {
    if (styling.names.contains(text)) text = shownName(QString::fromStdString(text)).toStdString();
  };
  std::ranges::for_each(table.columns, rename);
  for (std::vector<Cell>& row : table.rows) {
    for (Cell& cell : row) {
      if (auto* text = std::get_if<std::string>(&cell)) rename(*text);
    }
  }
  return table;
}

Figure::Figure(Content content) {
  content.id = safeId(content.id);
  if (content.kind.empty()) content.kind = content.id;
  content_ = std::make_shared<const Content>(std::move(content));
}

double Figure::heightFor(double width) const {
  if (content_->height) return content_->height(width);
  return std::max(std::min(width / content_->aspect, content_->mostHeight), content_->leastHeight);
}

Figure Figure::named(const std::string& id, const QString& title) const {
  Content content = *content_;
  content.id = id;
  content.title = title;
  return Figure(std::move(content));
}

Figure Figure::keyed(const NameKeys& keys) const {
  if (empty() || keys.empty()) return *this;
  Content content = *content_;
  content.keys = keys;
  return Figure(std::move(content));
}

Figure Figure::styled(FigureStyling styling) const {
  if (empty() || styling == FigureStyling()) return *this;
  styling = withNamesOf(std::move(styling), keys());
  styling.shapes.try_emplace(kind());
  const auto kept = std::make_shared<const FigureStyling>(std::move(styling));
  const FigureShape* shape = &kept->shapes.at(kind());
  const auto enter = [kept, shape] { return LookScope({kept.get(), shape, look().leastTextSize, look().inventory}); };
  Content content{
      .id = id(), .title = styledTitle(title(), *kept), .kind = kind(), .isTable = isTable(), .listing = listing()};
  content.draw = [original = *this, enter](Canvas& canvas, const QRectF& area) {
    const LookScope scope = enter();
    original.draw(canvas, area);
  };
  content.table = [original = *this, kept, shape] { return styledTable(original.table(), *kept, *shape); };
  content.height = [original = *this, enter](double width) {
    const LookScope scope = enter();
    return original.heightFor(width);
  };
  return Figure(std::move(content));
}

std::vector<Figure> withoutEmpty(std::vector<Figure> figures) {
  std::erase_if(figures, [](const Figure& figure) { return figure.empty(); });
  return figures;
}

std::string safeId(std::string_view text) {
  constexpr std::size_t kLongestId = 80;
  static const QRegularExpression kGaps("[^A-Za-z0-9]+");
  const QString words = QString::fromLatin1(QByteArrayView(text.substr(0, kLongestId))).replace(kGaps, " ");
  const std::string id = words.trimmed().toLower().replace(' ', '-').toStdString();
  return id.empty() ? "figure" : id;
}

}  // namespace lbpw::figures
