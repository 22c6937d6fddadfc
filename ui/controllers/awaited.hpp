#pragma once

#include <tuple>

#include "ui/controllers/job_slot.hpp"

namespace lbpw::ui {

/// A value that a job computes from some inputs. A view asks for it at every refresh, and refreshes on `ended`.
template <class Value, class... Inputs>
class Awaited : public JobSlot {
 public:
  Awaited(JobQueue& queue, Lane lane) : JobSlot(queue, lane) {
    connect(this, &JobSlot::failed, this, [this](const QString& reason) { problem_ = reason; });
  }

  /// The value for `inputs`, or null while `work` is computing it or if that failed.
  /// `inputs` must name all that the value depends on.
  template <class Work>
  const Value* get(const std::tuple<Inputs...>& inputs, const QString& title, Work work) {
    if (inputs_ != inputs) {
      inputs_ = inputs;
      fresh_ = false;
      problem_.clear();
      run(title, std::move(work), [this](Value value) {
        value_ = std::move(value);
        fresh_ = true;
      });
    }
    return fresh_ ? latest() : nullptr;
  }

  /// The last value to arrive, perhaps for earlier inputs.
  const Value* latest() const { return value_ ? &*value_ : nullptr; }
  /// Why there is no value, or empty while one is on its way.
  const QString& problem() const { return problem_; }

  /// The next `get` starts afresh.
  void forget() {
    cancel();
    inputs_.reset();
    value_.reset();
    fresh_ = false;
    problem_.clear();
    emit ended();
  }

 private:
  std::optional<std::tuple<Inputs...>> inputs_;
  std::optional<Value> value_;
  bool fresh_ = false;
  QString problem_;
};

}  // namespace lbpw::ui
