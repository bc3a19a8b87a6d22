#include "packed.h"

#include <memory>

namespace mathtree {
namespace {

// A word is a float, or two neighbours along the depth of the product as bfloat16.
constexpr int64_t kDepth = 256;  // words of a block; a block of each factor stays in the L2 cache
constexpr int64_t kRows = 384;   // of a block of the left factor
constexpr int kTileRows = 6;
constexpr int64_t kStrip = 48;  // rows of a transposed left factor that are packed together: whole tiles and whole vectors

constexpr int64_t divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }

struct alignas(64) Scratch {
  float left[kRows * kDepth], right[kDepth * kBand];
};

__attribute__((noinline)) const float *pad(const float *from, int64_t count, float *to, int lanes) {
  for (int i = 0; i < lanes; i++) to[i] = i < count ? from[i] : 0;
  return to;
}

// A kernel's `run` compiles what is inlined into it with that kernel's instructions.
#define INLINED __attribute__((always_inline))
#define KERNEL(Name, lanes, per_word, ...)                                              \
  struct Name {                                                                         \
    static constexpr int kLanes = lanes, kPerWord = per_word;                           \
    typedef float Vector __attribute__((vector_size(4 * lanes), aligned(4), may_alias)); \
    typedef int32_t Words __attribute__((vector_size(4 * lanes)));                      \
    typedef int16_t Halves __attribute__((vector_size(4 * lanes)));                     \
    __attribute__((noinline, __VA_ARGS__)) static void run(auto body) { body(); }       \
  }

KERNEL(Portable, 4, 1);
#ifdef __x86_64__
KERNEL(Avx2, 8, 1, target("avx2,fma"));
KERNEL(Avx512, 16, 1, target("avx512f,fma"));
KERNEL(BFloat16, 16, 2, target("avx512bw,fma"));
#endif

// Intrinsics would need their target on each function here, hence the assembly. Vectors pass by reference, since their
// calling convention depends on the target too.
template <typename K>
struct Tiles {
  using Vector = typename K::Vector;
  using Words = typename K::Words;
  using Halves = typename K::Halves;
  static constexpr int kLanes = K::kLanes, kPerWord = K::kPerWord;
  static constexpr int kAcross = kLanes == 16 ? 4 : 2;  // a tile of sums fills the registers: 12 of 16, or 24 of 32
  static constexpr int64_t kWidth = kLanes * kAcross;   // of a panel

  static INLINED Vector &at(float *data) { return *reinterpret_cast<Vector *>(data); }

  // Lanes past `count` are zero.
  static INLINED void load(Vector &to, const float *from, int64_t count) {
    float padded[kLanes];
    if (count < kLanes) [[unlikely]] from = pad(from, count, padded, kLanes);
    to = *reinterpret_cast<const Vector *>(from);
  }

  // The words of a row's next floats, of which `count` are left.
  static INLINED void load_along(Vector &to, const float *from, int64_t count) {
    load(to, from, count);
    if constexpr (kPerWord == 2) {
      Vector rest;
      load(rest, from + kLanes, count - kLanes);
      asm("vcvtne2ps2bf16 %0, %1, %0" : "+v"(to) : "v"(rest));
    }
  }

  // The words of b's first columns, each of which is from the top of one column.
  static INLINED void load_across(Vector &to, const Matrix &b) {
    load(to, b.data, b.columns);
    if constexpr (kPerWord == 2) {
      Vector below;
      load(below, b.data + b.row_stride, b.rows > 1 ? b.columns : 0);
      asm("vcvtne2ps2bf16 %0, %1, %0" : "+v"(to) : "v"(below));
      constexpr Halves kZip{0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23,
                            8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31};
      to = (Vector)__builtin_shuffle((Halves)to, kZip);
    }
  }

  // A perfect shuffle moves one bit of an element's column into its row.
  static INLINED void transpose(Vector (&square)[kLanes]) {
    Words zip{};
#pragma GCC unroll 16
    for (int i = 0; i < kLanes; i++) zip[i] = i / 2 + i % 2 * kLanes;
#pragma GCC unroll 4
    for (int bit = 1; bit < kLanes; bit *= 2) {
      Vector next[kLanes];
#pragma GCC unroll 16
      for (int i = 0; i < kLanes; i++) next[i] = __builtin_shuffle(square[i / 2], square[i / 2 + kLanes / 2], zip + i % 2 * kLanes / 2);
#pragma GCC unroll 16
      for (int i = 0; i < kLanes; i++) square[i] = next[i];
    }
  }

