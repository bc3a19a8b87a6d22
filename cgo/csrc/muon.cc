// A step of Muon (Jordan et al., 2024): Nesterov momentum, orthogonalised in blocks of rows.
#include <cmath>
#include <map>

#include "gradients.h"
#include "kernels.h"
#include "product.h"
#include "rows.h"

using namespace mathtree;

namespace {

// Newton-Schulz steps bring the singular values of X near 1: X ← aX + (bG + cG²)X, where G = XXᵀ.
constexpr int kSteps = 5;
constexpr float kA = 3.4445, kB = -4.7750, kC = 2.0315, kLeastNorm = 1e-7;

// The factor that gives the rows of an orthogonalised block a length near 1, however the matrix is cut.
float length_of(int64_t rows, int64_t columns) { return std::sqrt(std::max(1.f * rows / columns, 1.f)); }

// It takes a batch of matrices. Rows of zeros change nothing.
at::Tensor orthogonalised(at::Tensor x) {
  if (x.size(1) > x.size(2)) return orthogonalised(x.mT()).mT();  // for the smaller Gram matrix
  x = x / x.norm(2, {1, 2}, /*keepdim=*/true).clamp_min_(kLeastNorm);
  for (int i = 0; i < kSteps; i++) {
    auto gram = x.bmm(x.mT());
    x = x.baddbmm(gram.baddbmm(gram, gram, kB, kC), x, kA);
  }
  return x;
}

// Matrices of one width, whose blocks are orthogonalised together. Filling short blocks up saves launches.
struct Group {
  std::vector<at::Tensor> weights, momenta, gradients;
  std::vector<int64_t> rows, heights;  // of each matrix, and of its blocks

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
      if (heights[i] > columns) own.mul_(length_of(heights[i], columns));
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

// The CPU takes a block at a time, whose whole update stays in one core's cache.
struct Block {
  float *weights, *momenta;
  const float *gradients;
  int64_t rows, columns;
  float length;  // of the step, for each unit of the rate

  void update(Kernel kernel, const MTMuonStep &step) const {
    const int64_t size = rows * columns, side = std::min(rows, columns);
    auto room = at::empty({2 * size + 2 * side * side});
    float *x = room.data_ptr<float>(), *next = x + size, *gram = next + size, *mixer = gram + side * side;
    const float kept = step.momentum;
    kernels::blend(size, kept, momenta, 1 - kept, gradients, momenta);
    kernels::blend(size, kept, momenta, 1 - kept, gradients, x);
    kernels::blend(size, 1 / std::max(std::sqrt(kernels::dot(size, x, x)), kLeastNorm), x, 0, x, x);
    for (int i = 0; i < kSteps; i++, std::swap(x, next)) {
      const Matrix own{x, rows, columns, columns}, g{gram, side, side, side}, m{mixer, side, side, side};
      const bool wide = rows <= columns;  // or else the same for Xᵀ, whose Gram matrix is smaller
      multiply(kernel, wide ? own : own.t(), wide ? own.t() : own, nullptr, {gram, side});
      multiply(kernel, g, g, nullptr, {mixer, side, gram, side, kB, kC});
      multiply(kernel, wide ? m : own, wide ? own : m, nullptr, {next, columns, x, columns, kA});
    }
    kernels::blend(size, 1 - step.learning_rate * step.weight_decay, weights, -step.learning_rate * length, x, weights);
  }
};

// The largest go first, so that the threads finish together.
void update_blocks(std::vector<Block> blocks, Kernel kernel, const MTMuonStep &step) {
  std::ranges::sort(blocks, std::greater(), [](const Block &block) { return block.rows * block.columns; });
  share_out(blocks.size(), [&](int64_t i) { blocks[i].update(kernel, step); });
}

}  // namespace

MTError mt_muon(MTTensor *weights, MTTensor *momenta, int count, MTTensor non_finite, MTMuonStep step, MTRoute route) {
  return attempt([&] {
    TORCH_CHECK(step.block_rows > 0, "a block needs at least one row");
    at::NoGradGuard no_grad;
    std::vector<at::Tensor> gradients;
    std::map<int64_t, Group> groups;
    std::vector<Block> blocks;
    for (int i = 0; i < count; i++) {
      at::Tensor &weight = tensor(weights[i]);
      gradients.push_back(take_gradient(weight));
      if (weight.numel() == 0) continue;
      const int64_t rows = weight.size(0), columns = weight.size(1), height = at::divup(rows, at::divup(rows, step.block_rows));
      if (route.fused) {
        TORCH_CHECK(weight.dim() == 2 && weight.is_contiguous() && tensor(momenta[i]).is_contiguous() && tensor(momenta[i]).sizes() == weight.sizes(),
                    "Muon cannot update shape ", weight.sizes(), " with a momentum of shape ", tensor(momenta[i]).sizes());
        for (int64_t row = 0; row < rows; row += height) {
          blocks.push_back({Rows(weight)[row], Rows(tensor(momenta[i]))[row], Rows(gradients.back())[row],
                            std::min(height, rows - row), columns, length_of(height, columns)});
        }
        continue;
      }
      Group &group = groups[columns];
      group.weights.push_back(weight);
      group.momenta.push_back(tensor(momenta[i]));
      group.gradients.push_back(gradients.back());
      group.rows.push_back(rows);
      group.heights.push_back(height);
    }
    flag_non_finite(gradients, tensor(non_finite));
    if (route.fused) {
      if (tensor(non_finite).item<float>() == 0) update_blocks(blocks, Products(route).kernel(), step);
      return;
    }

    auto rate = (1 - tensor(non_finite)) * step.learning_rate, kept = 1 - rate * step.weight_decay;
    for (const auto &[columns, group] : groups) group.update(step.momentum, rate, kept);
  });
}
