#pragma once

#include <map>
#include <vector>

#include "core/base/random.hpp"
#include "core/pattern/pattern_space.hpp"
#include "core/select/training_set.hpp"

// Plain references, written from the definitions and sharing no code with the kernels.
namespace lbpw::testing {

/// The code of every centre of one histogram of a grid layout.
std::vector<std::uint32_t> plainCodes(const Picture& picture, const PatternSpace& space, const Structure& structure,
                                      int histogram);

/// I(code; class) in one histogram, each sample weighing the same.
double plainInformation(const TrainingSet& training, const PatternSpace& space, const Structure& structure,
                        int histogram = 0);

/// Noise with many ties, whose smoothness along x and y depends on the class.
Picture streakedNoise(Shape shape, int label, Random& random);
/// `perClass` samples of each of three classes, of sizes that differ a little.
Corpus streakedCorpus(Shape least, int perClass, std::uint64_t seed);
TrainingSet allOf(const Corpus& corpus);

}  // namespace lbpw::testing