  // Writes b's words as panels of kPanel columns, each row by row. It reads b in the order that it lies.
  template <int64_t kPanel = kWidth>
  static void pack(Matrix b, float *panels) {
    const int64_t depth = divide_up(b.rows, kPerWord);
    auto word = [=](uint64_t k, uint64_t j) { return panels + (j / kPanel * depth + k) * kPanel + j % kPanel; };
    if (b.column_stride == 1) return K::run([=]() INLINED {
      for (int64_t k = 0, row = 0; k < depth; k++, row += kPerWord) {
        for (int64_t j = 0; j < b.columns; j += kLanes) {
          for (int i = 0; i < kPerWord; i++) __builtin_prefetch(b.data + (row + 8 + i) * b.row_stride + j);
          Vector words;
          load_across(words, b.some_rows(row, kPerWord).some_columns(j, kLanes));
          at(word(k, j)) = words;
        }
      }
    });
    K::run([=]() INLINED {
      for (int64_t j = 0; j < b.columns; j += kLanes) {
        for (int64_t k = 0, row = 0; k < depth; k += kLanes, row += kLanes * kPerWord) {
          Vector square[kLanes];
#pragma GCC unroll 16
          for (int i = 0; i < kLanes; i++) {
            load_along(square[i], b.data + std::min(j + i, b.columns - 1) * b.column_stride + row, b.rows - row);
          }
          transpose(square);
#pragma GCC unroll 16
          for (int i = 0; i < kLanes; i++) {
            if (k + i < depth) at(word(k + i, j)) = square[i];
          }
        }
      }
    });
  }

  // The words of a block of the left factor. If it is transposed, they lie strip after strip. Rows that are long
  // would crowd the same sets of the caches, so they are copied too.
  static Matrix words_of(Matrix a, float *room) {
    const int64_t depth = divide_up(a.columns, kPerWord);
    if (a.column_stride != 1) {
      pack<kStrip>(a.t(), room);
      return {room, a.rows, depth, 1, kStrip};
    }
    if (kPerWord == 1 && a.row_stride % 256 != 0) return a;
    const int64_t stride = divide_up(depth, kLanes) * kLanes;
    K::run([=]() INLINED {
      for (int64_t i = 0; i < a.rows; i++) {
        for (int64_t k = 0; k < depth; k += kLanes) {
          Vector words;
          load_along(words, a.data + i * a.row_stride + kPerWord * k, a.columns - kPerWord * k);
          at(room + i * stride + k) = words;
        }
      }
    });
    return {room, a.rows, depth, stride};
  }

  // At most kHigh rows of words, against at most kVectors vectors of a panel's columns.
  template <int kHigh = kTileRows, int kVectors = kAcross>
  static INLINED void multiply_tile(const Matrix &a, const float *panel, int64_t columns, const Sum &sum) {
    if constexpr (kHigh > 1 && kVectors == kAcross) {
      if (a.rows < kHigh) return multiply_tile<kHigh - 1>(a, panel, columns, sum);
    }
    if constexpr (kVectors > 1) {
      if (columns <= (kVectors - 1) * kLanes) return multiply_tile<kHigh, kVectors - 1>(a, panel, columns, sum);
    }
    K::run([&]() INLINED {
      Vector sums[kHigh * kVectors] = {};
#pragma GCC unroll 24
      for (int n = 0; n < kHigh * kVectors; n++) __builtin_prefetch(sum.out + n / kVectors * sum.stride + n % kVectors * kLanes, 1);
      const float *x = a.data, *y = panel;
      for (int64_t k = a.columns; k > 0; k--, y += kWidth, x += a.column_stride) {
        for (int v = 0; v < kVectors; v += 16 / kLanes) __builtin_prefetch(y + 8 * kWidth + v * kLanes);
#pragma GCC unroll 24
        for (int n = 0; n < kHigh * kVectors; n++) {
          Vector total = sums[n], right = reinterpret_cast<const Vector *>(y)[n % kVectors];
          const float left = x[n / kVectors * a.row_stride];
          if constexpr (kPerWord == 2) {
            asm("vdpbf16ps %2, %1, %0" : "+v"(total) : "v"(__builtin_bit_cast(int32_t, left) | Words{}), "v"(right));
          } else {
            total += left * right;
          }
          sums[n] = total;
        }
      }
      const Sum to = sum;  // which no store can change
#pragma GCC unroll 24
      for (int n = 0; n < kHigh * kVectors; n++) {
        const int64_t row = n / kVectors, column = n % kVectors * kLanes;
        Vector total = to.alpha * sums[n];
        if (to.start) total += to.beta * *reinterpret_cast<const Vector *>(to.start + row * to.start_stride + column);
        at(to.out + row * to.stride + column) = total;
      }
    });
  }

