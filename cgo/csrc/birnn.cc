// One bidirectional GRU or LSTM layer over packed sequences: fused on the CPU, libtorch's own (cuDNN) elsewhere.
#include <ATen/detail/CUDAHooksInterface.h>
#include <torch/csrc/autograd/custom_function.h>

#include <numeric>

#include "boundary.h"
#include "product.h"
#include "recurrence.h"

namespace mathtree {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

enum Weight { kInput, kRecurrent, kInputBias, kRecurrentBias, kPerDirection };
constexpr int kWeights = 2 * kPerDirection;

// Apart from the recurrence, it is one product for all of a direction's inputs and one for each gradient.
struct FusedBiRnn : torch::autograd::Function<FusedBiRnn> {
  enum Saved { kTokens = kWeights, kOutput, kGates, kExtra = kGates + 2 };

  static variable_list forward(AutogradContext *context, const at::Tensor &input, at::TensorList weights,
                               const std::vector<int64_t> &batch_sizes, bool lstm, Products products) {
    RECORD_FUNCTION("mathtree::birnn", std::vector<c10::IValue>());
    int64_t tokens = input.size(0), width = weights[kRecurrent].size(1);
    auto x = products.factor(input), output = at::empty({tokens, 2 * width}, input.options());
    auto final_cells = at::zeros({2, batch_sizes[0], width}, input.options());
    std::array<Direction, 2> directions;
    for (int d : {0, 1}) {
      const at::Tensor *own = &weights[d * kPerDirection];
      directions[d] = {own[kRecurrent],
                       own[kRecurrentBias],
                       products.of(x, products.factor(own[kInput]).t(), own[kInputBias]).to(at::kFloat),
                       at::empty({tokens, width}, input.options()),
                       output.narrow(1, d * width, width),
                       final_cells[d],
                       products.kernel()};
    }
    run_forward(lstm, batch_sizes, directions);

    variable_list saved = weights.vec();
    saved.insert(saved.end(), {x, output, directions[0].gates, directions[1].gates});
    saved.insert(saved.end(), {directions[0].extra, directions[1].extra});
    context->save_for_backward(saved);
    context->saved_data["batch_sizes"] = batch_sizes;
    context->saved_data["lstm"] = lstm;
    products.save(context);
    return {output, final_cells};
  }

