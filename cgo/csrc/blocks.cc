// What transformers and convolutional models are built from. libtorch finds the gradients.
#include <cmath>

#include "boundary.h"

using namespace mathtree;

namespace {

at::Tensor operand(MTTensor t, bool bfloat16) { return tensor(t).to(precision(bfloat16)); }

std::optional<at::Tensor> optional_operand(MTTensor t, bool bfloat16) {
  return t ? std::optional(operand(t, bfloat16)) : std::nullopt;
}

// CUDA's fused attentions take only widths that fill whole 16 bytes. Zeros add nothing to a product.
at::Tensor aligned_for_attention(const at::Tensor &t) {
  int64_t multiple = 16 / t.element_size(), missing = (multiple - t.size(-1) % multiple) % multiple;
  return t.is_cuda() && missing > 0 ? at::constant_pad_nd(t, {0, missing}) : t;
}

}  // namespace

MTResult mt_gelu(MTTensor t) {
  return produce([&] { return at::gelu(tensor(t)); });
}

MTResult mt_layer_norm(MTTensor t, MTTensor weight, MTTensor bias, double epsilon) {
  return produce([&] {
    return at::layer_norm(tensor(t), {tensor(t).size(-1)}, tensor(weight), optional_operand(bias, false), epsilon);
  });
}

MTResult mt_batch_matmul(MTTensor t, MTTensor other, bool bfloat16) {
  return produce([&] { return at::matmul(operand(t, bfloat16), operand(other, bfloat16)).to(at::kFloat); });
}

// One product over the windows. libtorch's own convolution wants the features before the positions.
MTResult mt_conv1d(MTTensor t, MTTensor weight, MTTensor bias, int64_t before, int64_t after, bool bfloat16) {
  return produce([&] {
    auto padded = at::constant_pad_nd(operand(t, bfloat16), {0, 0, before, after}), w = operand(weight, bfloat16);
    auto windows = padded.unfold(-2, w.size(2), 1).flatten(-2);
    return at::linear(windows, w.flatten(1), optional_operand(bias, bfloat16)).to(at::kFloat);
  });
}

MTResult mt_scaled_attention(MTTensor queries, MTTensor keys, MTTensor values, MTTensor mask, bool causal,
                             double dropout, bool bfloat16) {
  return produce([&] {
    auto q = operand(queries, bfloat16), k = operand(keys, bfloat16), v = operand(values, bfloat16);
    auto added = optional_operand(mask, bfloat16);
    // libtorch's own flag excludes a mask, and takes fewer queries than keys for the first positions, not the last.
    if (causal && (added || q.size(-2) != k.size(-2))) {
      auto future = q.new_full({q.size(-2), k.size(-2)}, -INFINITY).triu_(k.size(-2) - q.size(-2) + 1);
      added = added ? *added + future : future;
    }
    TORCH_CHECK(q.size(-1) == k.size(-1), "queries of width ", q.size(-1), " cannot attend to keys of width ", k.size(-1));
    auto attended = at::scaled_dot_product_attention(aligned_for_attention(q), aligned_for_attention(k),
                                                     aligned_for_attention(v), added, dropout, causal && !added,
                                                     1 / std::sqrt(q.size(-1)));
    if (attended.size(-1) > v.size(-1)) attended = attended.narrow(-1, 0, v.size(-1));
    return attended.to(at::kFloat);
  });
}
