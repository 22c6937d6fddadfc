#pragma once

// ThreadSanitizer cannot see how oneTBB and Qt pass work between threads, and would report each handover as a race.
// These tell it, and do nothing in any other build.
extern "C" [[gnu::weak]] void __tsan_release(const void* channel);
extern "C" [[gnu::weak]] void __tsan_acquire(const void* channel);

namespace lbpw {

/// What this thread has done so far happens before what follows a later `takeOver` of the same channel.
inline void handOver(const void* channel) {
  if (__tsan_release != nullptr) __tsan_release(channel);
}

inline void takeOver(const void* channel) {
  if (__tsan_acquire != nullptr) __tsan_acquire(channel);
}

}  // namespace lbpw
