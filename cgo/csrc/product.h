// Products of matrices, by libtorch or by the kernels of packed.h. On AMD's CPUs with AVX-512, libtorch's BLAS leaves
// half of each vector unused, so ours do them all there.
#pragma once

#include <torch/csrc/autograd/custom_function.h>

#include <bit>

#include "boundary.h"
#include "packed.h"

namespace mathtree {

// How a route multiplies. It records no gradient.
class Products {
 public:
  explicit Products(MTRoute route) : route_(route) {}
  explicit Products(torch::autograd::AutogradContext *saved) : route_(std::bit_cast<MTRoute>(int32_t(saved->saved_data["route"].toInt()))) {}
  void save(torch::autograd::AutogradContext *context) const { context->saved_data["route"] = std::bit_cast<int32_t>(route_); }

  bool packs_all() const { return route_.fused && route_.packs_all; }
  Kernel kernel() const { return std::min(Kernel{route_.kernel}, route_.bfloat16 ? Kernel::kBFloat16 : Kernel::kAvx512); }

  // libtorch needs factors in bfloat16. Our kernel rounds them as it packs.
  at::Tensor factor(const at::Tensor &t) const { return t.to(precision(route_.bfloat16 && !packs_all())); }

  // a × b, for two factors, plus `start` if it is defined. That is a matrix or a row.
  at::Tensor of(const at::Tensor &a, const at::Tensor &b, const at::Tensor &start = {}) const;

 private:
  MTRoute route_;
};

// The same weight, in a storage that keeps its panels once a product has packed them. Its values must not change.
at::Tensor keeping_panels(const at::Tensor &weight);
bool keeps_panels(const at::Tensor &weight);

Matrix matrix_of(const at::Tensor &t);
at::Tensor packed(Kernel kernel, Matrix b);

}  // namespace mathtree
