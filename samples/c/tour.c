/* Belay from C: a matrix product, a step of a gated network and a fuzzy match, each checked against its known result.
 *
 * Every fallible call returns an error or NULL, so calls chain with && and the first failure ends the chain. Handles
 * start as zeros, which are safe to destroy, so one block at the end of each function cleans up after any outcome.
 */
#include <belay.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

#define NAME_COUNT 3
#define EXIT_USAGE 2
#define DEVICE_PREFIX "--device="

static const char usage[] =
    "Usage: belay_c_tour [--device DEVICE] [--help]\n"
    "Runs a product, a network step and a match, and checks the results.\n"
    "  --device DEVICE  best (the default), cpu, cuda or cuda:N\n";

/* Returns whether a call succeeded; if not, prints and destroys its error. */
static bool ok(belay_error* error) {
  if (error == NULL) {
    return true;
  }
  fprintf(stderr, "error: %s\n", belay_error_get_message(error));
  belay_error_destroy(error);
  return false;
}

static bool expect(const char* what, double actual, double expected) {
  const bool agrees = fabs(actual - expected) <= 1e-5;
  if (!agrees) {
    fprintf(stderr, "error: %s is %g, but should be %g\n", what, actual, expected);
  }
  return agrees;
}

static belay_source floats(const float* values, size_t count) { return belay_source_of(BELAY_F32, values, count); }

static bool multiply(belay_stream stream) {
  const float values[] = {1, 2, 3, 4, 5, 6};
  const double expected[] = {14, 32, 32, 77};
  float result[COUNT(expected)] = {0};
  belay_matrix a = {0};
  belay_matrix product = {0};

  /* No call takes m, n, k or a leading dimension: a matrix knows its shape, and a transpose is a view. */
  bool good = ok(belay_matrix_create(stream, BELAY_F32, 2, 3, &a)) &&
              ok(belay_matrix_write(stream, belay_view_of(a), floats(values, COUNT(values)))) &&
              ok(belay_matmul(stream, belay_view_of(a), belay_view_transpose(belay_view_of(a)), &product)) &&
              ok(belay_matrix_read(belay_view_of(product), belay_sink_of(BELAY_F32, result, COUNT(result))));
  if (good) {
    printf("product: [[%g, %g], [%g, %g]]\n", (double)result[0], (double)result[1], (double)result[2],
           (double)result[3]);
  }
  for (size_t i = 0; good && i < COUNT(result); ++i) {
    good = expect("an element of the product", (double)result[i], expected[i]);
  }

  good = ok(belay_matrix_destroy(product)) && good;
  return ok(belay_matrix_destroy(a)) && good;
}

static double logistic(double x) { return 1 / (1 + exp(-x)); }

static bool step_network(belay_stream stream) {
  const float input_weights[] = {0.5F, -1, 1, 0.25F};
  const float readout[] = {1, -0.5F};
  const float input[] = {1, 2};
  float output = 0;
  belay_network network = {0};

  belay_network_shape shape = BELAY_NETWORK_SHAPE_INIT;
  shape.neurons = 2;
  shape.inputs = COUNT(input);
  shape.outputs = 1;
  const belay_part_source parts[] = {
      {BELAY_PART_U_IN, floats(input_weights, COUNT(input_weights))},
      {BELAY_PART_READOUT, floats(readout, COUNT(readout))},
  };

  bool good =
      ok(belay_network_create(stream, &shape, parts, COUNT(parts), &network)) &&
      ok(belay_network_step_into(stream, belay_sink_of(BELAY_F32, &output, 1), network, floats(input, COUNT(input))));
  if (good) {
    printf("network output: %.4f\n", (double)output);
    /* The other parts are zeros, so the out and change gates are 1, and h = s(1/2 + s(U_in x)), where s is the
     * logistic function. */
    const double expected = logistic(0.5 + logistic(-1.5)) - 0.5 * logistic(0.5 + logistic(1.5));
    good = expect("the network's output", (double)output, expected);
  }

  return ok(belay_network_destroy(network)) && good;
}

