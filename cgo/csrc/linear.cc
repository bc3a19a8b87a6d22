// Affine maps. Autograd would write a whole gradient for each use of a weight, however few rows that use has.
// The uses of a reused map only note their rows, and one product at the end gives the gradient of them all.
// The CPU also packs a reused weight once for all its products.
#include <torch/csrc/autograd/custom_function.h>

#include "boundary.h"
#include "product.h"

namespace mathtree {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

// Passes on a weight, and a bias if there is one. The engine reaches it only after every use of either.
struct Reused : torch::autograd::Function<Reused> {
  static variable_list forward(AutogradContext *context, at::TensorList map, Products products) {
    products.save(context);
    context->set_materialize_grads(false);
    context->saved_data["has_bias"] = map.size() > 1;
    context->saved_data["inputs"] = c10::List<at::Tensor>();
    context->saved_data["d_outputs"] = c10::List<at::Tensor>();
    variable_list passed;
    for (const at::Tensor &part : map) passed.push_back(part.detach());
    if (products.packs_all()) passed[0] = keeping_panels(passed[0]);
    return passed;
  }

  static variable_list backward(AutogradContext *context, variable_list gradients) {
    auto inputs = context->saved_data["inputs"].toTensorVector();
    auto d_outputs = context->saved_data["d_outputs"].toTensorVector();
    const Products products(context);
    context->saved_data.clear();
    gradients.emplace_back();  // of `products`
    if (inputs.empty()) return gradients;
    auto joined = [](const variable_list &rows) { return rows.size() == 1 ? rows[0] : at::cat(rows); };
    auto d_output = joined(d_outputs);
    for (size_t i = 0; i + 1 < gradients.size(); i++) {
      auto noted = i == 0 ? products.of(d_output.t(), joined(inputs)) : d_output.sum(0);
      gradients[i] = gradients[i].defined() ? noted.add_(gradients[i]) : noted;
    }
    return gradients;
  }
};

AutogradContext *notes_of(const at::Tensor &weight) {
  auto *node = dynamic_cast<torch::autograd::CppNode<Reused> *>(weight.grad_fn().get());
  return node ? &node->ctx_ : nullptr;
}

bool is_reused(const at::Tensor &weight, const std::optional<at::Tensor> &bias) {
  AutogradContext *notes = notes_of(weight);
  return notes && (bias ? notes_of(*bias) == notes : !notes->saved_data["has_bias"].toBool());
}

struct Use : torch::autograd::Function<Use> {
  static at::Tensor forward(AutogradContext *context, const at::Tensor &input, const at::Tensor &weight,
                            const std::optional<at::Tensor> &bias, Products products) {
    context->save_for_backward({input, weight});
    context->saved_data["reused"] = is_reused(weight, bias);
    context->saved_data["bias_learns"] = bias && bias->requires_grad();
    products.save(context);
    return products.of(input, weight.t(), bias.value_or(at::Tensor()));
  }

  static variable_list backward(AutogradContext *context, variable_list d_outputs) {
    auto saved = context->get_saved_variables();
    const Products products(context);
    const at::Tensor &d_output = d_outputs[0];
    variable_list gradients(4);
    if (context->needs_input_grad(0)) gradients[0] = products.of(d_output, saved[1]);
    if (context->saved_data["reused"].toBool()) {
      auto &notes = notes_of(saved[1])->saved_data;
      notes["inputs"].toTensorList().push_back(saved[0].detach());  // its history would keep the graph alive
      notes["d_outputs"].toTensorList().push_back(d_output);
      return gradients;
    }
    if (context->needs_input_grad(1)) gradients[1] = products.of(d_output.t(), saved[0]);
    if (context->saved_data["bias_learns"].toBool()) gradients[2] = d_output.sum(0);
    return gradients;
  }
};

}  // namespace
}  // namespace mathtree

using namespace mathtree;

MTPair mt_reused(MTTensor weight, MTTensor bias, MTRoute route) {
  return produce_pair([&] {
    const Products products(route);
    variable_list map{products.factor(tensor(weight))};
    if (bias) map.push_back(products.factor(tensor(bias)));
    if (at::GradMode::is_enabled()) {
      map = Reused::apply(at::TensorList(map), products);
    } else if (route.fused) {
      map[0] = keeping_panels(map[0]);
    }
    return std::pair{map.front(), map.back()};
  });
}

MTResult mt_linear(MTTensor input, MTTensor weight, MTTensor bias, MTRoute route) {
  return produce([&] {
    const Products products(route);
    auto x = products.factor(tensor(input)), w = products.factor(tensor(weight));
    auto b = bias ? std::optional(products.factor(tensor(bias))) : std::nullopt;
    bool matrices = x.dim() == 2 && w.dim() == 2 && x.size(1) == w.size(1);
    bool ours = is_reused(w, b) || (matrices && (products.packs_all() || keeps_panels(w)));
    return (ours ? Use::apply(x, w, b, products) : at::linear(x, w, b)).to(at::kFloat);
  });
}
