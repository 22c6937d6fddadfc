#include <charls/charls.h>
#include <dcmtk/dcmdata/dccodec.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <dcmtk/dcmdata/dcrleerg.h>
#include <dcmtk/dcmdata/dctk.h>
#include <dcmtk/dcmjpeg/djencode.h>

#include "core/base/random.hpp"
#include "core/codecs/decode.hpp"
#include "core/codecs/pixel_size_reader.hpp"
#include "core/codecs/volume_writer.hpp"
#include "core/dataset/labelled_arrays.hpp"
#include "tests/core/codecs/written_files.hpp"
#include "tests/support/sample_files.hpp"

namespace lbpw::testing {
namespace {

class Dicom : public ::testing::Test {
 protected:
  using Tags = std::vector<std::pair<DcmTagKey, std::string>>;
  SampleFolder folder;
  DcmFileFormat file;
  DcmDataset& tags = *file.getDataset();
  cv::Mat grey = noiseImage(1, CV_8U, {22, 17});
  cv::Mat twelveBit = noiseImage(2, CV_16U, grey.size()) & 4095;

  static void SetUpTestSuite() {
    DcmRLEEncoderRegistration::registerCodecs();
    DJEncoderRegistration::registerCodecs();
  }

  static void put(DcmItem& item, const Tags& values) {
    for (const auto& [tag, value] : values) EXPECT_TRUE(item.putAndInsertString(tag, value.c_str()).good()) << tag;
  }
  static void putWords(DcmItem& item, const DcmTagKey& tag, const std::vector<Uint16>& words, DcmEVR type = EVR_US) {
    EXPECT_TRUE(item.putAndInsertUint16Array(DcmTag(tag, type), words.data(), words.size()).good()) << tag;
  }
  void putPixels(const std::string& bytes) {
    std::vector<Uint16> words((bytes.size() + 1) / 2);
    std::ranges::copy(bytes, reinterpret_cast<char*>(words.data()));
    auto* pixels = new DcmPixelData(DCM_PixelData);
    pixels->putUint16Array(words.data(), words.size());
    tags.insert(pixels, true);
  }
  static DcmItem& newItem(DcmItem& parent, const DcmTagKey& sequence) {
    DcmItem* item = nullptr;
    parent.findOrCreateSequenceItem(sequence, item, -2);
    return *item;
  }

  /// Starts again with these frames, whose channels are in the file's order.
  void describe(const std::vector<cv::Mat>& frames, const Tags& others = {}) {
    const cv::Mat& first = frames.front();
    const auto text = [](auto number) { return std::to_string(number); };
    tags.clear();
    put(tags, {{DCM_SOPClassUID, UID_SecondaryCaptureImageStorage},
               {DCM_SOPInstanceUID, "1.2"},
               {DCM_Rows, text(first.rows)},
               {DCM_Columns, text(first.cols)},
               {DCM_NumberOfFrames, text(frames.size())},
               {DCM_SamplesPerPixel, text(first.channels())},
               {DCM_PlanarConfiguration, "0"},
               {DCM_BitsAllocated, text(8 * first.elemSize1())},
               {DCM_BitsStored, text(8 * first.elemSize1())},
               {DCM_HighBit, text(8 * first.elemSize1() - 1)},
               {DCM_PixelRepresentation, first.depth() == CV_16S ? "1" : "0"},
               {DCM_PhotometricInterpretation, first.channels() == 3 ? "RGB" : "MONOCHROME2"}});
    put(tags, others);
    std::string bytes;
    for (const cv::Mat& frame : frames) bytes += rawBytes(frame);
    putPixels(bytes);
  }

  std::filesystem::path saved(E_TransferSyntax syntax = EXS_LittleEndianExplicit,
                              E_FileWriteMode mode = EWM_createNewMeta) {
    EXPECT_TRUE(tags.chooseRepresentation(syntax, nullptr).good()) << syntax;
    EXPECT_TRUE(
        file.saveFile(folder.file("a").c_str(), syntax, EET_UndefinedLength, EGL_recalcGL, EPD_noChange, 0, 0, mode)
            .good());
    return folder.file("a");
  }

