// A matrix laid out once for many small products. BLAS would lay it out again for each, and at a few dozen rows
// that costs as much as the arithmetic. It knows nothing of libtorch.
#pragma once

#include <cstdint>
#include <memory>

namespace mathtree {

class PackedMatrix {
 public:
  // Element [i, j] is data[i * row_stride + j * column_stride]. With `bfloat16`, both factors of a product are rounded
  // to that type if the CPU can multiply it. The sums stay in float32.
  PackedMatrix(const float *data, int64_t rows, int64_t columns, int64_t row_stride, int64_t column_stride, bool bfloat16 = false);

  static constexpr int64_t kBand = 64;  // columns; a whole number of panels on every CPU

  // A left factor, whose element [i, k] is data[i * row_stride + k * column_stride].
  struct Factor {
    const float *data;
    int64_t row_stride, column_stride = 1;
  };

  // out += x × this, for `count` rows of each, and in a range of bands. A row's result does not depend on the others.
  void add_product(int64_t count, Factor x, float *out, int64_t out_stride,
                   int64_t first_band = 0, int64_t end_band = INT32_MAX) const;

 private:
  int64_t depth() const { return paired_ ? (rows_ + 1) / 2 : rows_; }  // of a panel

  int64_t rows_, columns_;
  int lanes_;    // floats in the widest vector that the CPU has
  bool paired_;  // each float of a panel holds two rows' bfloat16
  std::unique_ptr<float, void (*)(void *)> panels_;  // each a few columns, row by row
};

}  // namespace mathtree
