#include "kernels.h"

#include <algorithm>

// The loader picks the widest version that the CPU runs.
#if defined(__x86_64__) && __GNUC__ >= 12
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#elif defined(__x86_64__)
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORISED
#endif

#define INLINED inline __attribute__((always_inline))

namespace mathtree::kernels {
namespace {

// e^x − 1 = 2^k (e^r − 1) + 2^k − 1, where x = k ln 2 + r. Free of branches and calls, so that loops vectorise.
// The callers are saturated well inside the clamp, which lets a NaN through.
INLINED float expm1(float x) {
  constexpr float shifter = 12582912.f;  // 1.5 × 2^23: adding it leaves the nearest integer in the low bits
  x = x < -80.f ? -80.f : x;
  x = x > 80.f ? 80.f : x;
  float shifted = x * 1.44269504f + shifter;
  float k = shifted - shifter;
  float r = x - k * 0.693359375f + k * 2.12194440e-4f;
  float tail = 1.f / 2 + r * (1.f / 6 + r * (1.f / 24 + r * (1.f / 120 + r * (1.f / 720 + r * (1.f / 5040)))));
  float power = __builtin_bit_cast(float, (__builtin_bit_cast(uint32_t, shifted) + 127) << 23);
  return power * (r + r * r * tail) + (power - 1.f);
}

INLINED float sigmoid(float x) { return 1.f / (2.f + expm1(-x)); }

INLINED float tanh(float x) {
  float e = expm1(2.f * x);
  return e / (e + 2.f);
}

// The finaliser of MurmurHash3: each bit of the input flips each bit of the result about half the time.
INLINED uint32_t mix(uint32_t x) {
  x = (x ^ x >> 16) * 0x85ebca6b;
  x = (x ^ x >> 13) * 0xc2b2ae35;
  return x ^ x >> 16;
}

}  // namespace

VECTORISED void gru_forward(int64_t width, float *gates, const float *recurrent, const float *bias,
                            const float *previous, float *recalled, float *state) {
#pragma omp simd
  for (int64_t i = 0; i < width; i++) {
    int64_t j = i + width, k = j + width;
    float r = sigmoid(gates[i] + recurrent[i] + bias[i]);
    float z = sigmoid(gates[j] + recurrent[j] + bias[j]);
    float memory = recurrent[k] + bias[k];
    float n = tanh(gates[k] + r * memory);
    gates[i] = r;
    gates[j] = z;
    gates[k] = n;
    recalled[i] = memory;
    state[i] = n + z * (previous[i] - n);
  }
}

VECTORISED void gru_backward(int64_t width, const float *gates, const float *recalled, const float *previous,
                             const float *d_state, float *carry, float *d_input_gates, float *d_recurrent_gates) {
#pragma omp simd
  for (int64_t i = 0; i < width; i++) {
    int64_t j = i + width, k = j + width;
    float r = gates[i], z = gates[j], n = gates[k];
    float dh = d_state[i] + carry[i];
    float dn = dh * (1.f - z) * (1.f - n * n);
    float dz = dh * (previous[i] - n) * z * (1.f - z);
    float dr = dn * recalled[i] * r * (1.f - r);
    d_input_gates[i] = d_recurrent_gates[i] = dr;
    d_input_gates[j] = d_recurrent_gates[j] = dz;
    d_input_gates[k] = dn;
    d_recurrent_gates[k] = dn * r;
    carry[i] = dh * z;
  }
}

VECTORISED void lstm_forward(int64_t width, float *gates, const float *recurrent, const float *bias,
                             const float *previous_cell, float *cell, float *state) {
#pragma omp simd
  for (int64_t i = 0; i < width; i++) {
    int64_t f = i + width, g = f + width, o = g + width;
    float input = sigmoid(gates[i] + recurrent[i] + bias[i]);
    float forget = sigmoid(gates[f] + recurrent[f] + bias[f]);
    float candidate = tanh(gates[g] + recurrent[g] + bias[g]);
    float output = sigmoid(gates[o] + recurrent[o] + bias[o]);
    float c = forget * previous_cell[i] + input * candidate;
    gates[i] = input;
    gates[f] = forget;
    gates[g] = candidate;
    gates[o] = output;
    cell[i] = c;
    state[i] = output * tanh(c);
  }
}

VECTORISED void lstm_backward(int64_t width, const float *gates, const float *cell, const float *previous_cell,
                              const float *d_state, float *carry, float *cell_carry, float *d_gates) {
#pragma omp simd
  for (int64_t i = 0; i < width; i++) {
    int64_t f = i + width, g = f + width, o = g + width;
    float input = gates[i], forget = gates[f], candidate = gates[g], output = gates[o];
    float squashed = tanh(cell[i]);
    float dh = d_state[i] + carry[i];
    float dc = cell_carry[i] + dh * output * (1.f - squashed * squashed);
    d_gates[i] = dc * candidate * input * (1.f - input);
    d_gates[f] = dc * previous_cell[i] * forget * (1.f - forget);
    d_gates[g] = dc * input * (1.f - candidate * candidate);
    d_gates[o] = dh * squashed * output * (1.f - output);
    carry[i] = 0.f;
    cell_carry[i] = dc * forget;
  }
}

VECTORISED float additive_score(int64_t width, const float *query, const float *key, const float *vector) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int64_t i = 0; i < width; i++) sum += vector[i] * tanh(query[i] + key[i]);
  return sum;
}

