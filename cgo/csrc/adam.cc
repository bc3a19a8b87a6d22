// A step of libtorch's fused Adam or AdamW, which decides on the device whether to skip the update.
#include "gradients.h"

using namespace mathtree;

MTError mt_adam(MTTensor *weight_handles, MTTensor *mean_handles, MTTensor *square_handles, int count, MTTensor loss,
                MTTensor non_finite, MTAdamStep step) {
  return attempt([&] {
    at::NoGradGuard no_grad;
    std::vector<at::Tensor> weights, gradients, means, squares;
    for (int i = 0; i < count; i++) {
      at::Tensor &weight = tensor(weight_handles[i]);
      if (weight.numel() == 0) continue;
      weights.push_back(weight);
      gradients.push_back(take_gradient(weight));
      means.push_back(tensor(mean_handles[i]));
      squares.push_back(tensor(square_handles[i]));
    }

    at::Tensor &flag = tensor(non_finite);
    auto checked = gradients;
    checked.push_back(tensor(loss).detach().clone());
    flag_non_finite(checked, flag);

    std::vector<at::Tensor> steps(weights.size(), at::full_like(flag, static_cast<double>(step.step)));
    auto update = step.decoupled ? at::_ops::_fused_adamw_::call : at::_ops::_fused_adam_::call;
    update(weights, gradients, means, squares, /*max_exp_avg_sqs=*/{}, steps, step.learning_rate, step.beta1, step.beta2,
           step.weight_decay, step.epsilon, /*amsgrad=*/false, /*maximize=*/false, /*grad_scale=*/std::nullopt, flag);
  });
}
