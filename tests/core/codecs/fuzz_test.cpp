#include <tiffio.h>

#include "core/base/random.hpp"
#include "core/codecs/decode.hpp"
#include "tests/core/codecs/written_files.hpp"
#include "tests/support/listed.hpp"

namespace lbpw::testing {
namespace {

std::string mutated(std::string bytes, Random& random) {
  constexpr std::string_view kTelling("\0\1\x7f\x80\xff\",;\t\r\n -9/\\", 16);
  for (std::size_t edits = 1 + random.below(4); edits > 0 && !bytes.empty(); --edits) {
    // Headers matter most.
    const std::size_t at = random.below(random.below(2) == 0 ? bytes.size() : std::min<std::size_t>(bytes.size(), 256));
    const std::size_t length = random.below(16);
    switch (random.below(8)) {
      case 0:
        bytes.resize(at);
        break;
      case 1:
        bytes.erase(at, length);
        break;
      case 2:
        bytes.insert(at, bytes.substr(random.below(bytes.size()), length));
        break;
      case 3:
      case 4:
        bytes[at] = char(random.next());
        break;
      default:
        bytes[at] = kTelling[random.below(kTelling.size())];
    }
  }
  return bytes;
}

class MutatedFiles : public ListingTest {
 protected:
  /// Reads many damaged copies of `file`, which is then put back. Anything but an Error fails the test.
  void fuzz(const std::filesystem::path& file, const std::function<void()>& read) {
    constexpr int kRounds = 300;
    const std::string sound = contentsOf(file);
    // The same damage in every run, unless --gtest_shuffle --gtest_repeat=N asks for a wider search.
    const int seed = GTEST_FLAG_GET(shuffle) ? ::testing::UnitTest::GetInstance()->random_seed() : 0;
    Random random(deriveSeed(seed, file.filename().string()));
    int refused = 0;
    for (int round = 0; round < kRounds; ++round) {
      std::filesystem::remove(file);  // Overwriting would wait for the disk.
      folder.write(file, mutated(sound, random));
      try {
        read();
      } catch (const Error&) {
        ++refused;
      }
    }
    folder.write(file, sound);
    EXPECT_GT(refused, 0) << file;
    EXPECT_NO_THROW(read()) << file;
  }
};

TEST_F(MutatedFiles, ThatListSamplesAreReadOrRefused) {
  folder.images({"images/1.bmp", "images/2.bmp"});
  const auto list = [&] { dataset(); };
  source.path =
      folder.write("list.csv", "path,label,group,split\r\nimages/1.bmp,\"a, é\",x,train\r\nimages/2.bmp,b,y,test\r\n");
  fuzz(source.path, list);
  source.labelMap = folder.write("map.csv", "from,to\n\"a, é\",c\nb,\n");
  fuzz(source.labelMap, list);
  source = {folder.file("000")};
  for (const auto& file :
       {folder.write("000/classes.txt", "2\na 0 1\nb 1 1\n"), folder.write("000/train.txt", "2\n1.ras 0\n2.bmp 1\n"),
        folder.write("000/test.txt", "1\n2.ras 1\n")}) {
    fuzz(file, list);
  }
}

TEST_F(MutatedFiles, ThatHoldPixelsAreReadOrRefused) {
  const cv::Mat colour = noiseImage(1, CV_8UC3, {9, 10});
  const std::vector<cv::Mat> frames = noiseFrames(4, CV_8U, {8, 6});
  ::testing::internal::CaptureStderr();
  for (const auto& file :
       {folder.image("a.png", colour), folder.image("a.jpg", colour), folder.image("a.bmp", colour),
        folder.image("a.ppm", colour), folder.image("a.ras", colour), folder.image("a.webp", colour),
        writeJpeg2000(folder.file("a.jp2"), {frames[0], frames[1]}, {}),
        folder.image("a.hdr", noiseImage(1, CV_32FC3, {9, 4})), folder.tiff("a.tif", frames),
        folder.tiff("b.tif", {noiseImage(1, CV_32FC3, {4, 4})}),
        folder.tiff("c.tif", {frames[0]}, {{TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_PALETTE}}), folder.video("a.avi", frames),
        folder.matlab("a.mat", frames), folder.matlab("b.mat", frames, MAT_FT_MAT5, MAT_COMPRESSION_ZLIB)}) {
    fuzz(file, [&] { openMedia(file, {}, true, {}); });
  }
  EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
}

}  // namespace
}  // namespace lbpw::testing
