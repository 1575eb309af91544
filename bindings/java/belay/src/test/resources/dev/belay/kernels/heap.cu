// Gives 1 if malloc finds so many bytes, and 0 if it does not.
__global__ void try_malloc(int* found, size_t bytes) {
  volatile char* const memory = static_cast<char*>(malloc(bytes));
  *found = 0;
  if (memory != nullptr) {
    memory[bytes - 1] = 1;
    *found = memory[bytes - 1];
    free(const_cast<char*>(memory));
  }
}
