#include "product.h"

#include <ATen/Parallel.h>
#include <ATen/record_function.h>

#include <optional>

#include "packed.h"

namespace mathtree {
namespace {

constexpr int64_t kBlockRows = 96;   // of a, which stay in the L2 cache while b passes
constexpr int64_t kFewestRows = 12;  // that repay the packing

bool suits_packing(const at::Tensor &a, const at::Tensor &b) {
  return has_narrow_blas() && a.is_cpu() && a.scalar_type() == at::kFloat && b.scalar_type() == at::kFloat &&
         (a.dim() == 2 || a.dim() == 3) && a.dim() == b.dim() && a.size(-1) == b.size(-2) && a.size(-2) >= kFewestRows;
}

// out += a × b. The threads pack b band by band, and then share out the blocks of the result.
void accumulate(const at::Tensor &out, const at::Tensor &a, const at::Tensor &b) {
  constexpr int64_t kBand = PackedMatrix::kBand;
  const int64_t matrices = a.dim() == 3 ? a.size(0) : 1, rows = a.size(-2), columns = b.size(-1);
  const int64_t bands = at::divup(columns, kBand), blocks = at::divup(rows, kBlockRows);
  auto element = [](const at::Tensor &t, int64_t matrix, int64_t row, int64_t column) {
    return t.data_ptr<float>() + matrix * t.stride(0) + row * t.stride(-2) + column * t.stride(-1);
  };
  std::vector<std::optional<PackedMatrix>> packed(matrices * bands);
  at::parallel_for(0, packed.size(), 1, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; i++) {
      const int64_t column = i % bands * kBand;
      packed[i].emplace(element(b, i / bands, 0, column), b.size(-2), std::min(kBand, columns - column), b.stride(-2), b.stride(-1));
    }
  });
  at::parallel_for(0, matrices * blocks * bands, 1, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; i++) {
      const int64_t matrix = i / bands / blocks, row = i / bands % blocks * kBlockRows, band = i % bands;
      packed[matrix * bands + band]->add_product(std::min(kBlockRows, rows - row), {element(a, matrix, row, 0), a.stride(-2), a.stride(-1)},
                                                 element(out, matrix, row, band * kBand), columns);
    }
  });
}

at::DimVector shape_of(const at::Tensor &a, const at::Tensor &b) {
  at::DimVector shape(a.sizes());
  shape.back() = b.size(-1);
  return shape;
}

}  // namespace

bool has_narrow_blas() {
#ifdef __x86_64__
  return __builtin_cpu_is("amd") && __builtin_cpu_supports("avx512f");
#else
  return false;
#endif
}

at::Tensor product(const at::Tensor &a, const at::Tensor &b) {
  if (!suits_packing(a, b)) return a.dim() == 3 ? a.bmm(b) : a.mm(b);
  RECORD_FUNCTION("mathtree::product", std::vector<c10::IValue>());
  auto out = at::zeros(shape_of(a, b), a.options());
  accumulate(out, a, b);
  return out;
}

at::Tensor add_product(const at::Tensor &sum, const at::Tensor &a, const at::Tensor &b, double beta, double alpha) {
  if (!suits_packing(a, b)) return a.dim() == 3 ? sum.baddbmm(a, b, beta, alpha) : sum.addmm(a, b, beta, alpha);
  RECORD_FUNCTION("mathtree::product", std::vector<c10::IValue>());
  auto out = at::empty(shape_of(a, b), a.options());
  at::mul_out(out, sum.expand_as(out), at::scalar_tensor(beta / alpha));
  accumulate(out, a, b);
  return alpha == 1 ? out : out.mul_(alpha);
}

}  // namespace mathtree