VECTORISED void additive_score_backward(int64_t width, float d_score, const float *query, const float *key,
                                        const float *vector, float *d_query, float *d_key, float *d_vector) {
#pragma omp simd
  for (int64_t i = 0; i < width; i++) {
    float energy = tanh(query[i] + key[i]);
    float d_sum = d_score * vector[i] * (1.f - energy * energy);
    d_query[i] += d_sum;
    d_key[i] += d_sum;
    d_vector[i] += d_score * energy;
  }
}

VECTORISED void gated_tanh(int64_t width, const float *input, float *output) {
#pragma omp simd
  for (int64_t i = 0; i < width; i++) output[i] = tanh(input[i]) * sigmoid(input[i + width]);
}

VECTORISED void gated_tanh_backward(int64_t width, const float *input, const float *d_output, float *d_input) {
#pragma omp simd
  for (int64_t i = 0; i < width; i++) {
    float value = tanh(input[i]), gate = sigmoid(input[i + width]);
    d_input[i] = d_output[i] * gate * (1.f - value * value);
    d_input[i + width] = d_output[i] * value * gate * (1.f - gate);
  }
}

VECTORISED void dropout(int64_t width, uint64_t key, uint32_t first, float probability, const float *input,
                        float *output) {
  auto threshold = static_cast<int32_t>(probability * 0x1p24f);
  float scale = 0x1p24f / static_cast<float>((1 << 24) - std::min(threshold, (1 << 24) - 1));
  auto low = static_cast<uint32_t>(key), high = static_cast<uint32_t>(key >> 32);
#pragma omp simd
  for (int64_t i = 0; i < width; i++) {
    auto bits = static_cast<int32_t>(mix(mix(first + static_cast<uint32_t>(i) + low) ^ high) >> 8);
    output[i] = input[i] * (bits >= threshold ? scale : 0.f);
  }
}

VECTORISED void softmax(int64_t width, float *row) {
  float greatest = row[0], sum = 0;
#pragma omp simd reduction(max : greatest)
  for (int64_t i = 0; i < width; i++) greatest = row[i] > greatest ? row[i] : greatest;
#pragma omp simd reduction(+ : sum)
  for (int64_t i = 0; i < width; i++) sum += row[i] = 1.f + expm1(row[i] - greatest);
#pragma omp simd
  for (int64_t i = 0; i < width; i++) row[i] /= sum;
}

VECTORISED void softmax_backward(int64_t width, const float *result, float *gradient) {
  float mean = dot(width, result, gradient);
#pragma omp simd
  for (int64_t i = 0; i < width; i++) gradient[i] = result[i] * (gradient[i] - mean);
}

VECTORISED float dot(int64_t width, const float *a, const float *b) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int64_t i = 0; i < width; i++) sum += a[i] * b[i];
  return sum;
}

VECTORISED void add_scaled(int64_t width, float weight, const float *row, float *sum) {
#pragma omp simd
  for (int64_t i = 0; i < width; i++) sum[i] += weight * row[i];
}

VECTORISED void blend(int64_t width, float a, const float *x, float b, const float *y, float *out) {
#pragma omp simd
  for (int64_t i = 0; i < width; i++) out[i] = a * x[i] + b * y[i];
}

}  // namespace mathtree::kernels