  // A tile that ends within a vector goes through a whole one.
  static void multiply_ragged_tile(const Matrix &a, const float *panel, int64_t columns, const Sum &sum) {
    float whole[kTileRows][kWidth] = {};
    for (int64_t i = 0; sum.start && i < a.rows; i++) std::copy_n(sum.start + i * sum.start_stride, columns, whole[i]);
    multiply_tile(a, panel, columns, {whole[0], kWidth, whole[0], kWidth, sum.beta, sum.alpha});
    for (int64_t i = 0; i < a.rows; i++) std::copy_n(whole[i], columns, sum.out + i * sum.stride);
  }

  // `next` is packed after this panel. It comes from memory meanwhile, a share for each tile.
  static void multiply_panel(Matrix left, const float *panel, int64_t columns, Sum sum, Matrix next) {
    if (next.column_stride != 1) next = next.t();
    const int64_t share = divide_up(next.rows * kTileRows, std::max(left.rows, kStrip));
    for (int64_t i = 0, row = 0; i < left.rows; i += kTileRows) {
      for (int64_t end = std::min(row + share, next.rows); row < end; row++) {
        for (int64_t j = 0; j < next.columns; j += 16) __builtin_prefetch(next.data + row * next.row_stride + j, 0, 2);
      }
      Matrix tile = left.some_rows(i, kTileRows);
      if (left.column_stride != 1) tile.data += i / kStrip * kStrip * (left.columns - 1);  // past the earlier strips
      const Sum own = sum.from(i, 0);
      columns % kLanes ? multiply_ragged_tile(tile, panel, columns, own) : multiply_tile(tile, panel, columns, own);
    }
  }

  static void multiply(Matrix a, Matrix b, const float *panels, Sum whole, Scratch &scratch) {
    constexpr int64_t kStep = kDepth * kPerWord;
    const int64_t depth = divide_up(b.rows, kPerWord);
    const int64_t height = divide_up(a.rows, divide_up(a.rows, kRows) * kStrip) * kStrip;  // alike, and at most kRows
    for (int64_t top = 0; top < a.rows; top += height) {
      Sum sum = whole.from(top, 0);
      for (int64_t k = 0; k < b.rows; k += kStep) {
        const Matrix left = words_of(a.some_rows(top, height).some_columns(k, kStep), scratch.left);
        auto block = [&](int64_t j) {  // past the last column, the first of the next step
          return j < b.columns ? b.some_rows(k, kStep).some_columns(j, kWidth) : b.some_rows(k + kStep, kStep).some_columns(0, kWidth);
        };
        for (int64_t j = 0; j < b.columns; j += kWidth) {
          if (!panels) pack(block(j), scratch.right);
          const float *panel = panels ? panels + j * depth + k / kPerWord * kWidth : scratch.right;
          multiply_panel(left, panel, block(j).columns, sum.from(0, j), panels ? Matrix{} : block(j + kWidth));
        }
        sum = {sum.out, sum.stride, sum.out, sum.stride, 1, sum.alpha};
      }
    }
  }
};

void with([[maybe_unused]] Kernel kernel, auto body) {
#ifdef __x86_64__
  if (kernel == Kernel::kBFloat16) return body(Tiles<BFloat16>());
  if (kernel == Kernel::kAvx512) return body(Tiles<Avx512>());
  if (kernel == Kernel::kAvx2) return body(Tiles<Avx2>());
#endif
  body(Tiles<Portable>());
}

}  // namespace

Kernel last_kernel_of_cpu() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return __builtin_cpu_supports("avx512bf16") ? Kernel::kBFloat16 : Kernel::kAvx512;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return Kernel::kAvx2;
#endif
  return Kernel::kPortable;
}

int64_t packed_size(Kernel kernel, int64_t rows, int64_t columns) {
  return divide_up(rows, kernel == Kernel::kBFloat16 ? 2 : 1) * divide_up(columns, kBand) * kBand;
}

void pack(Kernel kernel, Matrix b, float *panels) {
  with(kernel, [&](auto tiles) { tiles.pack(b, panels); });
}

void multiply(Kernel kernel, Matrix a, Matrix b, const float *panels, Sum sum) {
  thread_local auto scratch = std::make_unique_for_overwrite<Scratch>();
  if (a.rows > 0) with(kernel, [&](auto tiles) { tiles.multiply(a, b, panels, sum, *scratch); });
}

}  // namespace mathtree
