#pragma once

#include "core/codecs/prepared_sample.hpp"
#include "core/dataset/corpus.hpp"

namespace lbpw {

struct Corpus::State {
  enum class Half { Both, Left, Right };

  /// One sample of this corpus. Views of a corpus share what was decoded.
  struct Entry {
    std::shared_ptr<const PreparedSample> prepared;
    Half half = Half::Both;
    std::optional<std::uint64_t> duplicateKey;  ///< Absent unless duplicates were looked for among samples like this.
  };

  DataSource source;
  LoadOptions options;
  Dataset dataset;
  std::vector<Entry> entries;
  std::optional<SeededPerturbation> harm;

  /// The longest clip that is held whole. It does not depend on what else is cached, and so not on thread timing.
  std::size_t clipBytes() const;
  /// Moves each sample that has a reason to `skipped`, and drops the classes left empty. Throws if nothing is left.
  void skip(const std::vector<std::string>& reasons);
};

}  // namespace lbpw
