#include "onednn.h"

#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/csrc/autograd/custom_function.h>

#include <cstdlib>

#include "product.h"

namespace mathtree {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

// oneDNN takes about a millisecond to compile a kernel for each new shape.
constexpr int64_t kFewestMultiplyAdds = 1 << 26;

// Two caches keep those kernels, for bfloat16 too. Each batch has new shapes, so at their usual size they hold gigabytes.
__attribute__((constructor)) void keep_few_kernels() {
  for (const char *cache : {"LRU_CACHE_CAPACITY", "ONEDNN_PRIMITIVE_CACHE_CAPACITY"}) setenv(cache, "64", /*overwrite=*/0);
}

// Empty on any other CPU, and for a libtorch without oneDNN.
const std::optional<c10::OperatorHandle> &operation() {
  static const auto found =
      has_narrow_blas() ? c10::Dispatcher::singleton().findSchema({"mkldnn::_linear_pointwise", ""}) : std::nullopt;
  return found;
}

// x wᵀ + b. The call is boxed, since the C++ signature differs among libtorch's versions.
at::Tensor affine(const at::Tensor &x, const at::Tensor &w, const std::optional<at::Tensor> &b = std::nullopt) {
  torch::jit::Stack stack{x, w, b, "none", c10::List<std::optional<at::Scalar>>(), ""};
  operation()->callBoxed(stack);
  return stack[0].toTensor();
}

struct Affine : torch::autograd::Function<Affine> {
  static at::Tensor forward(AutogradContext *context, const at::Tensor &input, const at::Tensor &weight,
                            const std::optional<at::Tensor> &bias) {
    context->save_for_backward({input, weight});
    context->saved_data["bias_learns"] = bias && bias->requires_grad();
    return affine(input, weight, bias);
  }

  static variable_list backward(AutogradContext *context, variable_list d_outputs) {
    auto saved = context->get_saved_variables();
    auto d_output = d_outputs[0].contiguous();
    return {
        context->needs_input_grad(0) ? affine(d_output, saved[1].t()) : at::Tensor(),
        context->needs_input_grad(1) ? affine(d_output.t(), saved[0].t()) : at::Tensor(),
        context->saved_data["bias_learns"].toBool() ? d_output.sum(0) : at::Tensor(),
    };
  }
};

}  // namespace

bool suits_onednn(const at::Tensor &input, const at::Tensor &weight) {
  return operation() && input.scalar_type() == at::kFloat && input.dim() == 2 && weight.dim() == 2 &&
         input.size(1) == weight.size(1) && input.size(0) * weight.numel() >= kFewestMultiplyAdds;
}

at::Tensor onednn_linear(const at::Tensor &input, const at::Tensor &weight, const std::optional<at::Tensor> &bias) {
  return Affine::apply(input.contiguous(), weight.contiguous(), bias);
}

}  // namespace mathtree
