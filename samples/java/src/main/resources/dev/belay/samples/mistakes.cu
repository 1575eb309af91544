// One layer of a perceptron, with a thread for each row of inputs. `stride` is the length of a row of `outputs`.
__global__ void layer(const float* inputs, const float* weights, const int* sizes, float* outputs, int rows,
                      int stride) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) {
    return;
  }
  const int width = sizes[0];
  for (int neuron = 0; neuron < sizes[1]; ++neuron) {
    float sum = 0;
    for (int i = 0; i < width; ++i) {
      sum += weights[neuron * width + i] * inputs[row * width + i];
    }
    outputs[row * stride + neuron] = 2 / (1 + expf(-0.6f * sum)) - 1;
  }
}

// Starts a table for the edit distance of two texts, and trusts malloc to find room for it.
__global__ void compare_labels(int* distance, size_t left_length, size_t right_length) {
  int* const table = static_cast<int*>(malloc((left_length + 1) * (right_length + 1) * sizeof(int)));
  for (size_t column = 0; column <= right_length; ++column) {
    table[column] = column;
  }
  *distance = table[*distance];
  free(table);
}
