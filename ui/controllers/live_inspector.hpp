#pragma once

#include "ui/controllers/paint_session.hpp"

namespace lbpw::ui {

/// What the inspector in hand makes of the images that it has not learned from, and of the one on show.
class LiveInspector : public Part {
 public:
  struct FileAnswer {
    double score = 0;
    Verdict verdict = Verdict::Good;  ///< At the threshold of the time.
  };
  struct Scores {
    ExperimentResult tested;  ///< One trial, on the images whose truth is known.
    std::map<std::filesystem::path, FileAnswer> byFile;
  };

  explicit LiveInspector(PaintSession& session);

  /// With the threshold that the user has chosen. Null until one is trained or opened.
  const Inspector* model() const { return models_.model<Inspector>(); }
  /// Strokes or settings have changed since it was trained.
  bool stale() const { return session_.learns() && learnedAt_ != session_.revision(); }
  void train();

  /// Both are null until they are known, which the call sees to.
  const Scores* scores();
  const Inspection* inspection();
  /// At the present threshold.
  Verdict verdictOn(const FileAnswer& answer) const;
  const QString& obstacle() const { return inspection_.problem(); }

 private:
  PaintSession& session_;
  ModelKeeper& models_;
  Painting learned_;  ///< As it was when the model was trained.
  int learnedAt_ = 0;
  Awaited<Scores, int, std::shared_ptr<const Corpus>, double, Area, std::optional<PixelSize>> scores_;
  Awaited<Inspection, int, std::shared_ptr<const Corpus>, int> inspection_;
};

}  // namespace lbpw::ui
