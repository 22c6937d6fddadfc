#include "core/base/borrowed_setting.hpp"

#include <utility>
#include <vector>

#include "core/base/system.hpp"

namespace lbpw {

void BorrowedSetting::lock() {
  const std::scoped_lock guard(mutex_);
  if (holders_ == 0) restore_ = change_();
  ++holders_;
}

void BorrowedSetting::unlock() {
  const std::scoped_lock guard(mutex_);
  if (--holders_ == 0) restore_();
}

BorrowedSetting borrowedHook(void* library, void* hook, const std::function<void()>& install) {
  // Putting back the library's default would drop a hook of the host's. So the first call watches which variable
  // `install` changes, and from then on that variable is swapped.
  return BorrowedSetting([=, slot = static_cast<void**>(nullptr)]() mutable -> BorrowedSetting::Restore {
    if (slot != nullptr) return [slot, host = std::exchange(*slot, hook)] { *slot = host; };
    const std::span<void*> data = staticDataOf(library);
    const std::vector<void*> before(data.begin(), data.end());
    install();
    for (std::size_t word = 0; word < data.size(); ++word) {
      if (data[word] == hook && before[word] != hook)
        return [at = slot = &data[word], host = before[word]] { *at = host; };
    }
    return [] {};
  });
}

}  // namespace lbpw
