#pragma once

#include "core/learners/matrix.hpp"

// Arithmetic on the small matrices of cells and their moments.
namespace lbpw {

using SmallMatrix = Eigen::Ref<const Matrix>;

/// `product`, of the right size, may be a block of a larger matrix, but must not overlap the factors.
void multiplyInto(Eigen::Ref<Matrix> product, const SmallMatrix& left, const SmallMatrix& right);

/// Adds `rows`ᵀ `rows` to the lower triangle of `sums`.
void addMoments(Eigen::Ref<PreciseMatrix> sums, const SmallMatrix& rows);

/// What `symmetricPower(moments, 0.25)` gives, in half its time.
Matrix fourthRoot(const Matrix& moments);

}  // namespace lbpw
