#include "product.h"

#include <ATen/Parallel.h>
#include <ATen/record_function.h>

#include <cstdlib>
#include <map>

namespace mathtree {
namespace {

// libtorch leaves bfloat16 to oneDNN, which compiles a kernel for each shape. Every batch has new ones, so at their
// usual size its two caches would hold gigabytes.
__attribute__((constructor)) void keep_few_kernels() {
  for (const char *cache : {"LRU_CACHE_CAPACITY", "ONEDNN_PRIMITIVE_CACHE_CAPACITY"}) setenv(cache, "64", /*overwrite=*/0);
}

struct Kept {
  at::Tensor weight;
  std::map<std::pair<Kernel, bool>, at::Tensor> panels = {};  // of the weight, and of its transpose

  static void free(void *kept) { delete static_cast<Kept *>(kept); }
  static Kept *in(const at::Tensor &t) { return t.storage().data_ptr().cast_context<Kept>(free); }
};

// Null unless b is the whole of a weight that keeps its panels, or its transpose.
const float *kept_panels(Kernel kernel, const at::Tensor &b) {
  Kept *kept = Kept::in(b);
  if (!kept) return nullptr;
  const Matrix asked = matrix_of(b), weight = matrix_of(kept->weight);
  if (asked != weight && asked != weight.t()) return nullptr;
  at::Tensor &panels = kept->panels[{kernel, asked == weight}];
  if (!panels.defined()) panels = packed(kernel, asked);
  return panels.const_data_ptr<float>();
}

at::Tensor with_a_unit_stride(const at::Tensor &t) {
  return t.stride(0) == 1 || t.stride(1) == 1 ? t : t.clone(at::MemoryFormat::Contiguous);
}

// Each thread finds a rectangle of the result. It reads those rows of a and those columns of b, so squares are best.
void multiply_in_parallel(Kernel kernel, Matrix a, Matrix b, const float *panels, Sum sum) {
  constexpr int64_t kLeastShare = 1 << 18, kPacking = 24;  // multiply-adds: a thread's fewest, and the cost of packing a value
  const int64_t threads = std::clamp<int64_t>(a.rows * a.columns * b.columns / kLeastShare, 1, at::get_num_threads());
  int64_t height = 0, width = 0, least = INT64_MAX;
  for (int64_t across = 1; across <= threads; across++) {
    const int64_t rows = at::divup(a.rows, threads / across), columns = at::divup(b.columns, across * kBand) * kBand;
    const int64_t cost = rows * columns + kPacking * (rows + columns);
    if (cost < least) std::tie(height, width, least) = std::tuple{rows, columns, cost};
  }
  const int64_t across = at::divup(b.columns, width);
  at::parallel_for(0, at::divup(a.rows, height) * across, 1, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; i++) {
      const int64_t row = i / across * height, column = i % across * width;
      const float *own = panels ? panels + packed_size(kernel, b.rows, column) : nullptr;
      multiply(kernel, a.some_rows(row, height), b.some_columns(column, width), own, sum.from(row, column));
    }
  });
}

}  // namespace

Matrix matrix_of(const at::Tensor &t) { return {t.const_data_ptr<float>(), t.size(0), t.size(1), t.stride(0), t.stride(1)}; }

at::Tensor packed(Kernel kernel, Matrix b) {
  auto panels = at::empty({packed_size(kernel, b.rows, b.columns)});
  float *data = panels.data_ptr<float>();
  at::parallel_for(0, at::divup(b.columns, kBand), 1, [&](int64_t begin, int64_t end) {
    pack(kernel, b.some_columns(begin * kBand, (end - begin) * kBand), data + packed_size(kernel, b.rows, begin * kBand));
  });
  return panels;
}

at::Tensor keeping_panels(const at::Tensor &weight) {
  if (weight.dim() != 2) return weight;
  auto w = with_a_unit_stride(weight);
  return at::for_blob(w.data_ptr(), w.sizes()).strides(w.strides()).context(new Kept{w}, Kept::free).options(w.options()).make_tensor();
}

bool keeps_panels(const at::Tensor &weight) { return Kept::in(weight); }

at::Tensor Products::of(const at::Tensor &a, const at::Tensor &b, const at::Tensor &start) const {
  const bool fit = a.dim() == 2 && b.dim() == 2 && a.size(1) == b.size(0) && a.numel() > 0 && b.numel() > 0;
  if (!fit || !(packs_all() || (route_.fused && keeps_panels(b) && a.scalar_type() == at::kFloat))) {
    return start.defined() ? factor(start).addmm(a, b) : a.mm(b);
  }
  RECORD_FUNCTION("mathtree::product", std::vector<c10::IValue>());
  auto left = with_a_unit_stride(a), right = with_a_unit_stride(b), out = at::empty({a.size(0), b.size(1)}, a.options());
  auto first = start.defined() ? start.expand_as(out) : start;
  Sum sum{out.data_ptr<float>(), out.size(1)};
  if (first.defined()) {
    if (first.stride(1) != 1) first = first.clone(at::MemoryFormat::Contiguous);
    sum.start = first.const_data_ptr<float>();
    sum.start_stride = first.stride(0);
  }
  multiply_in_parallel(kernel(), matrix_of(left), matrix_of(right), kept_panels(kernel(), right), sum);
  return out;
}

}  // namespace mathtree

MTRoute mt_route_of_cpu() {
  const mathtree::Kernel kernel = mathtree::last_kernel_of_cpu();
  MTRoute route{.fused = true, .bfloat16 = false, .packs_all = false, .kernel = static_cast<uint8_t>(kernel)};
#ifdef __x86_64__
  route.packs_all = __builtin_cpu_is("amd") && kernel >= mathtree::Kernel::kAvx512;
#endif
  return route;
}
