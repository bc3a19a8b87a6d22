#include "packed.h"

#include <algorithm>
#include <cstdlib>
#include <new>

#define INLINED inline __attribute__((always_inline))

namespace mathtree {
namespace {

constexpr int kTileRows = 6;
constexpr int64_t kPanelBytes = 16 << 10;  // of a panel's rows at a time, so that they stay in the L1 cache

// A tile of sums fills the registers: 12 of 16, or with AVX-512, 24 of 32.
constexpr int vectors_across(int lanes) { return lanes == 16 ? 4 : 2; }

template <int kLanes>
struct Floats {
  typedef float Vector __attribute__((vector_size(4 * kLanes), aligned(4), may_alias));
};

struct Product {
  int64_t count, depth, columns;
  PackedMatrix::Factor x;
  const float *panels;
  float *out;
  int64_t out_stride;
};

// Takes p.count rows, at most kRows, against p.depth rows of one panel.
template <int kLanes, int kRows = kTileRows>
INLINED void add_tile(const Product &p) {
  if constexpr (kRows > 1) {
    if (p.count < kRows) return add_tile<kLanes, kRows - 1>(p);
  }
  using Vector = typename Floats<kLanes>::Vector;
  constexpr int kVectors = vectors_across(kLanes);
  Vector sums[kRows][kVectors] = {};
  const Vector *panel = reinterpret_cast<const Vector *>(p.panels);
  const float *x = p.x.data;
  for (int64_t k = 0; k < p.depth; k++, panel += kVectors, x += p.x.column_stride) {
    __builtin_prefetch(panel + 16 * kVectors);
#pragma GCC unroll 6
    for (int i = 0; i < kRows; i++) {
#pragma GCC unroll 4
      for (int v = 0; v < kVectors; v++) sums[i][v] += x[i * p.x.row_stride] * panel[v];
    }
  }
#pragma GCC unroll 6
  for (int i = 0; i < kRows; i++) {
#pragma GCC unroll 4
    for (int v = 0; v < kVectors; v++) {
      float *out = p.out + i * p.out_stride + v * kLanes;
      Vector sum = sums[i][v];
      if (int64_t left = p.columns - v * kLanes; left >= kLanes) {
        *reinterpret_cast<Vector *>(out) += sum;
      } else {
        for (int lane = 0; lane < left; lane++) out[lane] += sum[lane];
      }
    }
  }
}

template <int kLanes>
INLINED void add_tiles(const Product &p) {
  constexpr int64_t kWidth = kLanes * vectors_across(kLanes), kDepth = kPanelBytes / (4 * kWidth);
  for (int64_t column = 0; column < p.columns; column += kWidth) {
    for (int64_t k = 0; k < p.depth; k += kDepth) {
      for (int64_t row = 0; row < p.count; row += kTileRows) {
        PackedMatrix::Factor x = p.x;
        x.data += row * x.row_stride + k * x.column_stride;
        add_tile<kLanes>({p.count - row, std::min(kDepth, p.depth - k), p.columns - column, x,
                          p.panels + column * p.depth + k * kWidth, p.out + row * p.out_stride + column, p.out_stride});
      }
    }
  }
}

#ifdef __x86_64__
__attribute__((target("avx512f"))) void add_tiles_avx512(const Product &p) { add_tiles<16>(p); }
__attribute__((target("avx2,fma"))) void add_tiles_avx2(const Product &p) { add_tiles<8>(p); }

int widest_lanes() {
  if (__builtin_cpu_supports("avx512f")) return 16;
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? 8 : 4;
}
#else
int widest_lanes() { return 4; }
#endif

}  // namespace

PackedMatrix::PackedMatrix(const float *data, int64_t rows, int64_t columns, int64_t row_stride, int64_t column_stride)
    : rows_(rows), columns_(columns), lanes_(widest_lanes()), panels_(nullptr, std::free) {
  int64_t width = lanes_ * vectors_across(lanes_), panels = (columns + width - 1) / width;
  panels_.reset(static_cast<float *>(std::aligned_alloc(64, (panels * rows * width * 4 + 64) / 64 * 64)));
  if (!panels_) throw std::bad_alloc();
  // Blocks of rows keep both the reads and the writes within a few pages, whichever way the data lies.
  int64_t block = column_stride == 1 ? 16 : rows;
  for (int64_t top = 0; top < rows; top += block) {
    for (int64_t first = 0; first < columns; first += width) {
      int64_t filled = std::min(width, columns - first);
      for (int64_t row = top; row < std::min(top + block, rows); row++) {
        float *packed = panels_.get() + first * rows + row * width;
        for (int64_t j = 0; j < filled; j++) packed[j] = data[row * row_stride + (first + j) * column_stride];
        for (int64_t j = filled; j < width; j++) packed[j] = 0;
      }
    }
  }
}

void PackedMatrix::add_product(int64_t count, Factor x, float *out, int64_t out_stride,
                               int64_t first_band, int64_t end_band) const {
  int64_t first = first_band * kBand, columns = std::min(end_band * kBand, columns_) - first;
  Product p{count, rows_, columns, x, panels_.get() + first * rows_, out + first, out_stride};
#ifdef __x86_64__
  if (lanes_ == 16) return add_tiles_avx512(p);
  if (lanes_ == 8) return add_tiles_avx2(p);
#endif
  add_tiles<4>(p);
}

}  // namespace mathtree
