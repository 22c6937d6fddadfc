#include "tests/support/sample_files.hpp"

#include <tiffio.h>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/videoio.hpp>

#include "core/base/random.hpp"

namespace lbpw::testing {

cv::Mat noiseImage(int seed, int type, cv::Size size) {
  cv::Mat pixels(size, type);
  const double limit = pixels.depth() == CV_8U ? 256 : pixels.depth() == CV_16U ? 65536 : 1;
  cv::RNG(scramble(seed + 1)).fill(pixels, cv::RNG::UNIFORM, 0, limit);
  return pixels;
}

std::vector<cv::Mat> noiseFrames(int count, int type, cv::Size size) {
  std::vector<cv::Mat> frames(count);
  for (int index = 0; index < count; ++index) frames[index] = noiseImage(index, type, size);
  return frames;
}

cv::Mat converted(const cv::Mat& pixels, int depth, double gain, double offset) {
  cv::Mat result;
  pixels.convertTo(result, depth, gain, offset);
  return result;
}

bool samePixels(const cv::Mat& a, const cv::Mat& b) {
  return a.size() == b.size() && a.type() == b.type() && cv::norm(a, b, cv::NORM_INF) == 0;
}

bool samePixels(const std::vector<cv::Mat>& a, const std::vector<cv::Mat>& b) {
  return std::ranges::equal(a, b, [](const cv::Mat& x, const cv::Mat& y) { return samePixels(x, y); });
}

std::vector<cv::Mat> allFrames(const Media& media) {
  std::vector<cv::Mat> frames;
  media.forEachRun(0,
                   [&](const Picture& run, int) { frames.insert(frames.end(), run.frames.begin(), run.frames.end()); });
  return frames;
}

Corpus corpusOf(Dataset dataset, const std::vector<Picture>& pictures) {
  std::vector<PixelArray> arrays;
  arrays.reserve(pictures.size());
  for (const Picture& picture : pictures)
    arrays.push_back({picture.bands.empty() ? picture.frames : std::vector{picture.bands}, picture.mask});
  return Corpus::fromArrays(std::move(dataset), std::move(arrays), {.keepColour = true, .findDuplicates = false});
}

SampleFolder::Path SampleFolder::image(const Path& name, const cv::Mat& pixels) const {
  if (!cv::imwrite(file(name), pixels)) throw std::runtime_error("Cannot write " + name.string());
  return file(name);
}

void SampleFolder::images(const std::vector<std::string>& names) const {
  for (const std::string& name : names) image(name, noiseImage(int(deriveSeed(0, name) >> 34)));
}

SampleFolder::Path SampleFolder::tiff(const Path& name, const std::vector<cv::Mat>& pages,
                                      const std::map<int, int>& tags) const {
  TIFF* out = TIFFOpen(file(name).c_str(), "w");
  for (const cv::Mat& page : pages) {
    const int depth = page.depth();
    std::map<int, int> fields = tags;
    fields.insert({{TIFFTAG_IMAGEWIDTH, page.cols},
                   {TIFFTAG_IMAGELENGTH, page.rows},
                   {TIFFTAG_ROWSPERSTRIP, 8},
                   {TIFFTAG_BITSPERSAMPLE, int(8 * page.elemSize1())},
                   {TIFFTAG_SAMPLESPERPIXEL, page.channels()},
                   {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
                   {TIFFTAG_PHOTOMETRIC, page.channels() < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB},
                   {TIFFTAG_SAMPLEFORMAT, depth >= CV_32F                     ? SAMPLEFORMAT_IEEEFP
                                          : depth == CV_8U || depth == CV_16U ? SAMPLEFORMAT_UINT
                                                                              : SAMPLEFORMAT_INT}});
    for (const auto& [tag, value] : fields) TIFFSetField(out, tag, value);
    if (fields[TIFFTAG_PHOTOMETRIC] == PHOTOMETRIC_PALETTE) {
      std::vector<std::uint16_t> ramp(256);
      for (int index = 0; index < 256; ++index) ramp[index] = (255 - index) * 257;
      TIFFSetField(out, TIFFTAG_COLORMAP, ramp.data(), ramp.data(), ramp.data());
    }
    std::vector<cv::Mat> planes{page.clone()};
    if (fields[TIFFTAG_PLANARCONFIG] == PLANARCONFIG_SEPARATE) cv::split(page, planes);
    for (std::size_t plane = 0; plane < planes.size(); ++plane) {
      for (int y = 0; y < page.rows; ++y) TIFFWriteScanline(out, planes[plane].ptr(y), y, plane);
    }
    TIFFWriteDirectory(out);
  }
  TIFFClose(out);
  return file(name);
}

SampleFolder::Path SampleFolder::video(const Path& name, const std::vector<cv::Mat>& frames,
                                       const std::string& codec) const {
  cv::VideoWriter writer(file(name), cv::CAP_FFMPEG, cv::VideoWriter::fourcc(codec[0], codec[1], codec[2], codec[3]),
                         25, frames.front().size(), frames.front().channels() == 3);
  for (const cv::Mat& frame : frames) writer.write(frame);
  return file(name);
}

SampleFolder::Path SampleFolder::matlab(const Path& name, const std::vector<cv::Mat>& frames, mat_ft version,
                                        matio_compression compression,
                                        const std::vector<std::string>& variables) const {
  cv::Mat columnMajor;
  for (const cv::Mat& frame : frames) columnMajor.push_back(cv::Mat(frame.t()));
  std::size_t dims[] = {std::size_t(frames.front().rows), std::size_t(frames.front().cols), frames.size()};
  const bool bytes = columnMajor.depth() == CV_8U;
  mat_t* out = Mat_CreateVer(file(name).c_str(), "MATLAB MAT-file", version);
  for (const std::string& variable : variables) {
    matvar_t* array = Mat_VarCreate(variable.c_str(), bytes ? MAT_C_UINT8 : MAT_C_DOUBLE,
                                    bytes ? MAT_T_UINT8 : MAT_T_DOUBLE, 3, dims, columnMajor.data, 0);
    Mat_VarWrite(out, array, compression);
    Mat_VarFree(array);
  }
  Mat_Close(out);
  return file(name);
}

}  // namespace lbpw::testing