static bool create_names(belay_stream stream, const char* const names[NAME_COUNT], belay_string_set* set) {
  belay_string strings[NAME_COUNT];
  for (size_t i = 0; i < NAME_COUNT; ++i) {
    strings[i].data = names[i];
    strings[i].length = strlen(names[i]);
  }
  belay_string_set_options options = BELAY_STRING_SET_OPTIONS_INIT;
  options.normalization = BELAY_NORMALIZE_WORDS;
  return ok(belay_string_set_create(stream, BELAY_UTF8, strings, NAME_COUNT, &options, set));
}

static bool match_names(belay_stream stream) {
  const char* const ours[NAME_COUNT] = {"Figure-eight knot", "locking carabiner", "chalk bag"};
  const char* const theirs[NAME_COUNT] = {"Karabiner, locking", "ICE_AXE", "knot (figure eight)"};
  /* In the second match one word is equal, and the other differs in one letter of nine: (1 + 8/9) / 2. */
  const belay_match expected[] = {{0, 2, 1}, {1, 0, (1 + 8.0F / 9) / 2}};
  belay_match matches[NAME_COUNT * NAME_COUNT];
  uint64_t count = 0;
  belay_string_set left = {0};
  belay_string_set right = {0};
  belay_match_list list = {0};

  belay_match_query query = BELAY_MATCH_QUERY_INIT;
  query.metric = BELAY_SIMILARITY_MONGE_ELKAN;
  query.threshold = 0.8;
  query.max_matches = COUNT(matches);

  const size_t expected_count = COUNT(expected);
  bool good = create_names(stream, ours, &left) && create_names(stream, theirs, &right) &&
              ok(belay_find_matches(stream, left, right, &query, &list)) &&
              ok(belay_match_list_get_count(list, &count)) && ok(belay_match_list_read(list, 0, count, matches)) &&
              expect("the number of matches", (double)count, (double)expected_count);
  for (size_t i = 0; good && i < expected_count; ++i) {
    const belay_match match = matches[i];
    good = expect("a left index", match.left, expected[i].left) &&
           expect("a right index", match.right, expected[i].right) &&
           expect("a score", (double)match.score, (double)expected[i].score);
    if (good) {
      printf("match: %.3f  %s = %s\n", (double)match.score, ours[match.left], theirs[match.right]);
    }
  }

  good = ok(belay_match_list_destroy(list)) && good;
  good = ok(belay_string_set_destroy(right)) && good;
  return ok(belay_string_set_destroy(left)) && good;
}

static bool tour(const char* device_id) {
  belay_context context = {0};
  belay_stream stream = {0};
  belay_device_info device = BELAY_DEVICE_INFO_INIT;

  bool good = ok(belay_context_create(device_id, NULL, &context)) && ok(belay_context_get_device(context, &device)) &&
              ok(belay_stream_create(context, &stream));
  if (good) {
    fprintf(stderr, "device: %s (%s)\n", device.id, device.name);
    good = multiply(stream) && step_network(stream) && match_names(stream);
  }

  /* This destroys the stream too, and whatever else the context still holds. */
  return ok(belay_context_destroy(context)) && good;
}

int main(int argc, char** argv) {
  const char* device_id = "best";
  for (int i = 1; i < argc; ++i) {
    if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
      fputs(usage, stdout);
      return EXIT_SUCCESS;
    }
    if (strncmp(argv[i], DEVICE_PREFIX, strlen(DEVICE_PREFIX)) == 0) {
      device_id = argv[i] + strlen(DEVICE_PREFIX);
    } else if (strcmp(argv[i], "--device") != 0) {
      fprintf(stderr, "error: unknown argument '%s' (see --help)\n", argv[i]);
      return EXIT_USAGE;
    } else if (++i < argc) {
      device_id = argv[i];
    } else {
      fputs("error: --device needs a value (see --help)\n", stderr);
      return EXIT_USAGE;
    }
  }
  return tour(device_id) ? EXIT_SUCCESS : EXIT_FAILURE;
}
