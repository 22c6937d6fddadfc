#pragma once

#include "core/select/pixel_pool.hpp"
#include "core/select/selection.hpp"

namespace lbpw {

/// Forward selection on what a sample's histogram says about its class: the `heldOutInformation` of the square-rooted
/// histograms. Unlike the criteria on single pixels, it counts against a bit that varies from sample to sample within
/// a class. Returns the `space.perPatch` structures of the patch of structure number `index`, from its `samplePool`,
/// each chosen given the earlier ones.
///
/// Later rounds score only the candidates that did best in the round before. A code longer than eight bits is judged by
/// its latest eight. Selection runs from three starts, and `heldOutKernelInformation` chooses among the outcomes on all
/// pixels, because a draw's noise hides what fine patterns say.
std::vector<Selection> selectBySamples(const TrainingSet& training, const PatternSpace& space, int index, int bits,
                                       const Job& job);

/// `count` structures, each of which adds most to those before it.
std::vector<Structure> selectComplementary(const PixelPool& pool, int count, int bits, const Job& job);

/// What `selectBySamples` maximises, in bits, for a structure of at most eight neighbours; for the last eight of more.
double sampleInformation(const PixelPool& pool, const Structure& structure);

/// What each candidate outside `structure` would score as its next bit.
std::vector<CandidateScore> sampleGains(const PixelPool& pool, const Structure& structure, const Job& job);

/// The pool from which structure number `index` of a space is selected: up to 800 samples, at one patch each.
PixelPool samplePool(const TrainingSet& training, const PatternSpace& space, int index, const Job& job);

}  // namespace lbpw
