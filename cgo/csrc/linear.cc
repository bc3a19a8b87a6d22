// Affine maps. Autograd would write a whole gradient for each use of a weight, however few rows that use has.
// The uses of a reused map only note their rows, and one product at the end gives the gradient of them all.
// With no gradient to find, the CPU instead lays a reused weight out once for all its products.
#include <torch/csrc/autograd/custom_function.h>

#include "boundary.h"
#include "onednn.h"
#include "packed.h"
#include "product.h"
#include "rows.h"

namespace mathtree {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

// Passes on a weight, and a bias if there is one. The engine reaches it only after every use of either.
struct Reused : torch::autograd::Function<Reused> {
  static variable_list forward(AutogradContext *context, at::TensorList map) {
    context->set_materialize_grads(false);
    context->saved_data["has_bias"] = map.size() > 1;
    context->saved_data["inputs"] = c10::List<at::Tensor>();
    context->saved_data["d_outputs"] = c10::List<at::Tensor>();
    variable_list passed;
    for (const at::Tensor &part : map) passed.push_back(part.detach());
    return passed;
  }

  static variable_list backward(AutogradContext *context, variable_list gradients) {
    auto inputs = context->saved_data["inputs"].toTensorVector();
    auto d_outputs = context->saved_data["d_outputs"].toTensorVector();
    context->saved_data.clear();
    if (inputs.empty()) return gradients;
    auto joined = [](const variable_list &rows) { return rows.size() == 1 ? rows[0] : at::cat(rows); };
    auto d_output = joined(d_outputs);
    for (size_t i = 0; i < gradients.size(); i++) {
      auto noted = i == 0 ? product(d_output.t(), joined(inputs)) : d_output.sum(0);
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
                            const std::optional<at::Tensor> &bias) {
    context->save_for_backward({input, weight});
    return bias ? add_product(*bias, input, weight.t()) : product(input, weight.t());
  }

  static variable_list backward(AutogradContext *context, variable_list d_outputs) {
    auto saved = context->get_saved_variables();
    auto &notes = notes_of(saved[1])->saved_data;
    notes["inputs"].toTensorList().push_back(saved[0].detach());  // its history would keep the graph alive
    notes["d_outputs"].toTensorList().push_back(d_outputs[0]);
    return {context->needs_input_grad(0) ? product(d_outputs[0], saved[1]) : at::Tensor(), {}, {}};
  }
};

struct Packed {
  at::Tensor weight;
  PackedMatrix transposed;

  static void free(void *packed) { delete static_cast<Packed *>(packed); }
};

// The same weight, in a storage that also owns its packed form.
at::Tensor with_packed(const at::Tensor &w) {
  auto *packed = new Packed{w, {w.const_data_ptr<float>(), w.size(1), w.size(0), w.stride(1), w.stride(0)}};
  return at::for_blob(w.data_ptr(), w.sizes()).strides(w.strides()).context(packed, Packed::free).options(w.options()).make_tensor();
}

// Null unless the weight is a result of with_packed, and no mere view of one.
const PackedMatrix *packed_of(const at::Tensor &weight) {
  auto *packed = weight.storage().data_ptr().cast_context<Packed>(Packed::free);
  bool whole = packed && weight.sizes() == packed->weight.sizes() && weight.strides() == packed->weight.strides();
  return whole ? &packed->transposed : nullptr;
}

// Each thread takes a band of the weight, so that none is read twice.
at::Tensor packed_linear(const at::Tensor &x, const PackedMatrix &weight, const at::Tensor &bias) {
  auto result = bias.expand({x.size(0), bias.size(0)}).clone(at::MemoryFormat::Contiguous);
  Rows input(x), output(result);
  at::parallel_for(0, at::divup(result.size(1), PackedMatrix::kBand), 1, [&](int64_t begin, int64_t end) {
    weight.add_product(x.size(0), {input[0], input.stride()}, output[0], output.stride(), begin, end);
  });
  return result;
}

}  // namespace
}  // namespace mathtree

using namespace mathtree;

MTPair mt_reused(MTTensor weight, MTTensor bias, MTRoute route) {
  return produce_pair([&] {
    variable_list map{tensor(weight).to(precision(route.bfloat16))};
    if (bias) map.push_back(tensor(bias).to(precision(route.bfloat16)));
    if (at::GradMode::is_enabled()) {
      map = Reused::apply(at::TensorList(map));
    } else if (route.fused) {
      map[0] = with_packed(map[0]);
    }
    return std::pair{map.front(), map.back()};
  });
}

MTResult mt_linear(MTTensor input, MTTensor weight, MTTensor bias, MTRoute route) {
  return produce([&] {
    auto type = precision(route.bfloat16);
    auto x = tensor(input).to(type), w = tensor(weight).to(type);
    auto b = bias ? std::optional(tensor(bias).to(type)) : std::nullopt;
    if (auto *packed = packed_of(w); packed && x.dim() == 2 && x.size(1) == w.size(1) && !at::GradMode::is_enabled()) {
      return packed_linear(x.contiguous(), *packed, (b ? *b : at::zeros({})).expand(w.size(0)));
    }
    if (is_reused(w, b)) return Use::apply(x, w, b).to(at::kFloat);
    return (route.fused && suits_onednn(x, w) ? onednn_linear(x, w, b) : at::linear(x, w, b)).to(at::kFloat);
  });
}
