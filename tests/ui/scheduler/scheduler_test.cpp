#include "ui/controllers/scheduler.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <semaphore>

#include "core/base/error.hpp"
#include "core/base/random.hpp"

// Built with ThreadSanitizer, which fails the program on any race.
namespace lbpw::ui {

TEST(Scheduler, EveryJobEndsExactlyOnceAfterAllItsNews) {
  constexpr int kJobs = 1500;
  std::counting_semaphore<> woken(0);
  Scheduler scheduler([&] { woken.release(); });
  std::map<JobId, JobState> ends;
  int delivered = 0;
  const auto drain = [&] {
    for (const JobEvent& event : scheduler.takeEvents()) {
      EXPECT_FALSE(ends.contains(event.job));
      if (const auto* end = std::get_if<JobEnd>(&event.news)) ends[event.job] = end->state;
      if (const auto* delivery = std::get_if<Task::Delivery>(&event.news)) (*delivery)();
    }
  };

  Random random(1);
  for (int number = 0; number < kJobs; ++number) {
    const JobId id = scheduler.submit(Lane(random.below(3)), [&delivered, number](const Task& task) {
      {
        const std::jthread helper([&] { task.post([] {}); });
        task.report(0.5);
      }
      if (number % 7 == 0) throw Error("Refused.");
      task.post([&delivered, value = std::make_shared<int>(1)] { delivered += *value; });
    });
    if (random.below(3) == 0) scheduler.cancel(id - random.below(std::min<JobId>(id, 4)));
    if (random.below(5) == 0) drain();
  }
  while (ends.size() < kJobs) {
    woken.acquire();
    drain();
  }
  EXPECT_EQ(delivered, std::ranges::count_if(ends, [](const auto& end) { return end.second == JobState::Done; }));
  EXPECT_GT(delivered, 0);
}

TEST(Scheduler, DestructionStopsAllWorkAndWaitsForIt) {
  for (int round = 0; round < 20; ++round) {
    const auto heldByJobs = std::make_shared<int>();
    {
      Scheduler scheduler([] {});
      for (int job = 0; job < round; ++job)
        scheduler.submit(Lane(job % 3), [heldByJobs](const Task& task) {
          for (;; std::this_thread::yield()) task.throwIfCancelled();
        });
    }
    EXPECT_EQ(heldByJobs.use_count(), 1);
  }
}

}  // namespace lbpw::ui