  static variable_list backward(AutogradContext *context, variable_list d_outputs) {
    RECORD_FUNCTION("mathtree::birnn_backward", std::vector<c10::IValue>());
    auto saved = context->get_saved_variables();
    bool lstm = context->saved_data["lstm"].toBool();
    auto d_output = d_outputs[0].contiguous(), d_final_cells = d_outputs[1].clone(at::MemoryFormat::Contiguous);
    int64_t width = saved[kRecurrent].size(1);
    const Products products(context);
    std::array<Direction, 2> directions;
    std::array<Adjoint, 2> adjoints;
    for (int d : {0, 1}) {
      auto d_gates = at::empty_like(saved[kGates]);
      directions[d] = {saved[d * kPerDirection + kRecurrent], {}, saved[kGates + d], saved[kExtra + d],
                       saved[kOutput].narrow(1, d * width, width), {}, products.kernel()};
      adjoints[d] = {d_output.narrow(1, d * width, width), d_final_cells[d], d_gates,
                     lstm ? d_gates : at::empty_like(d_gates), at::empty_like(saved[kExtra])};
    }
    run_backward(lstm, context->saved_data["batch_sizes"].toIntVector(), directions, adjoints);

    variable_list gradients(1);
    for (int d : {0, 1}) {
      Adjoint adjoint = std::move(adjoints[d]);  // frees it as soon as it is used
      auto d_gates = products.factor(adjoint.input_gates);
      gradients[0] = products.of(d_gates, products.factor(saved[d * kPerDirection + kInput]), gradients[0]);
      gradients.push_back(products.of(d_gates.t(), saved[kTokens]));
      gradients.push_back(products.of(products.factor(adjoint.recurrent_gates).t(), products.factor(adjoint.previous)));
      for (int bias : {0, lstm ? 0 : 1}) gradients.push_back(adjoint.biases[bias].clone());
    }
    gradients.resize(gradients.size() + 3);  // batch_sizes, lstm and products; the engine makes the others float32
    return gradients;
  }
};

// The kernels read raw memory, so shapes are checked before they run.
void check_shapes(const at::Tensor &input, const std::vector<int64_t> &batch_sizes, at::TensorList weights, bool lstm) {
  TORCH_CHECK(!batch_sizes.empty() && batch_sizes.back() > 0 &&
                  std::is_sorted(batch_sizes.rbegin(), batch_sizes.rend()) && input.dim() == 2 &&
                  std::accumulate(batch_sizes.begin(), batch_sizes.end(), int64_t{0}) == input.size(0),
              "RNN: the batch sizes do not describe an input of shape ", input.sizes());
  int64_t rows = (lstm ? 4 : 3) * weights[kRecurrent].size(1);
  for (const at::Tensor &weight : weights) {
    TORCH_CHECK(weight.size(0) == rows && weight.is_contiguous(), "RNN: a weight has shape ", weight.sizes());
  }
}

// Copies in one buffer, laid out as cuDNN wants them: the matrices of both directions, then their biases.
variable_list in_bfloat16(at::TensorList weights) {
  constexpr int kOrder[kWeights] = {0, 1, 4, 5, 2, 3, 6, 7};
  variable_list flat, copies(kWeights);
  std::vector<int64_t> sizes;
  for (int i : kOrder) {
    flat.push_back(weights[i].flatten());
    sizes.push_back(weights[i].numel());
  }
  auto parts = at::cat(flat).to(at::kBFloat16).split_with_sizes(sizes);
  for (int i = 0; i < kWeights; i++) copies[kOrder[i]] = parts[i].view_as(weights[kOrder[i]]);
  return copies;
}

std::pair<at::Tensor, at::Tensor> libtorch_birnn(const at::Tensor &input, at::TensorList weights,
                                                 const std::vector<int64_t> &batch_sizes, bool lstm) {
  auto zeros = at::zeros({2, batch_sizes[0], weights[kRecurrent].size(1)}, input.options());
  auto sizes = at::tensor(batch_sizes, at::dtype(at::kLong).device(at::kCPU));
  constexpr bool kBiases = true, kBidirectional = true;
  constexpr int64_t kLayers = 1, kDropout = 0;
  bool train = at::GradMode::is_enabled();
  if (lstm) {
    auto [output, states, cells] =
        at::lstm(input, sizes, {zeros, zeros}, weights, kBiases, kLayers, kDropout, train, kBidirectional);
    return {output, cells};
  }
  auto [output, states] = at::gru(input, sizes, zeros, weights, kBiases, kLayers, kDropout, train, kBidirectional);
  return {output, zeros};
}

}  // namespace
}  // namespace mathtree

using namespace mathtree;

MTPair mt_birnn(bool lstm, MTTensor input, const int64_t *batch_sizes, int steps, MTTensor *handles, MTRoute route) {
  return produce_pair([&] {
    std::vector<int64_t> sizes(batch_sizes, batch_sizes + steps);
    auto weights = tensors(handles, kWeights);
    check_shapes(tensor(input), sizes, weights, lstm);
    if (route.fused) {
      auto outputs = FusedBiRnn::apply(tensor(input), at::TensorList(weights), sizes, lstm, Products(route));
      return std::pair{outputs[0], outputs[1]};
    }
    // Where cuDNN has no bfloat16 RNN, libtorch would loop over the time steps, which is slower than float32.
    bool low = route.bfloat16 && (!tensor(input).is_cuda() || at::detail::getCUDAHooks().supportsBFloat16RNNWithCuDNN());
    if (low) weights = in_bfloat16(weights);
    auto [states, cells] = libtorch_birnn(tensor(input).to(precision(low)), weights, sizes, lstm);
    return std::pair{states.to(at::kFloat), cells.to(at::kFloat)};
  });
}

MTError mt_flatten_birnn(bool lstm, MTTensor *handles) {
  return attempt([&] {
    auto weights = tensors(handles, kWeights);
    if (!weights[kInput].is_cuda() || !at::_use_cudnn_rnn_flatten_weight()) return;
    constexpr int64_t kCudnnLstm = 2, kCudnnGru = 3;
    at::NoGradGuard no_grad;
    c10::DeviceGuard on_device(weights[kInput].device());
    at::_cudnn_rnn_flatten_weight(weights, kPerDirection, weights[kInput].size(1), lstm ? kCudnnLstm : kCudnnGru,
                                  weights[kRecurrent].size(1), /*proj_size=*/0, /*num_layers=*/1,
                                  /*batch_first=*/false, /*bidirectional=*/true);
  });
}
