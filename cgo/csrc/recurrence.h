// The time steps of a bidirectional GRU or LSTM layer on the CPU, over packed sequences.
#pragma once

#include <ATen/ATen.h>

#include <array>
#include <vector>

#include "packed.h"

namespace mathtree {

// One direction. All but the weights and final_cells have a row a token.
struct Direction {
  at::Tensor weight, bias;  // weight_hh and bias_hh
  at::Tensor gates;         // the input's affine map, which the forward pass turns into the gates
  at::Tensor extra;         // an LSTM's cells, or what a GRU recalled
  at::Tensor states, final_cells;
  Kernel kernel;  // for the products with the weight
};

// One direction's gradients.
struct Adjoint {
  at::Tensor states, final_cells;           // given; the second is overwritten
  at::Tensor input_gates, recurrent_gates;  // found; one tensor for an LSTM
  at::Tensor previous;                      // the state that each token read
  at::Tensor biases = {};                   // [2, gates]: the sums of input_gates, and of a GRU's recurrent_gates
};

void run_forward(bool lstm, const std::vector<int64_t> &batch_sizes, const std::array<Direction, 2> &directions);

void run_backward(bool lstm, const std::vector<int64_t> &batch_sizes, const std::array<Direction, 2> &directions,
                  std::array<Adjoint, 2> &adjoints);

}  // namespace mathtree
