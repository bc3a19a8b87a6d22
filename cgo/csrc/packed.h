// Our own product of matrices, on one thread. It knows nothing of libtorch. The right factor is packed into panels,
// each a few columns wide. That can be done once for many products, where BLAS would do it again for each.
#pragma once

#include <algorithm>
#include <cstdint>

namespace mathtree {

// The last rounds both factors to bfloat16 as it packs them. Sums are always in float32.
enum class Kernel { kPortable, kAvx2, kAvx512, kBFloat16 };

// A CPU that has a kernel has those before it too.
Kernel last_kernel_of_cpu();

constexpr int64_t kBand = 64;  // columns; a whole number of panels for every kernel

// One of the strides must be 1.
struct Matrix {
  const float *data;
  int64_t rows, columns, row_stride, column_stride = 1;

  bool operator==(const Matrix &) const = default;
  Matrix t() const { return {data, columns, rows, column_stride, row_stride}; }
  Matrix some_rows(int64_t first, int64_t most) const {
    return {data + first * row_stride, std::min(most, rows - first), columns, row_stride, column_stride};
  }
  Matrix some_columns(int64_t first, int64_t most) const { return t().some_rows(first, most).t(); }
};

// out = beta × start + alpha × a product. `start` may be null, or `out` itself, or one row with a stride of 0.
struct Sum {
  float *out;
  int64_t stride;
  const float *start = nullptr;
  int64_t start_stride = 0;
  float beta = 1, alpha = 1;

  Sum from(int64_t row, int64_t column) const {
    return {out + row * stride + column, stride, start ? start + row * start_stride + column : nullptr, start_stride, beta, alpha};
  }
};

// The floats that the panels of a right factor take. Its bands lie one after another.
int64_t packed_size(Kernel kernel, int64_t rows, int64_t columns);

void pack(Kernel kernel, Matrix b, float *panels);

// Finds a × b, which needs at least one column of a. Without `panels`, it packs b as it goes. An element of the result
// is the same whatever other rows and columns are found with it.
void multiply(Kernel kernel, Matrix a, Matrix b, const float *panels, Sum sum);

}  // namespace mathtree
