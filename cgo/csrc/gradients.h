// What the optimisers share.
#pragma once

#include "boundary.h"

namespace mathtree {

// Clears a weight's gradient and returns it: zeros if it has none.
at::Tensor take_gradient(at::Tensor &weight);

// Sets the scalar flag to 1 if a value is not finite. It never lowers it, so one bad step also stops all later ones.
void flag_non_finite(at::TensorList values, at::Tensor &flag);

}  // namespace mathtree
