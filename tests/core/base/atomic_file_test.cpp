#include "core/base/atomic_file.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <ostream>

#include "tests/support/scratch.hpp"

namespace lbpw::testing {
namespace {

namespace fs = std::filesystem;

class AtomicFile : public ::testing::Test {
 protected:
  ScratchFolder folder;
  fs::path target = folder.write("model", "old");

  std::ptrdiff_t filesInFolder() const { return std::distance(fs::directory_iterator(folder.path()), {}); }
};

TEST_F(AtomicFile, ReplacesTheContentAndKeepsThePermissions) {
  const fs::perms ownerOnly = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(target, ownerOnly);
  writeAtomically(target, std::string("new\0\r\n", 6));
  EXPECT_EQ(contentsOf(target), std::string("new\0\r\n", 6));
  EXPECT_EQ(fs::status(target).permissions(), ownerOnly);
  EXPECT_EQ(filesInFolder(), 1);
}

TEST_F(AtomicFile, SweepsTheDraftsOfKilledRunsButNotOfLiveOnes) {
  const fs::path dead = folder.write(".lbpw-2147483647-0.part", "half");
  const fs::path live = folder.write(".lbpw-" + std::to_string(getpid()) + "-0.part", "half");
  writeAtomically(target, "new");
  EXPECT_FALSE(fs::exists(dead));
  EXPECT_TRUE(fs::exists(live));
}

TEST_F(AtomicFile, IsReplacedWithItsCompanionOrNotAtAll) {
  const fs::path rows = folder.write("rows", "old rows");
  const auto writeNew = [](std::ostream& stream) { stream << "new"; };
  EXPECT_THROW(writeAtomically(target, writeNew, rows, [](std::ostream&) { throw Cancelled(); }), Cancelled);
  EXPECT_EQ(contentsOf(target) + contentsOf(rows), "oldold rows");
  writeAtomically(target, writeNew, rows, writeNew);
  EXPECT_EQ(contentsOf(target) + contentsOf(rows), "newnew");
  EXPECT_EQ(filesInFolder(), 2);
}

TEST_F(AtomicFile, AFailingWriterLeavesTheOldFileAndNoOther) {
  const auto giveUp = [](std::ostream& stream) {
    stream << "half" << std::flush;
    throw Cancelled();
  };
  EXPECT_THROW(writeAtomically(target, giveUp), Cancelled);
  EXPECT_EQ(contentsOf(target), "old");
  EXPECT_EQ(filesInFolder(), 1);
}

TEST_F(AtomicFile, RunningOutOfRoomLeavesTheOldFile) {
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{1024, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  std::string message;
  try {
    writeAtomically(target, std::string(100'000, 'x'));
  } catch (const Error& failure) {
    message = failure.what();
  }
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(message, ::testing::HasSubstr("model: File too large"));
  EXPECT_EQ(contentsOf(target), "old");
  EXPECT_EQ(filesInFolder(), 1);
}

TEST_F(AtomicFile, AKillWhileWritingLeavesTheOldFile) {
  const auto die = [](std::ostream& stream) {
    stream << "half" << std::flush;
    std::raise(SIGKILL);
  };
  EXPECT_EXIT(writeAtomically(target, die), ::testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(contentsOf(target), "old");
}

TEST_F(AtomicFile, AReadOnlyFileIsNotReplaced) {
  fs::permissions(target, fs::perms::owner_read);
  EXPECT_THAT([&] { writeAtomically(target, "new"); }, refusesWith("model: Permission denied"));
  EXPECT_EQ(contentsOf(target), "old");
}

TEST_F(AtomicFile, ALinkStaysALinkToTheNewContent) {
  fs::create_symlink("model", folder.file("link"));
  writeAtomically(folder.file("link"), "new");
  EXPECT_TRUE(fs::is_symlink(folder.file("link")));
  EXPECT_EQ(contentsOf(target), "new");
}

TEST_F(AtomicFile, AMissingFolderOrAFolderAsTargetIsNamed) {
  EXPECT_THAT([&] { writeAtomically(folder.path() / "absent/file", "x"); }, refusesWith("absent/file: No such file"));
  EXPECT_THAT([&] { writeAtomically(folder.path(), "x"); }, refusesWith("Is a directory"));
}

TEST_F(AtomicFile, NumbersIgnoreADecimalCommaLocale) {
  struct DecimalComma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
  };
  const std::locale before = std::locale::global(std::locale(std::locale::classic(), new DecimalComma));
  writeAtomically(target, [](std::ostream& stream) { stream << 1.5; });
  std::locale::global(before);
  EXPECT_EQ(contentsOf(target), "1.5");
}

}  // namespace
}  // namespace lbpw::testing
