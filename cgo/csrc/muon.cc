// A step of Muon (Jordan et al., 2024): Nesterov momentum, orthogonalised in blocks of rows.
#include <cmath>

#include "gradients.h"

using namespace mathtree;

namespace {

// Brings the singular values of each [rows ≤ columns] matrix near 1, by five Newton-Schulz steps.
at::Tensor orthogonalised(at::Tensor x) {
  constexpr double a = 3.4445, b = -4.7750, c = 2.0315;
  x = x / x.norm(2, {1, 2}, /*keepdim=*/true).clamp_min_(1e-7);
  for (int i = 0; i < 5; i++) {
    auto gram = x.bmm(x.mT());
    x = x.baddbmm(gram.baddbmm(gram, gram, b, c), x, a);
  }
  return x;
}

// The rows of the result have a length near 1, however the matrix is cut. Rows of zeros fill the last block.
at::Tensor direction(const at::Tensor &matrix, int64_t block_rows) {
  const int64_t rows = matrix.size(0), columns = matrix.size(1);
  const int64_t count = (rows + block_rows - 1) / block_rows, height = (rows + count - 1) / count;
  const int64_t spare = count * height - rows;
  auto blocks = (spare > 0 ? at::constant_pad_nd(matrix, {0, 0, 0, spare}) : matrix).view({count, height, columns});
  if (height <= columns) {
    blocks = orthogonalised(blocks);
  } else {
    blocks = orthogonalised(blocks.mT()).mT() * std::sqrt(static_cast<double>(height) / columns);
  }
  return blocks.reshape({-1, columns}).narrow(0, 0, rows);
}

}  // namespace

MTError mt_muon(MTTensor *weight_handles, MTTensor *momenta, int count, MTTensor non_finite, MTMuonStep step) {
  return attempt([&] {
    TORCH_CHECK(step.block_rows > 0, "a block needs at least one row");
    at::NoGradGuard no_grad;
    auto weights = tensors(weight_handles, count);
    std::vector<at::Tensor> gradients;
    for (auto &weight : weights) gradients.push_back(take_gradient(weight));
    flag_non_finite(gradients, tensor(non_finite));

    auto rate = (1 - tensor(non_finite)) * step.learning_rate, kept = 1 - rate * step.weight_decay;
    for (int i = 0; i < count; i++) {
      if (weights[i].numel() == 0) continue;
      auto gradient = gradients[i].nan_to_num_(0, 0, 0);  // or a rate of 0 would still spoil the weight
      auto &momentum = tensor(momenta[i]).lerp_(gradient, 1 - step.momentum);
      weights[i].mul_(kept).addcmul_(direction(gradient.lerp_(momentum, step.momentum), step.block_rows), rate, -1);
    }
  });
}
