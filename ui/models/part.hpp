#pragma once

#include <QObject>
#include <QUndoStack>
#include <functional>

namespace lbpw::ui {

/// One part of what all views share. It only holds a value and says when that changes, on the GUI thread; jobs get
/// copies.
class Part : public QObject {
  Q_OBJECT

 signals:
  void changed();
};

template <class Value>
class Watched : public Part {
 public:
  const Value& operator()() const { return value_; }
  void set(Value value) {
    if constexpr (requires { value.operator==(value); } || std::is_scalar_v<Value>) {
      if (value == value_) return;
    }
    value_ = std::move(value);
    emit changed();
  }
  void change(const std::function<void(Value&)>& alter) {
    Value value = value_;
    alter(value);
    set(std::move(value));
  }

 private:
  friend class Workspace;  // It replaces all its parts before any of them says so.
  Value value_{};
};

/// Calls `redo` as a step that can be undone. Steps that follow each other with one `mergeId` become one.
void pushEdit(QUndoStack& history, const QString& title, std::function<void()> redo, std::function<void()> undo,
              int mergeId = -1);

}  // namespace lbpw::ui
