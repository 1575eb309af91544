/* Loads a kernel that needs CUDA's headers onto the first GPU, or prints why it cannot. */
#include <belay.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char source[] =
    "#include <cuda_fp16.h>\n"
    "#include <cuda/std/type_traits>\n"
    "__global__ void fill(__half* out) { out[threadIdx.x] = __float2half(cuda::std::true_type::value); }\n";

static bool ok(belay_error* error) {
  const bool good = error == NULL;
  if (!good) {
    puts(belay_error_get_message(error));
    belay_error_destroy(error);
  }
  return good;
}

int main(void) {
  belay_context context = {0};
  belay_stream stream = {0};
  belay_module module = {0};
  const bool good = ok(belay_context_create("cuda:0", NULL, &context)) && ok(belay_stream_create(context, &stream)) &&
                    ok(belay_module_create(stream, BELAY_CODE_CUDA, source, strlen(source), NULL, &module));
  return ok(belay_context_destroy(context)) && good ? EXIT_SUCCESS : EXIT_FAILURE;
}
