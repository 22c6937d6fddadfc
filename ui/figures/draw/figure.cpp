#include "ui/figures/draw/figure.hpp"

namespace lbpw::figures {

Figure::Figure(Content content) {
  content.id = safeId(content.id);
  content_ = std::make_shared<const Content>(std::move(content));
}

double Figure::heightFor(double width) const {
  if (content_->height) return content_->height(width);
  return std::max(std::min(width / aspect(), content_->mostHeight), content_->leastHeight);
}

Figure Figure::named(const std::string& id, const QString& title) const {
  return Figure({id, title, aspect(), content_->leastHeight, content_->mostHeight,
                 [original = *this](Canvas& canvas, const QRectF& area) { original.draw(canvas, area); },
                 [original = *this] { return original.table(); }, content_->height});
}

std::string safeId(std::string_view text) {
  constexpr std::size_t kLongestId = 80;
  std::string id;
  for (const char letter : text.substr(0, kLongestId)) {
    if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
      id += letter;
    } else if (letter >= 'A' && letter <= 'Z') {
      id += char(letter - 'A' + 'a');
    } else if (!id.empty() && id.back() != '-') {
      id += '-';
    }
  }
  if (id.ends_with('-')) id.pop_back();
  return id.empty() ? "figure" : id;
}

}  // namespace lbpw::figures
