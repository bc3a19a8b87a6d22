// A step of Muon (Jordan et al., 2024): Nesterov momentum, orthogonalised in blocks of rows.
#include <ATen/Parallel.h>

#include <cmath>
#include <map>

#include "gradients.h"
#include "product.h"

using namespace mathtree;

namespace {

// Brings the singular values of each matrix near 1, by five Newton-Schulz steps. Rows of zeros change nothing.
at::Tensor orthogonalised(at::Tensor x) {
  if (x.size(1) > x.size(2)) return orthogonalised(x.mT()).mT();  // for the smaller Gram matrix
  constexpr double a = 3.4445, b = -4.7750, c = 2.0315;
  x = x / x.norm(2, {1, 2}, /*keepdim=*/true).clamp_min_(1e-7);
  for (int i = 0; i < 5; i++) {
    auto gram = product(x, x.mT());
    x = add_product(x, add_product(gram, gram, gram, b, c), x, a);
  }
  return x;
}

// Matrices of one width, whose blocks are orthogonalised together.
struct Group {
  std::vector<at::Tensor> weights, momenta, gradients;
  std::vector<int64_t> rows, heights;  // of each matrix, and of its blocks

  // The rows of each block come back with a length near 1, however the matrix is cut.
  at::Tensor directions(at::TensorList updates) const {
    const int64_t columns = updates[0].size(1), tallest = *std::max_element(heights.begin(), heights.end());
    auto zeros = updates[0].new_zeros({tallest, columns});
    std::vector<at::Tensor> filled, found;
    for (size_t i = 0; i < updates.size(); i++) {
      for (const auto &block : updates[i].split(heights[i])) filled.insert(filled.end(), {block, zeros.slice(0, block.size(0))});
    }
    auto blocks = orthogonalised(at::cat(filled).view({-1, tallest, columns}));
    for (size_t i = 0; i < updates.size(); i++) {
      auto own = blocks.narrow(0, found.size(), at::divup(rows[i], heights[i]));
      if (heights[i] > columns) own.mul_(std::sqrt(static_cast<double>(heights[i]) / columns));
      for (const auto &block : own.unbind()) found.push_back(block.slice(0, 0, filled[2 * found.size()].size(0)));
    }
    return at::cat(found);
  }

  void update(double momentum, const at::Tensor &rate, const at::Tensor &kept) const {
    auto updates = at::cat(gradients).nan_to_num_(0, 0, 0).split_with_sizes(rows);  // or a rate of 0 would spoil weights
    at::_foreach_lerp_(momenta, updates, 1 - momentum);
    at::_foreach_lerp_(updates, momenta, momentum);
    at::_foreach_mul_(weights, kept);
    at::_foreach_sub_(weights, directions(updates).mul_(rate).split_with_sizes(rows));
  }
};

}  // namespace

MTError mt_muon(MTTensor *weights, MTTensor *momenta, int count, MTTensor non_finite, MTMuonStep step) {
  return attempt([&] {
    TORCH_CHECK(step.block_rows > 0, "a block needs at least one row");
    at::NoGradGuard no_grad;
    std::vector<at::Tensor> gradients;
    std::map<std::pair<int64_t, int64_t>, Group> groups;
    for (int i = 0; i < count; i++) {
      at::Tensor &weight = tensor(weights[i]);
      gradients.push_back(take_gradient(weight));
      if (weight.numel() == 0) continue;
      const int64_t rows = weight.size(0), height = at::divup(rows, at::divup(rows, step.block_rows));
      // Filling short blocks up saves a GPU launches, but would cost the CPU arithmetic.
      Group &group = groups[{weight.size(1), weight.is_cuda() ? 0 : height}];
      group.weights.push_back(weight);
      group.momenta.push_back(tensor(momenta[i]));
      group.gradients.push_back(gradients.back());
      group.rows.push_back(rows);
      group.heights.push_back(height);
    }
    flag_non_finite(gradients, tensor(non_finite));

    auto rate = (1 - tensor(non_finite)) * step.learning_rate, kept = 1 - rate * step.weight_decay;
    for (const auto &[shape, group] : groups) group.update(step.momentum, rate, kept);
  });
}
