#pragma once

#include <functional>
#include <mutex>

namespace lbpw {

/// A process-wide setting of another library. It has our value while any thread holds a lock on it, and the host's
/// value again after the last. The locks do not exclude each other.
class BorrowedSetting {
 public:
  using Restore = std::function<void()>;
  explicit BorrowedSetting(std::function<Restore()> change) : change_(std::move(change)) {}

  void lock();
  void unlock();

 private:
  std::function<Restore()> change_;
  Restore restore_;
  std::mutex mutex_;
  int holders_ = 0;
};

/// For a hook that a library lets us set but not read: `install` sets it to `hook`. `library` is any function of that
/// library.
BorrowedSetting borrowedHook(void* library, void* hook, const std::function<void()>& install);

template <class Setter, class Hook>
BorrowedSetting borrowedHook(Setter* set, Hook* hook) {
  return borrowedHook(reinterpret_cast<void*>(set), reinterpret_cast<void*>(hook), [=] { set(hook); });
}

}  // namespace lbpw
