#include "ui/models/part.hpp"

#include <QUndoCommand>

namespace lbpw::ui {
namespace {

struct Edit : QUndoCommand {
  std::function<void()> forwards;
  std::function<void()> backwards;
  int mergeId = -1;

  void redo() override { forwards(); }
  void undo() override { backwards(); }
  int id() const override { return mergeId; }
  bool mergeWith(const QUndoCommand* next) override {
    forwards = static_cast<const Edit*>(next)->forwards;
    return true;
  }
};

}  // namespace

void pushEdit(QUndoStack& history, const QString& title, std::function<void()> redo, std::function<void()> undo,
              int mergeId) {
  auto* edit = new Edit;
  edit->setText(title);
  edit->forwards = std::move(redo);
  edit->backwards = std::move(undo);
  edit->mergeId = mergeId;
  history.push(edit);
}

}  // namespace lbpw::ui