  /// With each of these streams cut into two fragments.
  std::filesystem::path encapsulated(E_TransferSyntax syntax, const std::vector<std::string>& streams) {
    auto* fragments = new DcmPixelSequence(DCM_PixelSequenceTag);
    fragments->insert(new DcmPixelItem(DCM_PixelItemTag));
    for (const std::string& stream : streams) {
      for (std::string part : {stream.substr(0, 200), stream.substr(200)}) {
        part.resize(part.size() + part.size() % 2);
        auto* item = new DcmPixelItem(DCM_PixelItemTag);
        item->putUint8Array(reinterpret_cast<const Uint8*>(part.data()), part.size());
        fragments->insert(item);
      }
    }
    auto* pixels = new DcmPixelData(DCM_PixelData);
    pixels->putOriginalRepresentation(syntax, nullptr, fragments);
    tags.insert(pixels, true);
    return saved(syntax);
  }

  static Picture open(const std::filesystem::path& path, bool earlierReading = false) {
    return openMedia(path, {.earlierReading = earlierReading}, true, {}).still();
  }
  static bool shows(const std::filesystem::path& path, const std::vector<cv::Mat>& frames) {
    return samePixels(open(path).frames, frames);
  }
};

TEST_F(Dicom, GivesThePixelsHeightFirstAndPrefersThePatientToTheDetector) {
  describe({grey});
  EXPECT_FALSE(readPixelSize(saved()).known());
  put(tags, {{DCM_ImagerPixelSpacing, "0.2\\0.2"}});
  EXPECT_EQ(readPixelSize(saved()).text(), "0.2 mm");
  put(tags, {{DCM_PixelSpacing, "0.5\\0.25"}});
  EXPECT_EQ(readPixelSize(saved()).text(), "0.25×0.5 mm");
  put(newItem(newItem(tags, DCM_SharedFunctionalGroupsSequence), DCM_PixelMeasuresSequence),
      {{DCM_PixelSpacing, "3\\4"}});
  EXPECT_EQ(readPixelSize(saved()).text(), "4×3 mm");
}

TEST_F(Dicom, IsTheSameInEveryLosslessTransferSyntax) {
  const std::vector<cv::Mat> frames = noiseFrames(3, CV_16U);
  const std::vector<cv::Mat> bytes = noiseFrames(3);
  for (const E_TransferSyntax syntax :
       {EXS_LittleEndianImplicit, EXS_LittleEndianExplicit, EXS_BigEndianExplicit, EXS_DeflatedLittleEndianExplicit,
        EXS_RLELossless, EXS_JPEGProcess14, EXS_JPEGProcess14SV1}) {
    for (const std::vector<cv::Mat>& planes : {frames, bytes}) {
      SCOPED_TRACE(DcmXfer(syntax).getXferName());
      describe(planes);
      EXPECT_TRUE(shows(saved(syntax), planes)) << syntax;
      const cv::Mat bgr = stacked({planes[2], planes[1], planes[0]});
      describe({stacked(planes)});
      EXPECT_TRUE(samePixels(open(saved(syntax)).bands, bgr)) << syntax;
      describe(planes, {{DCM_NumberOfFrames, "1"},
                        {DCM_SamplesPerPixel, "3"},
                        {DCM_PlanarConfiguration, "1"},
                        {DCM_PhotometricInterpretation, "RGB"}});
      EXPECT_TRUE(samePixels(open(saved(syntax)).bands, bgr)) << syntax;
    }
  }
}

TEST_F(Dicom, InJpeg2000MayHaveSeveralFragmentsAFrameAndItsOwnSign) {
  const std::vector<cv::Mat> frames{converted(twelveBit, CV_16S, 1, -2048), converted(twelveBit, CV_16S, -1, 2047)};
  describe(frames, {{DCM_BitsStored, "12"}, {DCM_HighBit, "11"}});
  const std::vector streams{contentsOf(writeJpeg2000(folder.file("a.j2k"), {frames[0]}, {12, true})),
                            contentsOf(writeJpeg2000(folder.file("b.j2k"), {frames[1] & 4095}, {12, false}))};
  EXPECT_TRUE(shows(encapsulated(EXS_JPEG2000LosslessOnly, streams),
                    {converted(frames[0], CV_32F), converted(frames[1], CV_32F)}));
  EXPECT_THAT([&] { open(encapsulated(EXS_JPEG2000, {streams[0]})); }, refusesWith("truncated"));
  EXPECT_THAT([&] { open(encapsulated(EXS_MPEG2MainProfileAtMainLevel, {rawBytes(grey)})); },
              refusesWith("DICOM in MPEG2"));
}

TEST_F(Dicom, InJpegLsIsTheSameInEveryInterleaving) {
  using enum charls::interleave_mode;
  const std::vector<cv::Mat> planes = noiseFrames(3, CV_16U);
  const auto encoded = [](const std::string& bytes, int bands, charls::interleave_mode mode) {
    charls::jpegls_encoder encoder;
    std::string stream(2 * bytes.size(), '\0');
    encoder.frame_info({32, 24, 16, bands}).interleave_mode(mode).destination(stream);
    return stream.substr(0, encoder.encode(bytes));
  };
  describe({planes[0], planes[1]});
  const std::vector streams{encoded(rawBytes(planes[0]), 1, none), encoded(rawBytes(planes[1]), 1, none)};
  EXPECT_TRUE(shows(encapsulated(EXS_JPEGLSLossless, streams), {planes[0], planes[1]}));
  EXPECT_THAT(
      [&] {
        open(encapsulated(EXS_JPEGLSLossless, {streams[0], streams[1].substr(0, 999)}));
      },
      refusesWith("damaged"));
  for (const auto mode : {none, line, sample}) {
    describe({stacked(planes)});
    const std::string bytes =
        mode == none ? rawBytes(planes[0]) + rawBytes(planes[1]) + rawBytes(planes[2]) : rawBytes(stacked(planes));
    EXPECT_TRUE(samePixels(open(encapsulated(EXS_JPEGLSLossless, {encoded(bytes, 3, mode)})).bands,
                           stacked({planes[2], planes[1], planes[0]})))
        << int(mode);
  }
}

TEST_F(Dicom, InYbrGivesItsColour) {
  const cv::Mat colour(16, 16, CV_8UC3, cv::Scalar(50, 100, 200));
  describe({colour}, {{DCM_PhotometricInterpretation, "YBR_FULL_422"}});
  putPixels(rawBytes(cv::Mat(16, 8, CV_8UC4, cv::Scalar(124, 124, 86, 182))));
  EXPECT_LE(cv::norm(open(saved()).bands, colour, cv::NORM_INF), 1);
  const std::string jpeg = contentsOf(folder.image("a.jpg", colour));
  EXPECT_LE(cv::norm(open(encapsulated(EXS_JPEGProcess1, {jpeg})).bands, colour, cv::NORM_INF), 1);
  EXPECT_THAT([&] { open(encapsulated(EXS_JPEGProcess1, {"\xff\xd8\xff\1" + jpeg.substr(2)})); },
              refusesWith("damaged"));
}

TEST_F(Dicom, NeedsNoPreambleAndMayHaveAnyOther) {
  describe({twelveBit});
  const std::string whole = contentsOf(saved());
  for (const std::string& bytes : {whole.substr(128), whole.substr(132), std::string("II*\0", 4) + whole.substr(4)})
    EXPECT_TRUE(shows(folder.write("b", bytes), {twelveBit}));
  for (const E_TransferSyntax syntax : {EXS_LittleEndianImplicit, EXS_LittleEndianExplicit, EXS_BigEndianExplicit})
    EXPECT_TRUE(shows(saved(syntax, EWM_dataset), {twelveBit})) << syntax;
}

TEST_F(Dicom, HasOnlyItsStoredBits) {
  describe({twelveBit * 4 + 0xc003}, {{DCM_BitsStored, "12"}, {DCM_HighBit, "13"}});
  EXPECT_TRUE(shows(saved(), {twelveBit}));
  describe({grey}, {{DCM_BitsStored, "6"}, {DCM_HighBit, "5"}});
  EXPECT_TRUE(shows(saved(), {grey & 63}));
  const cv::Mat wide = converted(twelveBit, CV_32S, 4096, -(1 << 23));
  describe({wide & 0xffffff}, {{DCM_BitsStored, "24"}, {DCM_HighBit, "23"}, {DCM_PixelRepresentation, "1"}});
  EXPECT_TRUE(shows(saved(), {converted(wide, CV_32F)}));
}

TEST_F(Dicom, OfOneBitHasNoGapBetweenFrames) {
  const std::vector<cv::Mat> frames{grey > 100, grey < 200};
  describe(frames, {{DCM_BitsAllocated, "1"}, {DCM_BitsStored, "1"}, {DCM_HighBit, "0"}});
  std::string packed(grey.total() / 4 + 1, '\0');
  for (std::size_t at = 0; at < 2 * grey.total(); ++at)
    packed[at / 8] |= char((frames[at / grey.total()].data[at % grey.total()] & 1) << at % 8);
  putPixels(packed);
  EXPECT_TRUE(shows(saved(), frames));
}

TEST_F(Dicom, MayHoldFloats) {
  const cv::Mat floats = noiseImage(1, CV_32F);
  describe({floats});
  tags.findAndDeleteElement(DCM_PixelData);
  tags.putAndInsertFloat32Array(DCM_FloatPixelData, floats.ptr<float>(), floats.total());
  EXPECT_TRUE(shows(saved(), {floats}));
}

TEST_F(Dicom, IsAPositiveInTheModalitysUnitsExceptForEarlierModels) {
  const Tags rescaled{
      {DCM_BitsStored, "12"}, {DCM_HighBit, "11"}, {DCM_RescaleSlope, "+0.5"}, {DCM_RescaleIntercept, "-1.024E3"}};
  for (const bool negative : {false, true}) {
    describe({negative ? 4095 - twelveBit : twelveBit}, rescaled);
    if (negative) put(tags, {{DCM_PhotometricInterpretation, "MONOCHROME1"}});
    EXPECT_TRUE(shows(saved(), {converted(twelveBit, CV_32F, 0.5, -1024)}));
    EXPECT_TRUE(samePixels(open(saved(), true).frames, {twelveBit}));
  }
}

TEST_F(Dicom, TakesItsRescalingFromFunctionalGroups) {
  const auto addSlope = [&](const DcmTagKey& groups, const char* slope) {
    put(newItem(newItem(tags, groups), DCM_PixelValueTransformationSequence), {{DCM_RescaleSlope, slope}});
  };
  describe({twelveBit, twelveBit});
  addSlope(DCM_SharedFunctionalGroupsSequence, "3");
  EXPECT_TRUE(shows(saved(), {converted(twelveBit, CV_32F, 3), converted(twelveBit, CV_32F, 3)}));
  for (const char* slope : {"1", "2"}) addSlope(DCM_PerFrameFunctionalGroupsSequence, slope);
  EXPECT_TRUE(shows(saved(), {converted(twelveBit, CV_32F), converted(twelveBit, CV_32F, 2)}));
}

TEST_F(Dicom, LooksUpValuesFromTheFirstThatItsTableMaps) {
  std::vector<Uint16> table(200);
  for (std::size_t entry = 0; entry < table.size(); ++entry) table[entry] = 300 * entry;
  const cv::Mat mapped = converted(cv::min(grey - 20, 199), CV_16U, 300);
  describe({converted(grey, CV_16S, 1, -100)});
  DcmItem& modality = newItem(tags, DCM_ModalityLUTSequence);
  putWords(modality, DCM_LUTDescriptor, {200, Uint16(-80), 16});
  putWords(modality, DCM_LUTData, table);
  EXPECT_TRUE(shows(saved(EXS_LittleEndianImplicit), {mapped}));

  describe({grey}, {{DCM_PhotometricInterpretation, "PALETTE COLOR"}});
  for (const DcmTagKey& tag : {DCM_RedPaletteColorLookupTableDescriptor, DCM_GreenPaletteColorLookupTableDescriptor,
                               DCM_BluePaletteColorLookupTableDescriptor})
    putWords(tags, tag, {200, 20, 16});
  putWords(tags, DCM_RedPaletteColorLookupTableData, table, EVR_OW);
  putWords(tags, DCM_GreenPaletteColorLookupTableData, std::vector<Uint16>(200), EVR_OW);
  putWords(tags, DCM_SegmentedBluePaletteColorLookupTableData, {0, 2, 0, 300, 1, 198, 59700}, EVR_OW);
  EXPECT_TRUE(samePixels(open(saved()).bands, stacked({mapped, mapped * 0, mapped})));
  EXPECT_EQ(open(saved(), true).bands.depth(), CV_8U);
}

TEST_F(Dicom, MasksItsWholeRangeOfPadding) {
  const cv::Mat values = converted(grey & 63, CV_16S, 1, -2000);
  describe({values}, {{DCM_RescaleIntercept, "-24"}});
  putWords(tags, DCM_PixelPaddingValue, {Uint16(-1990)});
  putWords(tags, DCM_PixelPaddingRangeLimit, {Uint16(-2000)});
  EXPECT_TRUE(samePixels(open(saved(EXS_LittleEndianImplicit)).mask, values > -1990));
  EXPECT_TRUE(samePixels(open(saved(), true).mask, values != -1990));
}

TEST_F(Dicom, ThatIsCutOffOrDamagedIsRefusedQuietly) {
  Random random(1);
  for (const E_TransferSyntax syntax : {EXS_LittleEndianImplicit, EXS_RLELossless, EXS_JPEGProcess14SV1}) {
    describe({twelveBit, twelveBit});
    const std::string whole = contentsOf(saved(syntax));
    ::testing::internal::CaptureStderr();
    int refused = 0;
    for (std::size_t at = 132; at + 16 < whole.size(); at += 13) {
      EXPECT_THROW(open(folder.write(std::to_string(at), whole.substr(0, at))), Error) << syntax << " " << at;
      std::string damaged = whole;
      damaged[at] = char(random.next());
      try {
        open(folder.write("damaged" + std::to_string(at), damaged));
      } catch (const Error&) {
        ++refused;
      }
    }
    EXPECT_EQ(::testing::internal::GetCapturedStderr(), "");
    EXPECT_GT(refused, 0);
  }
}

TEST_F(Dicom, ThatNestsWithoutEndIsRefused) {
  describe({grey});
  tags.findAndDeleteElement(DCM_PixelData);
  std::string bytes = contentsOf(saved());
  for (int level = 0; level < 100'000; ++level)
    bytes.append("\x40\0\x30\xa7SQ\0\0\xff\xff\xff\xff\xfe\xff\0\xe0\xff\xff\xff\xff", 20);
  EXPECT_THAT([&] { open(folder.write("b", bytes)); }, refusesWith("damaged"));
}

class DicomSeries : public Dicom {
 protected:
  std::vector<cv::Mat> sections = noiseFrames(5, CV_8UC1, {9, 7});

  /// Named against the order of their positions.
  void write(const std::string& prefix, const std::string& series) {
    for (int z = 0; z < 5; ++z) {
      describe({sections[z]}, {{DCM_SeriesInstanceUID, series},
                               {DCM_ImagePositionPatient, fmt::format(R"(-10\-20\{})", 2 * z - 3)},
                               {DCM_ImageOrientationPatient, R"(1\0\0\0\1\0)"},
                               {DCM_PixelSpacing, R"(0.25\0.5)"}});
      fs::rename(saved(), folder.file(prefix + std::to_string(5 - z)));
    }
  }
};

TEST_F(DicomSeries, IsOrderedByPositionAndEqualsItsNifti) {
  write("data/a/scan/IM", "1.1");
  const Geometry geometry = readGeometry(folder.file("data/a/scan"));
  EXPECT_EQ(geometry.toPatient, cv::Matx44d(-0.5, 0, 0, 10, 0, -0.25, 0, 20, 0, 0, 2, -3, 0, 0, 0, 1));
  writeVolume(folder.file("data/b/scan.nii.gz"), geometry,
              [&](const SectionSink& sink) { std::ranges::for_each(sections, sink); });
  const Corpus corpus = Corpus::load({folder.file("data")});
  ASSERT_EQ(corpus.size(), 2);
  EXPECT_TRUE(samePixels(allFrames(corpus.media(0, {})), sections));
  EXPECT_EQ(corpus.hash(0), corpus.hash(1));
  EXPECT_EQ(listFiles({folder.file("data/a")}, false, {}, {false}).samples.size(), 5);
  fs::resize_file(folder.file("data/a/scan/IM1"), fs::file_size(folder.file("data/a/scan/IM1")) - 20);
  EXPECT_THAT([&] { openMedia(folder.file("data/a/scan"), {}, false, {}); }, refusesWith("IM1: The file is damaged"));
}

TEST_F(DicomSeries, TwoInOneFolderAreToldApartAndOneWithAGapIsRefused) {
  write("scans/a", "1.1");
  write("scans/b", "1.2");
  fs::remove(folder.file("scans/b3"));
  const Corpus corpus = Corpus::fromSamples(toInspect(listFiles({folder.file("scans")}, false)));
  EXPECT_TRUE(samePixels(allFrames(corpus.media(0, {})), sections));
  ASSERT_EQ(corpus.dataset().skipped.size(), 1);
  EXPECT_THAT(corpus.dataset().skipped[0].reason, ::testing::HasSubstr("missing between b4 and b2"));
  EXPECT_THAT([&] { readGeometry(folder.file("scans")); }, refusesWith("2 DICOM series, such as those of a1 and b1"));
  write("scans/b", "1.1");
  EXPECT_THAT([&] { readGeometry(folder.file("scans")); }, refusesWith("a5 and b5 lie in one place"));
}

TEST_F(DicomSeries, TheFramesOfOneFileAreSectionsIfTheyHavePositions) {
  describe({sections[2], sections[0], sections[1]}, {{DCM_ImageOrientationPatient, R"(1\0\0\0\1\0)"}});
  EXPECT_FALSE(readGeometry(saved()).isVolume());
  for (const char* position : {R"(0\0\4)", R"(0\0\0)", R"(0\0\2)"})
    put(newItem(newItem(tags, DCM_PerFrameFunctionalGroupsSequence), DCM_PlanePositionSequence),
        {{DCM_ImagePositionPatient, position}});
  sections.resize(3);
  EXPECT_TRUE(samePixels(allFrames(openMedia(saved(), {}, false, {})), sections));
}

TEST_F(Dicom, LeavesDcmtkAsItWas) {
  describe({grey});
  const auto path = saved(EXS_RLELossless);
  dcmtk::log4cplus::Logger log = dcmtk::log4cplus::Logger::getInstance("dcmtk");
  log.setLogLevel(dcmtk::log4cplus::ERROR_LOG_LEVEL);
  open(path);
  EXPECT_EQ(log.getLogLevel(), dcmtk::log4cplus::ERROR_LOG_LEVEL);
  EXPECT_FALSE(dcmAcceptUnexpectedImplicitEncoding.get());
  EXPECT_FALSE(DcmCodecList::canChangeCoding(EXS_RLELossless, EXS_LittleEndianExplicit));
}

}  // namespace
}  // namespace lbpw::testing
