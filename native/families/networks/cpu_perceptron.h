// Perceptrons on the CPU, with all their layers fused. See Engine for what these do.
#pragma once

#include <span>

#include "families/networks/engine.h"

namespace belay::networks {

bool can_fuse_on_cpu(std::span<const kernels::DenseLayer> layers);
View sum_squares_on_cpu(Work& work, const FusedPass& pass, const View& targets);
void predict_on_cpu(Work& work, const View& outputs, const FusedPass& pass);

}  // namespace belay::networks
