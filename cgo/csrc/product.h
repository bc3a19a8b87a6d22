// Products of matrices, or of batches of them. On AMD's CPUs with AVX-512, libtorch's BLAS leaves half of each vector
// unused, so float32 goes through a PackedMatrix there.
#pragma once

#include "boundary.h"

namespace mathtree {

bool has_narrow_blas();

// a × b. It records no gradient.
at::Tensor product(const at::Tensor &a, const at::Tensor &b);

// beta × sum + alpha × a × b, as addmm and baddbmm have it. It records no gradient.
at::Tensor add_product(const at::Tensor &sum, const at::Tensor &a, const at::Tensor &b, double beta = 1, double alpha = 1);

}  // namespace mathtree
