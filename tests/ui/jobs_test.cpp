#include <gmock/gmock.h>

#include <QCoreApplication>
#include <QThread>
#include <atomic>
#include <latch>

#include "core/base/error.hpp"
#include "core/base/random.hpp"
#include "tests/ui/driver/waiting.hpp"
#include "ui/controllers/job_slot.hpp"

namespace lbpw::ui::testing {

using ::testing::ElementsAre;

TEST(JobQueue, ResultsArriveOnTheGuiThreadAndQueuedJobsKeepTheirOrder) {
  JobQueue jobs;
  std::vector<int> arrived;
  for (int number = 0; number < 5; ++number)
    jobs.start("Count", Lane::Queued, &jobs,
               thenDeliver([number](const Job&) { return number; },
                           [&](int value) {
                             EXPECT_EQ(QThread::currentThread(), qApp->thread());
                             arrived.push_back(value);
                           }));
  waitUntil([&] { return jobs.idle(); });
  EXPECT_THAT(arrived, ElementsAre(0, 1, 2, 3, 4));
}

TEST(JobQueue, AResultThatComesLateNeverReplacesANewerOne) {
  std::latch started(1);
  std::latch newerShown(1);
  JobQueue jobs;
  JobSlot slot(jobs, Lane::Instant);
  std::vector<std::string> shown;
  const auto slowAndDeaf = [&](const Job&) {
    started.count_down();
    newerShown.wait();
    return "old";
  };
  slot.run("Old", slowAndDeaf, [&](const char* value) { shown.emplace_back(value); });
  started.wait();
  slot.run(
      "New", [](const Job&) { return "new"; },
      [&](const char* value) {
        shown.emplace_back(value);
        newerShown.count_down();
      });
  waitUntil([&] { return jobs.idle(); });
  EXPECT_THAT(shown, ElementsAre("new"));
}

TEST(JobQueue, AFailureIsExplainedAndTheNextJobRuns) {
  JobQueue jobs;
  std::vector<std::pair<JobState, QString>> ends;
  const auto note = [&](const JobStatus& status) { ends.emplace_back(status.state, status.error); };
  jobs.start(
      "Fail", Lane::Queued, &jobs, [](const Job&) { throw Error("No such file."); }, note);
  jobs.start(
      "Work", Lane::Queued, &jobs, [](const Job&) {}, note);
  waitUntil([&] { return jobs.idle(); });
  EXPECT_THAT(ends,
              ElementsAre(std::pair{JobState::Failed, QString("No such file.")}, std::pair{JobState::Done, QString()}));
}

TEST(JobQueue, DestructionStopsAllWorkAndWaitsForIt) {
  for (int round = 0; round < 20; ++round) {
    const auto heldByJobs = std::make_shared<int>();
    {
      JobQueue jobs;
      for (int job = 0; job < round; ++job) {
        jobs.start("Endless", Lane(job % 3), &jobs, [heldByJobs](const RunningJob& task) {
          for (;; QThread::yieldCurrentThread()) task.throwIfCancelled();
        });
      }
    }
    EXPECT_EQ(heldByJobs.use_count(), 1);
  }
}

TEST(JobQueue, AJobCancelledWhileItWaitsEndsAtOnceAndNeverRuns) {
  std::latch release(1);
  std::atomic<bool> ran = false;
  JobQueue jobs;
  jobs.start("First", Lane::Queued, &jobs, [&](const RunningJob&) { release.wait(); });
  jobs.cancel(jobs.start("Second", Lane::Queued, &jobs, [&](const RunningJob&) { ran = true; }));
  waitUntil([&] { return jobs.active().size() == 1; });
  release.count_down();
  jobs.start("Third", Lane::Queued, &jobs, [](const RunningJob&) {});
  waitUntil([&] { return jobs.idle(); });
  EXPECT_FALSE(ran);
}

TEST(JobQueue, TimeLeftFollowsFromProgressOnceThereIsSome) {
  EXPECT_EQ((JobStatus{.state = JobState::Running, .fraction = 0.25, .seconds = 2}.secondsLeft()), 6);
  EXPECT_EQ((JobStatus{.state = JobState::Running, .fraction = 0, .seconds = 2}.secondsLeft()), std::nullopt);
}

TEST(JobQueue, UnderAStormOfRestartsAndVanishingOwnersOnlyTheLatestResultsArrive) {
  Random random(1);
  JobQueue jobs;
  std::array<std::unique_ptr<JobSlot>, 6> holders;
  std::array<int, 6> latest{};
  std::array<int, 6> received{};
  for (int round = 1; round <= 3000; ++round) {
    const std::size_t which = random.below(holders.size());
    if (!holders[which] || random.below(5) == 0) holders[which] = std::make_unique<JobSlot>(jobs, Lane(which % 3));
    latest[which] = round;
    const auto work = [round, steps = random.below(20)](const Job& job) {
      for (std::size_t step = 0; step < steps; ++step) job.report(double(step) / double(steps));
      return round;
    };
    holders[which]->run("Storm", work, [&, which](int value) {
      EXPECT_EQ(value, latest[which]);
      received[which] = value;
    });
    if (random.below(4) == 0) QCoreApplication::processEvents();
  }
  waitUntil([&] { return jobs.idle(); });
  EXPECT_EQ(received, latest);
}

}  // namespace lbpw::ui::testing
