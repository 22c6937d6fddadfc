#include "core/base/borrowed_setting.hpp"

#include <dlfcn.h>
#include <link.h>

#include <span>
#include <utility>
#include <vector>

namespace lbpw {
namespace {

/// The static variables of the library that holds `function`, as words.
std::span<void*> staticDataOf(void* function) {
  struct Search {
    Dl_info library{};
    std::span<void*> data;
  } search;
  if (dladdr(function, &search.library) == 0) return {};
  const auto visit = [](dl_phdr_info* loaded, std::size_t, void* state) {
    auto& [library, data] = *static_cast<Search*>(state);
    if (loaded->dlpi_addr != reinterpret_cast<ElfW(Addr)>(library.dli_fbase)) return 0;
    for (const ElfW(Phdr) & segment : std::span(loaded->dlpi_phdr, loaded->dlpi_phnum)) {
      if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) == 0) continue;
      data = {static_cast<void**>(library.dli_fbase) + segment.p_vaddr / sizeof(void*),
              segment.p_memsz / sizeof(void*)};
    }
    return 1;
  };
  dl_iterate_phdr(visit, &search);
  return search.data;
}

}  // namespace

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
