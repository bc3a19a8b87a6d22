// Work on gradients before an update. None of it waits for the device.
#include "gradients.h"

using namespace mathtree;

at::Tensor mathtree::take_gradient(at::Tensor &weight) {
  auto gradient = weight.grad().defined() ? weight.grad().contiguous() : at::zeros_like(weight);
  weight.mutable_grad().reset();
  return gradient;
}

void mathtree::flag_non_finite(at::TensorList values, at::Tensor &flag) {
  at::_amp_foreach_non_finite_check_and_unscale_(values, flag, at::ones_like(flag));
}

MTError mt_clip_gradients(MTTensor *weights, int count, double max_norm, MTTensor non_finite) {
  return attempt([&] {
    at::NoGradGuard no_grad;
    std::vector<at::Tensor> gradients;
    for (const auto &weight : tensors(weights, count)) {
      if (weight.numel() > 0 && weight.grad().defined()) gradients.push_back(weight.grad());
    }
    if (gradients.empty()) return;
    auto norm = at::stack(at::_foreach_norm(gradients)).norm();
    flag_non_finite({norm}, tensor(non_finite));
    at::_foreach_mul_(gradients, (norm / max_norm).clamp_min_(1).reciprocal_());
  });
}
