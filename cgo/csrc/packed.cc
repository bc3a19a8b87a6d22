#include "packed.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <new>
#include <vector>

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
  typedef int32_t Bits __attribute__((vector_size(4 * kLanes)));
};

// Two values as bfloat16, in the bits of one float. A tie rounds to even.
INLINED float pair_of(float first, float second) {
  auto rounded = [](uint32_t bits) { return (bits + 0x7fff + (bits >> 16 & 1)) >> 16; };
  return std::bit_cast<float>(rounded(std::bit_cast<uint32_t>(first)) | rounded(std::bit_cast<uint32_t>(second)) << 16);
}

struct Product {
  int64_t count, depth, columns;
  PackedMatrix::Factor x;
  const float *panels;
  float *out;
  int64_t out_stride;
};

// Takes p.count rows, at most kRows, against p.depth rows of one panel.
template <int kLanes, bool kPaired, int kRows = kTileRows>
INLINED void add_tile(const Product &p) {
  if constexpr (kRows > 1) {
    if (p.count < kRows) return add_tile<kLanes, kPaired, kRows - 1>(p);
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
      for (int v = 0; v < kVectors; v++) {
        if constexpr (kPaired) {
          auto pairs = std::bit_cast<int32_t>(x[i * p.x.row_stride]) | typename Floats<kLanes>::Bits{};
          Vector sum = sums[i][v];  // an intrinsic would need its target on every function around it
          asm("vdpbf16ps %2, %1, %0" : "+v"(sum) : "v"(pairs), "v"(panel[v]));
          sums[i][v] = sum;
        } else {
          sums[i][v] += x[i * p.x.row_stride] * panel[v];
        }
      }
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

template <int kLanes, bool kPaired = false>
INLINED void add_tiles(const Product &p) {
  constexpr int64_t kWidth = kLanes * vectors_across(kLanes), kDepth = kPanelBytes / (4 * kWidth);
  for (int64_t column = 0; column < p.columns; column += kWidth) {
    for (int64_t k = 0; k < p.depth; k += kDepth) {
      for (int64_t row = 0; row < p.count; row += kTileRows) {
        PackedMatrix::Factor x = p.x;
        x.data += row * x.row_stride + k * x.column_stride;
        add_tile<kLanes, kPaired>({p.count - row, std::min(kDepth, p.depth - k), p.columns - column, x,
                                   p.panels + column * p.depth + k * kWidth, p.out + row * p.out_stride + column, p.out_stride});
      }
    }
  }
}

#ifdef __x86_64__
__attribute__((target("avx512f"))) void add_tiles_avx512(const Product &p) { add_tiles<16>(p); }
__attribute__((target("avx2,fma"))) void add_tiles_avx2(const Product &p) { add_tiles<8>(p); }

// Pairs the `width` columns of x, as the panels' rows are.
__attribute__((target("avx512f"))) void add_paired_tiles(Product p, int64_t width) {
  std::vector<float> pairs(p.count * p.depth);
  for (int64_t i = 0, step = p.x.column_stride; i < p.count; i++) {
    const float *x = p.x.data + i * p.x.row_stride;
    for (int64_t k = 0; k < width / 2; k++) pairs[i * p.depth + k] = pair_of(x[2 * k * step], x[(2 * k + 1) * step]);
    if (width % 2) pairs[i * p.depth + width / 2] = pair_of(x[(width - 1) * step], 0);
  }
  p.x = {pairs.data(), p.depth};
  add_tiles<16, true>(p);
}

bool multiplies_bfloat16() { return __builtin_cpu_supports("avx512bf16"); }

int widest_lanes() {
  if (__builtin_cpu_supports("avx512f")) return 16;
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? 8 : 4;
}
#else
bool multiplies_bfloat16() { return false; }
int widest_lanes() { return 4; }
#endif

}  // namespace

PackedMatrix::PackedMatrix(const float *data, int64_t rows, int64_t columns, int64_t row_stride, int64_t column_stride, bool bfloat16)
    : rows_(rows), columns_(columns), lanes_(widest_lanes()), paired_(bfloat16 && multiplies_bfloat16()), panels_(nullptr, std::free) {
  int64_t width = lanes_ * vectors_across(lanes_), panels = (columns + width - 1) / width;
  panels_.reset(static_cast<float *>(std::aligned_alloc(64, (panels * depth() * width * 4 + 64) / 64 * 64)));
  if (!panels_) throw std::bad_alloc();
  // Blocks of rows keep both the reads and the writes within a few pages, whichever way the data lies.
  int64_t block = column_stride == 1 ? 16 : rows;
  for (int64_t top = 0; top < depth(); top += block) {
    for (int64_t first = 0; first < columns; first += width) {
      int64_t filled = std::min(width, columns - first);
      for (int64_t row = top; row < std::min(top + block, depth()); row++) {
        float *packed = panels_.get() + first * depth() + row * width;
        auto at = [&](int64_t i, int64_t j) { return i < rows ? data[i * row_stride + (first + j) * column_stride] : 0; };
        for (int64_t j = 0; j < filled; j++) packed[j] = paired_ ? pair_of(at(2 * row, j), at(2 * row + 1, j)) : at(row, j);
        for (int64_t j = filled; j < width; j++) packed[j] = 0;
      }
    }
  }
}

void PackedMatrix::add_product(int64_t count, Factor x, float *out, int64_t out_stride,
                               int64_t first_band, int64_t end_band) const {
  int64_t first = first_band * kBand, columns = std::min(end_band * kBand, columns_) - first;
  Product p{count, depth(), columns, x, panels_.get() + first * depth(), out + first, out_stride};
#ifdef __x86_64__
  if (paired_) return add_paired_tiles(p, rows_);
  if (lanes_ == 16) return add_tiles_avx512(p);
  if (lanes_ == 8) return add_tiles_avx2(p);
#endif
  add_tiles<4>(p);
}

}  // namespace mathtree
