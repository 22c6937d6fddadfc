// How OpenBLAS is kept in hand: its threads, its kernels and its memory.

#include <hwy/targets.h>
#include <sys/mman.h>

#include <condition_variable>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "core/base/borrowed_setting.hpp"
#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/base/system.hpp"

extern "C" int openblas_get_num_threads();
extern "C" void openblas_set_num_threads(int threads);
extern "C" const char* openblas_get_corename();
extern "C" [[gnu::weak]] void gotoblas_dynamic_init();
extern "C" [[gnu::weak]] void gotoblas_dynamic_quit();

namespace lbpw {
namespace {

BorrowedSetting& oneBlasThread() {
  static BorrowedSetting setting([] {
    const int host = openblas_get_num_threads();
    if (host > 1) openblas_set_num_threads(1);
    return [host] {
      if (host > 1) openblas_set_num_threads(host);
    };
  });
  return setting;
}

/// The work areas of OpenBLAS: each call that is under way has one. OpenBLAS itself asks the system for a new one
/// again and again until it gets it. Here a call that finds no room waits for another's, and throws if there is none.
class BlasBuffers {
 public:
  /// It is never destroyed, as OpenBLAS calls from before `main` until after it.
  static BlasBuffers& all() {
    static auto* const buffers = new BlasBuffers;
    return *buffers;
  }

  /// `allocate` is OpenBLAS's own way, which is safe where memory has no limit.
  void* take(const std::function<void*()>& allocate) {
    std::unique_lock lock(mutex_);
    if (idle_.empty()) {
      idle_.reserve(lent_ + 1);
      const std::optional<std::uint64_t> limit = memoryLimit();
      if (void* fresh = limit ? mapWithin(*limit) : allocate()) idle_.push_back(fresh);
      if (idle_.empty() && lent_ == heldHere_) throw OutOfMemory();
      returned_.wait(lock, [&] { return !idle_.empty(); });
    }
    ++lent_;
    ++heldHere_;
    void* buffer = idle_.back();
    idle_.pop_back();
    return buffer;
  }

  /// Returns whether the buffer is one of these.
  bool giveBack(void* buffer) {
    if (heldHere_ == 0) return false;
    const std::scoped_lock lock(mutex_);
    --lent_;
    --heldHere_;
    idle_.push_back(buffer);
    returned_.notify_one();
    return true;
  }

 private:
  /// A buffer that only adds speed must leave half of the limit free for the work itself.
  void* mapWithin(std::uint64_t limit) const {
    constexpr std::size_t kBytes = std::size_t{129}
                                   << 20;  // Its BUFFER_SIZE on x86-64, and a margin. Others need less.
    if (heldHere_ < lent_ && memoryInUse() + kBytes > limit / 2) return nullptr;
    void* start = mmap(nullptr, kBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? nullptr : start;
  }

  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<void*> idle_;
  std::size_t lent_ = 0;
  static inline thread_local std::size_t heldHere_ = 0;
};

template <class Function>
Function* openblasOwn(const char* name) {
  return reinterpret_cast<Function*>(hiddenSymbol(name));
}

}  // namespace

SerialBlas::SerialBlas() { oneBlasThread().lock(); }

SerialBlas::~SerialBlas() { oneBlasThread().unlock(); }

void useFastestBlas() {
  // Only a build that exports these two can be restarted. With any other, OPENBLAS_CORETYPE does the same.
  const std::int64_t targets = hwy::SupportedTargets();
  if (gotoblas_dynamic_init == nullptr || gotoblas_dynamic_quit == nullptr ||
      openblas_get_corename() != std::string_view("Prescott") || (targets & HWY_AVX2) == 0 ||
      std::getenv("OPENBLAS_CORETYPE") != nullptr)
    return;
  setenv("OPENBLAS_CORETYPE", (targets & HWY_AVX3) != 0 ? "SkylakeX" : "Haswell", 0);
  gotoblas_dynamic_quit();
  gotoblas_dynamic_init();
  unsetenv("OPENBLAS_CORETYPE");
}

// OpenBLAS calls these three through the dynamic linker, which finds ours first.

extern "C" [[gnu::visibility("default")]] void* blas_memory_alloc(int caller) {
  constexpr int kItsOwnThread = 2;  // It keeps its buffer for good, so no call may wait for that.
  const auto allocate = [&] { return openblasOwn<void*(int)>("blas_memory_alloc")(caller); };
  return caller == kItsOwnThread ? allocate() : BlasBuffers::all().take(allocate);
}

extern "C" [[gnu::visibility("default")]] void blas_memory_free(void* buffer) {
  if (!BlasBuffers::all().giveBack(buffer)) openblasOwn<void(void*)>("blas_memory_free")(buffer);
}

/// As it is loaded, OpenBLAS starts this many threads, each with a buffer. We use none of them.
extern "C" [[gnu::visibility("default")]] int openblas_num_threads_env() {
  return &kOwnsAllThreads != nullptr || memoryLimit() ? 1 : openblasOwn<int()>("openblas_num_threads_env")();
}

}  // namespace lbpw
