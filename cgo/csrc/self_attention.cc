// Self-attention on the CPU, for sequences that lie end to end. Each head of each sequence is found apart, so nothing
// is padded, copied or kept: the backward pass finds the weights again.
#include <cmath>
#include <numeric>

#include "kernels.h"
#include "pointwise.h"
#include "product.h"
#include "rows.h"

namespace mathtree {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

struct Heads : torch::CustomClassHolder {
  std::vector<int64_t> lengths;
  int64_t count;
  bool causal;
  float dropout;
  uint64_t dropout_key;
  Kernel kernel;
};

// One head of one sequence. Its squares are [length, length].
class Head {
 public:
  Head(const Heads &all, int64_t index, int64_t first_row)
      : all_(all), index_(index), first_row_(first_row), length_(all.lengths[index / all.count]), room_(3 * length_ * length_) {}

  void forward(const variable_list &qkv, const at::Tensor &output) {
    times(weigh(qkv), part(qkv[2]), output);
  }

  void backward(const variable_list &qkv, const at::Tensor &d_output, const variable_list &gradients) {
    times(weigh(qkv).t(), part(d_output), gradients[2]);
    multiply(all_.kernel, part(d_output), part(qkv[2]).t(), nullptr, {square(2), length_});
    const Matrix d_scores = drop(square(2), square(2));
    for (int64_t i = 0; i < length_; i++) kernels::softmax_backward(length_, square(0) + i * length_, square(2) + i * length_);
    times(d_scores, part(qkv[1]), gradients[0], scale(qkv));
    times(d_scores.t(), part(qkv[0]), gradients[1], scale(qkv));
  }

 private:
  float *square(int i) { return &room_[i * length_ * length_]; }
  float scale(const variable_list &qkv) const { return 1 / std::sqrt(qkv[0].size(1) / all_.count); }

  Matrix part(const at::Tensor &t) const {
    const int64_t width = t.size(1) / all_.count;
    return matrix_of(t).some_rows(first_row_, length_).some_columns(index_ % all_.count * width, width);
  }

  void times(Matrix a, Matrix b, const at::Tensor &out, float factor = 1) const {
    multiply(all_.kernel, a, b, nullptr, {.out = const_cast<float *>(part(out).data), .stride = out.size(1), .alpha = factor});
  }

  Matrix drop(const float *from, float *to) const {
    kernels::dropout(length_ * length_, all_.dropout_key + index_ * 0x9e3779b97f4a7c15, 0, all_.dropout, from, to);
    return {to, length_, length_, length_};
  }

  // Leaves the weights in the first square, and returns them after dropout.
  Matrix weigh(const variable_list &qkv) {
    multiply(all_.kernel, part(qkv[0]), part(qkv[1]).t(), nullptr, {.out = square(0), .stride = length_, .alpha = scale(qkv)});
    for (int64_t i = 0; i < length_; i++) {
      float *row = square(0) + i * length_;
      const int64_t seen = all_.causal ? i + 1 : length_;
      kernels::softmax(seen, row);
      std::fill(row + seen, row + length_, 0);
    }
    return drop(square(0), square(1));
  }

  const Heads &all_;
  int64_t index_, first_row_, length_;
  std::vector<float> room_;
};

void for_heads(const Heads &all, auto body) {
  std::vector<int64_t> starts(all.lengths.size());
  std::exclusive_scan(all.lengths.begin(), all.lengths.end(), starts.begin(), int64_t{0});
  share_out(starts.size() * all.count, [&](int64_t i) { body(Head(all, i, starts[i / all.count])); });
}

struct SelfAttention : torch::autograd::Function<SelfAttention> {
  static at::Tensor forward(AutogradContext *context, at::TensorList given, c10::intrusive_ptr<Heads> heads) {
    const variable_list qkv = given.vec();
    auto output = at::empty_like(qkv[2]);
    for_heads(*heads, [&](Head head) { head.forward(qkv, output); });
    context->save_for_backward(qkv);
    context->saved_data["heads"] = c10::IValue::make_capsule(heads);
    return output;
  }

  static variable_list backward(AutogradContext *context, variable_list d_outputs) {
    auto qkv = context->get_saved_variables();
    auto d_output = d_outputs[0].contiguous();
    variable_list gradients{at::empty_like(qkv[0]), at::empty_like(qkv[1]), at::empty_like(qkv[2]), {}};
    auto heads = c10::static_intrusive_pointer_cast<Heads>(context->saved_data["heads"].toCapsule());
    for_heads(*heads, [&](Head head) { head.backward(qkv, d_output, gradients); });
    return gradients;
  }
};

}  // namespace
}  // namespace mathtree

using namespace mathtree;

MTResult mt_self_attention(MTTensor *handles, const int64_t *lengths, int sequences, int64_t heads, bool causal, double dropout,
                           MTRoute route) {
  return produce([&] {
    auto qkv = tensors(handles, 3);
    const int64_t tokens = std::accumulate(lengths, lengths + sequences, int64_t{0});
    TORCH_CHECK(heads > 0 && std::all_of(lengths, lengths + sequences, [](int64_t n) { return n > 0; }), "attention: no head, or no token");
    for (at::Tensor &t : qkv) {
      TORCH_CHECK(t.dim() == 2 && t.size(0) == tokens && t.size(1) > 0 && t.size(1) % heads == 0 && qkv[0].sizes() == qkv[1].sizes(),
                  "attention: shape ", t.sizes(), " does not fit ", tokens, " tokens, ", heads, " heads and queries of shape ", qkv[0].sizes());
      t = t.contiguous();
    }
    auto all = c10::make_intrusive<Heads>();
    std::tie(all->count, all->causal, all->dropout, all->kernel) = std::tuple{heads, causal, dropout, Products(route).kernel()};
    all->lengths.assign(lengths, lengths + sequences);
    all->dropout_key = dropout > 0 ? new_dropout_key() : 0;
    return SelfAttention::apply(at::TensorList(qkv), all);
  });
}
