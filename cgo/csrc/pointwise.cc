// Dropout and the gated tanh, each in one pass on the CPU.
#include "pointwise.h"

#include <ATen/CPUGeneratorImpl.h>
#include <torch/csrc/autograd/custom_function.h>

#include "boundary.h"
#include "kernels.h"
#include "rows.h"

namespace mathtree {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

at::Tensor dropped(const at::Tensor &values, uint64_t key, double probability) {
  auto input = values.contiguous(), output = at::empty_like(input);
  const float *from = input.const_data_ptr<float>();
  float *to = output.data_ptr<float>();
  at::parallel_for(0, input.numel(), 16384, [&](int64_t begin, int64_t end) {
    kernels::dropout(end - begin, key, begin, probability, from + begin, to + begin);
  });
  return output;
}

struct Dropout : torch::autograd::Function<Dropout> {
  static at::Tensor forward(AutogradContext *context, const at::Tensor &input, double probability) {
    auto key = static_cast<int64_t>(new_dropout_key());
    context->saved_data["key"] = key;
    context->saved_data["probability"] = probability;
    return dropped(input, key, probability);
  }

  static variable_list backward(AutogradContext *context, variable_list d_outputs) {
    auto &saved = context->saved_data;
    return {dropped(d_outputs[0], saved["key"].toInt(), saved["probability"].toDouble()), {}};
  }
};

struct GatedTanh : torch::autograd::Function<GatedTanh> {
  static at::Tensor forward(AutogradContext *context, const at::Tensor &input) {
    int64_t width = input.size(1) / 2;
    auto output = at::empty({input.size(0), width}, input.options());
    Rows x(input), y(output);
    for_rows(input, [&](int64_t row) { kernels::gated_tanh(width, x[row], y[row]); });
    context->save_for_backward({input});
    return output;
  }

  static variable_list backward(AutogradContext *context, variable_list d_outputs) {
    auto input = context->get_saved_variables()[0];
    auto d_output = d_outputs[0].contiguous(), d_input = at::empty_like(input);
    int64_t width = d_output.size(1);
    Rows x(input), dy(d_output), dx(d_input);
    for_rows(input, [&](int64_t row) { kernels::gated_tanh_backward(width, x[row], dy[row], dx[row]); });
    return {d_input};
  }
};

// The same by libtorch's operations: four in all, and a copy unless it may overwrite its input.
struct PortableGatedTanh : torch::autograd::Function<PortableGatedTanh> {
  static at::Tensor first_half(const at::Tensor &matrix) { return matrix.narrow(1, 0, matrix.size(1) / 2); }

  static at::Tensor forward(AutogradContext *context, const at::Tensor &input, bool overwrite) {
    auto squashed = overwrite ? input.variable_data() : input.clone();
    first_half(squashed).tanh_();
    context->save_for_backward({squashed});
    return at::glu(squashed, 1);
  }

  static variable_list backward(AutogradContext *context, variable_list d_outputs) {
    auto squashed = context->get_saved_variables()[0];
    auto d_input = at::glu_backward(d_outputs[0].contiguous(), squashed, 1), d_value = first_half(d_input);
    at::tanh_backward_out(d_value, d_value, first_half(squashed));
    return {d_input, {}};
  }
};

}  // namespace

uint64_t new_dropout_key() {
  at::Generator generator = at::detail::getDefaultCPUGenerator();
  std::lock_guard lock(generator.mutex());
  return generator.get<at::CPUGeneratorImpl>()->random64();
}

}  // namespace mathtree

using namespace mathtree;

MTResult mt_dropout(MTTensor t, double probability, bool fused) {
  return produce([&] {
    return fused ? Dropout::apply(tensor(t), probability) : at::dropout(tensor(t), probability, /*train=*/true);
  });
}

MTResult mt_gated_tanh(MTTensor t, bool fused, bool overwrite) {
  return produce([&] {
    TORCH_CHECK(tensor(t).dim() == 2 && tensor(t).size(1) % 2 == 0, "cannot halve shape ", tensor(t).sizes());
    auto input = tensor(t).contiguous();
    return fused ? GatedTanh::apply(input) : PortableGatedTanh::apply(input, overwrite);
  });
}
