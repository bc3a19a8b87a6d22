#include "recurrence.h"

#include <numeric>

#include "kernels.h"
#include "product.h"
#include "rows.h"

namespace mathtree {
namespace {

// A time step's rows in the packed matrix. The first `continued` of them follow on from the rows at `previous`.
struct Step {
  int64_t first, size, previous, continued;
};

// Some neighbouring sequences in one direction: work that needs nothing from any other thread.
struct Task {
  int direction;
  int64_t first_sequence, sequences;
  std::vector<Step> steps;
};

Task task_of(const std::vector<int64_t> &batch_sizes, int direction, int64_t begin, int64_t end) {
  std::vector<Step> steps;
  int64_t first = 0;
  for (int64_t size : batch_sizes) {
    if (size > begin) steps.push_back({first + begin, std::min(size, end) - begin, 0, 0});
    first += size;
  }
  if (direction == 1) std::reverse(steps.begin(), steps.end());
  for (size_t i = 1; i < steps.size(); i++) {
    steps[i].previous = steps[i - 1].first;
    steps[i].continued = std::min(steps[i].size, steps[i - 1].size);
  }
  return {direction, begin, end - begin, steps};
}

// A step's product is too small to share, so each thread takes a direction and an even share of the tokens.
std::vector<Task> tasks_of(const std::vector<int64_t> &batch_sizes) {
  int64_t shares = std::max(at::get_num_threads() / 2, 1);
  int64_t tokens = std::accumulate(batch_sizes.begin(), batch_sizes.end(), int64_t{0});
  std::vector<Task> tasks;
  int64_t begin = 0, covered = 0, length = batch_sizes.size();
  for (int64_t sequence = 0; sequence < batch_sizes[0]; sequence++) {
    while (batch_sizes[length - 1] <= sequence) length--;
    covered += length;
    if (covered * shares >= tokens * (std::ssize(tasks) / 2 + 1) || covered == tokens) {
      for (int direction : {0, 1}) tasks.push_back(task_of(batch_sizes, direction, begin, sequence + 1));
      begin = sequence + 1;
    }
  }
  return tasks;
}

// Calls body(index, times), where times(x, sum) multiplies x by that task's weight_hh, or by its transpose.
void for_tasks(const std::vector<Task> &tasks, const std::array<Direction, 2> &directions, bool transposed, auto body) {
  const Kernel kernel = directions[0].kernel;
  Matrix weights[2];
  at::Tensor panels[2];
  at::parallel_for(0, 2, 1, [&](int64_t begin, int64_t end) {
    for (int64_t d = begin; d < end; d++) {
      weights[d] = transposed ? matrix_of(directions[d].weight).t() : matrix_of(directions[d].weight);
      panels[d] = packed(kernel, weights[d]);
    }
  });
  at::parallel_for(0, tasks.size(), 1, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; i++) {
      const int d = tasks[i].direction;
      body(i, [&](Matrix x, Sum sum) { multiply(kernel, x, weights[d], panels[d].const_data_ptr<float>(), sum); });
    }
  });
}

}  // namespace

void run_forward(bool lstm, const std::vector<int64_t> &batch_sizes, const std::array<Direction, 2> &directions) {
  const auto tasks = tasks_of(batch_sizes);
  for_tasks(tasks, directions, /*transposed=*/true, [&](int64_t index, auto times) {
    const Task &task = tasks[index];
    const Direction &own = directions[task.direction];
    int64_t width = own.states.size(1), gate_width = own.gates.size(1);
    std::vector<float> products(task.sequences * gate_width), zeros(width);  // a row is zero until its sequence continues
    const float *bias = own.bias.const_data_ptr<float>();
    auto kernel = lstm ? kernels::lstm_forward : kernels::gru_forward;
    Rows gates(own.gates), extra(own.extra), states(own.states), finals(own.final_cells);
    Rows kept = lstm ? extra : states;
    for (const Step &step : task.steps) {
      times({states[step.previous], step.continued, width, states.stride()}, {products.data(), gate_width});
      for (int64_t i = 0, row = step.first; i < step.size; i++, row++) {
        const float *previous = i < step.continued ? kept[step.previous + i] : zeros.data();
        kernel(width, gates[row], &products[i * gate_width], bias, previous, extra[row], states[row]);
        if (lstm) std::copy_n(extra[row], width, finals[task.first_sequence + i]);
      }
    }
  });
}

void run_backward(bool lstm, const std::vector<int64_t> &batch_sizes, const std::array<Direction, 2> &directions,
                  std::array<Adjoint, 2> &adjoints) {
  const auto tasks = tasks_of(batch_sizes);
  const int64_t gate_width = directions[0].gates.size(1);
  auto biases = at::zeros({std::ssize(tasks) * 2, gate_width});
  for_tasks(tasks, directions, /*transposed=*/false, [&](int64_t index, auto times) {
    const Task &task = tasks[index];
    const Direction &own = directions[task.direction];
    const Adjoint &d = adjoints[task.direction];
    int64_t width = own.states.size(1);
    std::vector<float> carries(task.sequences * width), zeros(width);
    Rows gates(own.gates), extra(own.extra), states(own.states), previous(d.previous);
    Rows d_state(d.states), cell_carry(d.final_cells), d_input(d.input_gates), d_recurrent(d.recurrent_gates), d_bias(biases);
    for (auto step = task.steps.rbegin(); step != task.steps.rend(); ++step) {
      for (int64_t i = 0, row = step->first; i < step->size; i++, row++) {
        bool fresh = i >= step->continued;
        float *carry = &carries[i * width];
        std::copy_n(fresh ? zeros.data() : states[step->previous + i], width, previous[row]);
        if (lstm) {
          kernels::lstm_backward(width, gates[row], extra[row], fresh ? zeros.data() : extra[step->previous + i],
                                 d_state[row], carry, cell_carry[task.first_sequence + i], d_input[row]);
        } else {
          kernels::gru_backward(width, gates[row], extra[row], previous[row], d_state[row], carry, d_input[row],
                                d_recurrent[row]);
          kernels::add_scaled(gate_width, 1, d_recurrent[row], d_bias[2 * index + 1]);
        }
        kernels::add_scaled(gate_width, 1, d_input[row], d_bias[2 * index]);
      }
      times({d_recurrent[step->first], step->continued, gate_width, d_recurrent.stride()}, {carries.data(), width, carries.data(), width});
    }
  });
  biases = biases.view({-1, 2, 2, gate_width}).sum(0);
  for (int d : {0, 1}) adjoints[d].biases = biases[d];
}

}  // namespace mathtree
