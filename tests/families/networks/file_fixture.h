// For tests that put a file together byte by byte, and load it.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>

#include "families/networks/helpers.h"
#include "support/scratch_folder.h"

namespace belay::test {

class FileFixture : public DeviceTest {
 public:
  void store(const std::string& bytes) const {
    std::filesystem::remove(path);  // some file systems flush a file that is rewritten in place
    std::ofstream(path, std::ios::binary) << bytes;
  }

  belay_error* load_network(const std::string& bytes) {
    store(bytes);
    network = {};
    return belay_network_load(stream, path.c_str(), &network);
  }

  belay_error* load_population(const std::string& bytes) {
    store(bytes);
    population = {};
    return belay_population_load(stream, path.c_str(), &population);
  }

  // Every refusal also names the file, is short whatever the file holds, and comes before any memory is taken.
  void expect_refused(const std::string& bytes, std::initializer_list<const char*> reasons) {
    belay_error* error = load_network(bytes);
    EXPECT_THAT(std::string(belay_error_get_message(error)),
                testing::AllOf(testing::HasSubstr(path), testing::SizeIs(testing::Lt(path.size() + 400))));
    EXPECT_THAT(error, FailsNaming(BELAY_ERROR_FORMAT, reasons));
    EXPECT_EQ(network.id, 0U);
    EXPECT_EQ(settled_memory_stats(context).peak_used_bytes, 0U);
  }

  ScratchFolder folder;
  std::string path = folder.path() / "file";
  belay_network network{};
  belay_population population{};
};

}  // namespace belay::test
