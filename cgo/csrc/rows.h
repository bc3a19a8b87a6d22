// Row access to a matrix's memory, for calling the kernels.
#pragma once

#include <ATen/ATen.h>
#include <ATen/Parallel.h>

#include <atomic>

namespace mathtree {

// Rows does not own the matrix, whose rows must each be contiguous.
class Rows {
 public:
  explicit Rows(const at::Tensor &matrix) : data_(matrix.data_ptr<float>()), stride_(matrix.stride(0)) {}
  float *operator[](int64_t row) const { return data_ + row * stride_; }
  int64_t stride() const { return stride_; }

 private:
  float *data_;
  int64_t stride_;
};

// Calls body(row) for each row of a matrix, on several threads if there is enough to share.
template <typename Body>
void for_rows(const at::Tensor &matrix, Body body) {
  constexpr int64_t kLeastShare = 4096;
  at::parallel_for(0, matrix.size(0), kLeastShare / (matrix.size(1) + 1) + 1, [&](int64_t begin, int64_t end) {
    for (int64_t row = begin; row < end; row++) body(row);
  });
}

// Calls body(i) for each i below count. A thread takes the next when it is free, so they may differ in cost.
void share_out(int64_t count, auto body) {
  std::atomic<int64_t> taken = 0;
  at::parallel_for(0, count, 1, [&](int64_t, int64_t) {
    for (int64_t i; (i = taken++) < count;) body(i);
  });
}

}  // namespace mathtree
