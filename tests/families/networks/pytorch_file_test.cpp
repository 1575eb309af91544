// Files as safetensors.torch.save_file writes them from a state_dict: tensors sorted by name, and little metadata.
#include <bit>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "families/networks/file_fixture.h"

namespace belay::test {
namespace {

struct StoredTensor {
  std::vector<size_t> shape;
  std::string type;
  std::string data;
};

using StateDict = std::map<std::string, StoredTensor>;

// In the two narrow types, the value must be exact and not subnormal.
std::string encoded(double value, const std::string& type) {
  const uint32_t bits = std::bit_cast<uint32_t>(static_cast<float>(value));
  if (type == "F16") {
    return little_endian(value == 0 ? 0 : (bits >> 31 << 15) | (((bits & 0x7FFF'FFFF) >> 13) - ((127 - 15) << 10)), 2);
  }
  if (type == "BF16") {
    return little_endian(bits >> 16, 2);
  }
  return type == "F64" ? little_endian(std::bit_cast<uint64_t>(value), 8) : little_endian(bits, 4);
}

StoredTensor tensor_of(const Matrix& values, std::vector<size_t> shape, const std::string& type = "F32") {
  StoredTensor tensor{std::move(shape), type, ""};
  for (const double value : values.values()) {
    tensor.data += encoded(value, type);
  }
  return tensor;
}

StoredTensor zero_tensor(const std::vector<size_t>& shape) {
  size_t count = 1;
  for (const size_t extent : shape) {
    count *= extent;
  }
  return tensor_of(Matrix(1, count), shape);
}

struct Naming {
  std::string recurrent = "lstm.";
  std::string linear = "fc.";
  std::string layer = "_l0";
};

StateDict state_dict_of(const GatedNetwork& network, const Naming& names = {}, const std::string& type = "F32") {
  const auto matrix = [&](const Matrix& values) { return tensor_of(values, {values.rows(), values.columns()}, type); };
  const auto vector = [&](const Matrix& values) { return tensor_of(values, {values.rows()}, type); };
  return {{names.recurrent + "weight_ih" + names.layer, matrix(network.weight_ih)},
          {names.recurrent + "weight_hh" + names.layer, matrix(network.weight_hh)},
          {names.recurrent + "bias_ih" + names.layer, vector(network.bias_ih)},
          {names.recurrent + "bias_hh" + names.layer, vector(network.bias_hh)},
          {names.linear + "weight", matrix(network.readout)},
          {names.linear + "bias", vector(network.readout_bias)}};
}

// The tensors of both, and the second's where they have the same name.
StateDict updated(const StateDict& tensors, StateDict changes) {
  changes.insert(tensors.begin(), tensors.end());
  return changes;
}

StateDict without(StateDict tensors, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    tensors.erase(name);
  }
  return tensors;
}

std::string saved(const StateDict& tensors, const std::string& metadata = "") {
  std::string header = metadata.empty() ? "" : R"(,"__metadata__":)" + metadata;
  std::string data;
  for (const auto& [name, tensor] : tensors) {
    std::string shape;
    for (const size_t extent : tensor.shape) {
      shape += (shape.empty() ? "" : ",") + std::to_string(extent);
    }
    header += (testing::Message() << ",\"" << name << R"(":{"dtype":")" << tensor.type << R"(","shape":[)" << shape
                                  << R"(],"data_offsets":[)" << data.size() << ',' << data.size() + tensor.data.size()
                                  << "]}")
                  .GetString();
    data += tensor.data;
  }
  header = "{" + header.substr(1) + "}";
  return little_endian(header.size(), 8) + header + data;
}

class PyTorchFixture : public FileFixture {
 public:
  // Its weights are exact in every type, and its state is zeros.
  GatedNetwork model_of(Cell cell, size_t neurons = 4, size_t inputs = 3, size_t outputs = 2) {
    GatedNetwork model(neurons, inputs, outputs, cell);
    std::vector<double> weights(model.weights().columns());
    for (double& weight : weights) {
      weight = (static_cast<double>(random.between(0, 256)) - 128) / 256;
    }
    model.set_weights(weights);
    return model;
  }

  void expect_loads(const std::string& bytes, const GatedNetwork& expected) {
    ASSERT_THAT(load_network(bytes), Succeeds());
    expect_parts_equal(network, expected);
  }

  GatedNetwork lstm = model_of(Cell::kLstm);
  StateDict tensors = state_dict_of(lstm);
};

BELAY_DEVICE_SUITE(PyTorchFileTest, PyTorchFixture);

TEST_P(PyTorchFileTest, AModelLoadsUnderAnyNamesAndGivesItsOutputs) {
  const Naming namings[] = {{},
                            {"rnn.", "readout."},
                            {"module.encoder.gru.", "module.head.0."},
                            {"_orig_mod.cell.", "_orig_mod.hidden.", ""},
                            {"0.", "1."},
                            {"", "out."},
                            {"weight.", ""},
                            {"", "", ""}};
  for (const Cell cell : {Cell::kLstm, Cell::kGru}) {
    for (const Naming& names : namings) {
      SCOPED_TRACE(names.recurrent + " and " + names.linear);
      GatedNetwork model = model_of(cell, 3, 3, 3 * 3);  // so that shapes alone do not tell the parts apart
      expect_loads(saved(state_dict_of(model, names)), model);
      const Matrix input = random.uniform(3, 1);
      EXPECT_THAT(step_once(stream, network, input), IsNear(model.step(input), tolerance_after(1)));
    }
  }
}

TEST_P(PyTorchFileTest, OtherProgramsMetadataIsIgnored) {
  for (const char* metadata : {"null", "{}", R"({"format":"pt"})", R"({"best":"fc.weight"})",
                               R"({"version":"7","kind":"demo","cells":"4","checksum":"0"})",
                               R"({"format":"belay","version":"1","kind":"network","cells":"lstm"})"}) {
    SCOPED_TRACE(metadata);
    expect_loads(saved(tensors, metadata), lstm);
  }
}

TEST_P(PyTorchFileTest, EachTensorMayHaveAnyFloatType) {
  const std::string types[] = {"F16", "BF16", "F32", "F64"};
  for (size_t turn = 0; turn < 8; ++turn) {
    size_t index = turn;
    for (auto& [name, tensor] : tensors) {
      tensor = state_dict_of(lstm, {}, types[index % 4]).at(name);
      index += turn / 4;
    }
    expect_loads(saved(tensors), lstm);
  }
}

TEST_P(PyTorchFileTest, ThousandsOfWeightsAreConvertedAcrossThePiecesOfATransfer) {
  const GatedNetwork large = model_of(Cell::kGru, 431, 7, 3);
  for (const char* type : {"F16", "F64"}) {
    expect_loads(saved(state_dict_of(large, {}, type)), large);
  }
}

TEST_P(PyTorchFileTest, ExtremeValuesKeepTheirMeaning) {
  const auto expect_readout = [&](const std::string& type, size_t bytes, const std::vector<uint64_t>& stored,
                                  const std::vector<double>& expected) {
    tensors["fc.weight"] = {{2, 4}, type, ""};
    for (const uint64_t bits : stored) {
      tensors["fc.weight"].data += little_endian(bits, bytes);
    }
    lstm.readout = Matrix(2, 4, expected);
    expect_loads(saved(tensors), lstm);
  };
  expect_readout("F16", 2, {0x0001, 0x83FF, 0x0400, 0x7BFF, 0x3C01, 0x7C00, 0xFC00, 0x7E00},
                 {0x1p-24, -0x3FFp-24, 0x1p-14, 65504, 1 + 0x1p-10, kInfinity, -kInfinity, kNaN});
  expect_readout("BF16", 2, {0x0001, 0x807F, 0x0080, 0x7F7F, 0x3F81, 0x7F80, 0xFF80, 0x7FC0},
                 {0x1p-133, -0x7Fp-133, 0x1p-126, 0xFFp120, 1 + 0x1p-7, kInfinity, -kInfinity, kNaN});

  tensors["fc.weight"] =
      tensor_of(row_of({1 + 0x1p-24, 1 + 0x3p-24, 1e-300, 0x1p-149, 0x1.fffffe8p127, kInfinity, -kInfinity, kNaN}),
                {2, 4}, "F64");
  lstm.readout = Matrix::from_rows({{1, 1 + 0x1p-22, 0, 0x1p-149}, {0x1.fffffep127, kInfinity, -kInfinity, kNaN}});
  expect_loads(saved(tensors), lstm);

  tensors["fc.bias"] = tensor_of(row_of({0, -1e39}), {2}, "F64");
  EXPECT_THAT(load_network(saved(tensors)), FailsNaming(BELAY_ERROR_FORMAT, {"unsupported", "-1e+39", "f32"}));
}

TEST_P(PyTorchFileTest, MissingBiasesAndStateAreZerosEvenInMemoryThatWasUsed) {
  GatedNetwork unbiased = lstm;
  unbiased.bias_ih = unbiased.bias_hh = Matrix(16, 1);
  check(belay_network_destroy(upload(stream, random_network(random, 4, 3, 2, Cell::kLstm))));
  expect_loads(saved(without(tensors, {"lstm.bias_ih_l0", "lstm.bias_hh_l0"})), unbiased);

  lstm.readout_bias = Matrix(2, 1);
  check(belay_network_destroy(network));
  expect_loads(saved(without(tensors, {"fc.bias"})), lstm);
}

TEST_P(PyTorchFileTest, AStateLoadsUnderItsUsualNamesAndShapes) {
  lstm.hidden = Matrix(4, 1, {1, 2, 3, 4});
  lstm.cell = Matrix(4, 1, {5, 6, 7, 8});
  const std::pair<const char*, const char*> names[] = {
      {"state.hidden", "state.cell"}, {"h0", "c0"}, {"module.h_0", "module.c_0"}, {"hidden_state", "cell_state"}};
  for (const auto& [hidden, cell] : names) {
    for (const std::vector<size_t>& shape : {std::vector<size_t>{4}, {1, 4}, {1, 1, 4}}) {
      expect_loads(
          saved(updated(tensors, {{hidden, tensor_of(lstm.hidden, shape)}, {cell, tensor_of(lstm.cell, shape)}})),
          lstm);
    }
  }
}

TEST_P(PyTorchFileTest, WhatBelayCannotRepresentIsCalledUnsupported) {
  const auto expect_unsupported = [&](const StateDict& changes, const char* name, const char* reason) {
    expect_refused(saved(updated(tensors, changes)), {"is unsupported", name, reason});
  };
  expect_unsupported(state_dict_of(model_of(Cell::kLstm, 4, 4), {.layer = "_l1"}), "lstm.weight_ih_l1", "num_layers");
  expect_unsupported(state_dict_of(lstm, {.layer = "_l0_reverse"}), "lstm.weight_ih_l0_reverse", "bidirectional");
  expect_unsupported({{"lstm.weight_hr_l0", zero_tensor({2, 4})}, {"lstm.weight_hh_l0", zero_tensor({16, 2})}},
                     "lstm.weight_hr_l0", "proj_size");
  expect_unsupported(state_dict_of(lstm, {.recurrent = "decoder."}), "decoder.", "two recurrent layers");
  expect_unsupported({{"lstm.weight_hh_l0", zero_tensor({4, 4})}}, "lstm.weight_hh_l0", "nn.RNN");
  expect_unsupported({{"lstm.weight_hh_l0", zero_tensor({17, 4})}}, "[17,4]", "neither");
  expect_unsupported({{"lstm.weight_ih", zero_tensor({16, 3})}}, "lstm.weight_ih_l0", "twice");
  expect_unsupported({{"embedding.weight", zero_tensor({10, 3})}}, "embedding.weight", "two layers");
  expect_unsupported({{"norm.weight", zero_tensor({4})}, {"norm.bias", zero_tensor({4})}}, "norm.bias", "two layers");
  expect_unsupported({{"scale", zero_tensor({})}}, "scale", "not a weight");
  expect_unsupported({{"fc.", zero_tensor({0})}}, "fc.", "not a weight");
  expect_unsupported({{"fc.weight", zero_tensor({2, 8})}}, "fc.weight", "4 neurons");
  expect_unsupported({{"fc.weight", zero_tensor({2, 4, 1})}}, "fc.weight", "not a matrix");
  expect_unsupported({{"fc.weight", {{2, 4}, "F8_E4M3", std::string(8, '\0')}}}, "fc.weight", "F8_E4M3");
  expect_unsupported({{"h0", zero_tensor({1, 32, 4})}}, "h0", "batch");

  expect_refused(saved(without(tensors, {"fc.weight", "fc.bias"})), {"is unsupported", "no Linear"});
  expect_refused(saved({{"fc.weight", zero_tensor({2, 4})}}), {"is unsupported", "no recurrent layer"});
  expect_refused(saved(tensors, R"({"embedding.weight":"fc.weight"})"), {"is unsupported", "embedding.weight", "tied"});
}

TEST_P(PyTorchFileTest, TensorsThatContradictEachOtherAreCalledInconsistent) {
  const StateDict gru = state_dict_of(model_of(Cell::kGru));
  expect_refused(saved(gru, R"({"format":"belay","version":"1","kind":"network","cells":"lstm"})"),
                 {"is inconsistent", "declares an LSTM", "those of a GRU"});
  expect_refused(saved(updated(gru, {{"c0", zero_tensor({4})}})), {"is inconsistent", "c0", "a GRU"});
  expect_refused(saved(updated(tensors, {{"h0", zero_tensor({1, 5})}})), {"is inconsistent", "[1,5]", "4 neurons"});
  expect_refused(saved(updated(tensors, {{"fc.bias", zero_tensor({3})}})), {"is inconsistent", "[3]", "[2]"});
  expect_refused(saved(without(tensors, {"lstm.weight_hh_l0"})), {"is inconsistent", "lacks", "weight_hh_l0"});
}

TEST_P(PyTorchFileTest, AModelIsNoPopulation) {
  EXPECT_THAT(load_population(saved(tensors)), FailsNaming(BELAY_ERROR_FORMAT, {"not a population", "as a network"}));
}

}  // namespace
}  // namespace belay::test
