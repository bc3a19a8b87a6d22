// The CPU's inner loops, each over one row of `width` floats. They know nothing of libtorch.
#pragma once

#include <cstdint>

namespace mathtree::kernels {

// One GRU step. On entry gates is W_i x + b_i and recurrent is W_h h, both [3 × width] in the order r, z, n.
// On return gates is r, z, n, and recalled is W_hn h + b_hn: all that the backward pass needs.
void gru_forward(int64_t width, float *gates, const float *recurrent, const float *bias, const float *previous,
                 float *recalled, float *state);

// On entry carry is the gradient that later steps send to this state; on return, what the update gate
// passes on to the previous one.
void gru_backward(int64_t width, const float *gates, const float *recalled, const float *previous,
                  const float *d_state, float *carry, float *d_input_gates, float *d_recurrent_gates);

// One LSTM step. On entry gates is W_i x + b_i and recurrent is W_h h, both [4 × width] in the order i, f, g, o.
// On return gates is i, f, g, o.
void lstm_forward(int64_t width, float *gates, const float *recurrent, const float *bias, const float *previous_cell,
                  float *cell, float *state);

// On entry the carries are the gradients that later steps send to this state and this cell. On return they are what
// passes on to the previous ones without going through the gates: nothing, for the state.
void lstm_backward(int64_t width, const float *gates, const float *cell, const float *previous_cell,
                   const float *d_state, float *carry, float *cell_carry, float *d_gates);

// vector · tanh(query + key)
float additive_score(int64_t width, const float *query, const float *key, const float *vector);

// Adds to the three gradients.
void additive_score_backward(int64_t width, float d_score, const float *query, const float *key,
                             const float *vector, float *d_query, float *d_key, float *d_vector);

// tanh(a) σ(b), where input is a and then b.
void gated_tanh(int64_t width, const float *input, float *output);
void gated_tanh_backward(int64_t width, const float *input, const float *d_output, float *d_input);

// Zeroes or rescales each value by a hash of the key and its position, which counts from first. So the backward
// pass needs no stored mask, and the threads no shared generator.
void dropout(int64_t width, uint64_t key, uint32_t first, float probability, const float *input, float *output);

// In place.
void softmax(int64_t width, float *row);

// Turns the gradient of a softmax's result into that of its input.
void softmax_backward(int64_t width, const float *result, float *gradient);

float dot(int64_t width, const float *a, const float *b);

// sum += weight × row
void add_scaled(int64_t width, float weight, const float *row, float *sum);

// out = a × x + b × y, where out may be x or y.
void blend(int64_t width, float a, const float *x, float b, const float *y, float *out);

}  // namespace mathtree::kernels
