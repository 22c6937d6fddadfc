#pragma once

#include "core/learn/pixel_pool.hpp"
#include "core/learn/selection.hpp"

namespace lbpw {

/// Forward selection on what a sample's histogram says about its class: the `scatterInformation` of the square-rooted
/// histograms. Unlike the criteria on single pixels, it counts against a bit that varies from sample to sample within
/// a class. Returns the `space().perPatch` structures of the pool's first patch, each chosen given the earlier ones.
///
/// Later rounds score only the candidates that did best in the round before. A code longer than eight bits is judged by
/// its latest eight.
std::vector<Selection> selectBySamples(const PixelPool& pool, int bits, const Job& job);

/// What `selectBySamples` maximises, in bits, for a structure of at most eight neighbours; for the last eight of more.
double sampleInformation(const PixelPool& pool, const Structure& structure);

/// What each candidate outside `structure` would score as its next bit.
std::vector<CandidateScore> sampleGains(const PixelPool& pool, const Structure& structure, const Job& job);

/// The pool from which structure number `index` of a space is selected: up to a thousand samples, at one patch each.
PixelPool samplePool(const TrainingSet& training, const PatternSpace& space, int index, const Job& job);

}  // namespace lbpw
