#pragma once

#include <cstdint>

namespace mathtree {

// A key for kernels::dropout, drawn from libtorch's generator so that its seed decides it.
uint64_t new_dropout_key();

}  // namespace mathtree
