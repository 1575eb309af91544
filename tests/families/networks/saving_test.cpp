// Saving and loading: what comes back, and what becomes of the path. file_test.cpp is about the bytes.
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <string>
#include <thread>

#include "families/networks/helpers.h"
#include "support/concurrency.h"
#include "support/scratch_folder.h"

namespace belay::test {
namespace {

namespace fs = std::filesystem;

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

// While it lives, a file cannot grow beyond a size, as on a disk that is filling up.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : old_handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &old_limit_);
    const rlimit limit{bytes, old_limit_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }

  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &old_limit_);
    std::signal(SIGXFSZ, old_handler_);
  }

 private:
  void (*old_handler_)(int);
  rlimit old_limit_{};
};

class SavingFixture : public DeviceTest {
 public:
  belay_error* save(const GatedNetwork& network, const fs::path& to) {
    return belay_network_save(upload(stream, network), to.c_str());
  }

  belay_error* try_loading(const fs::path& from) {
    belay_network network{};
    return belay_network_load(stream, from.c_str(), &network);
  }

  belay_network load_network(const fs::path& from) {
    belay_network network{};
    check(belay_network_load(stream, from.c_str(), &network));
    return network;
  }

  belay_population load_population(belay_stream on) const {
    belay_population population{};
    check(belay_population_load(on, path.c_str(), &population));
    return population;
  }

  ScratchFolder folder;
  fs::path path = folder.path() / "saved.safetensors";
  GatedNetwork first = random_network(random, 5, 3, 2, Cell::kLstm);
  GatedNetwork second = random_network(random, 2, 4, 1, Cell::kGru);
};

BELAY_DEVICE_SUITE(SavingTest, SavingFixture);

TEST_P(SavingTest, ANetworkComesBackAndCarriesOnWhereItLeftOff) {
  for (const Cell cell : kCells) {
    const belay_network network = upload(stream, random_network(random, 33, 7, 3, cell));
    const Matrix input = random.uniform(7, 1);
    made_by(belay_network_run, new_stream(context), network, upload_floats(stream, random.uniform(50, 7)));
    ASSERT_THAT(belay_network_save(network, path.c_str()), Succeeds());

    check(belay_network_destroy(upload(stream, download(network))));  // so that the memory is not fresh
    const belay_network loaded = load_network(path);
    expect_parts_equal(loaded, download(network));
    EXPECT_THAT(step_once(stream, loaded, input), Equals(step_once(stream, network, input)));
    EXPECT_THAT(folder.files(), ElementsAre(path));
  }
}

TEST_P(SavingTest, ValuesThatAreNotFiniteComeBackToo) {
  first.readout.paste(0, 0, row_of({kNaN, kInfinity, -kInfinity, 0x1p-149}));
  check(save(first, path));
  expect_parts_equal(load_network(path), first);
}

TEST_P(SavingTest, APopulationComesBackOnAnyDeviceAndCarriesOnWhereItLeftOff) {
  Networks networks = mixed_networks(random);
  networks.insert(networks.begin() + 2, random_network(random, 600, 3, 2, Cell::kGru));  // spans pieces of a transfer
  const belay_population population = upload(stream, networks);
  ASSERT_THAT(belay_population_save(population, path.c_str()), Succeeds());
  expect_members_equal(load_population(open_context("cpu", {.cpu_threads = 3}).stream), networks);

  const belay_population loaded = load_population(stream);
  expect_members_equal(loaded, networks);
  const belay_view inputs = upload_floats(stream, random.uniform(3, kMixedInputs));
  EXPECT_THAT(take(made_by(belay_population_run, stream, loaded, inputs)),
              Equals(take(made_by(belay_population_run, stream, population, inputs))));
}

TEST_P(SavingTest, AMemberIsSavedWithoutItsPopulation) {
  const belay_population population = upload(stream, Networks{second, first, second});
  ASSERT_THAT(belay_network_save(member_of(population, 1), path.c_str()), Succeeds());
  expect_parts_equal(load_network(path), first);
}

TEST_P(SavingTest, ThousandsOfNetworksComeBack) {
  std::vector<belay_network_shape> shapes;
  while (shapes.size() < 4096) {
    shapes.push_back(
        network_shape(random.between(1, 12), random.between(1, 9), random.between(1, 3), kCells[shapes.size() % 3]));
  }
  const belay_population population = new_population(stream, shapes);
  check(belay_population_fill_uniform(stream, population, -1, 1, 1));
  made_by(belay_population_step, stream, population, upload_floats(stream, random.uniform(1, 9)));
  ASSERT_THAT(belay_population_save(population, path.c_str()), Succeeds());
  expect_members_equal(load_population(stream), download(population));
}

TEST_P(SavingTest, AFileShowsOneMomentWhileAnotherThreadWrites) {
  const belay_population population = new_population(stream, std::vector(12, network_shape(256, 1, 1)));  // 9 MiB
  const size_t weights = info_of(population).weights;
  const belay_view versions[] = {new_matrix(stream, BELAY_F32, 12, weights),
                                 new_matrix(stream, BELAY_F32, 12, weights)};
  check(belay_matrix_fill(stream, versions[1], 1));
  check(belay_population_set_weights(stream, population, versions[1]));

  const std::jthread writer([&, own = new_stream(context)](const std::stop_token& stop) {
    for (size_t turn = 0; !stop.stop_requested(); ++turn) {
      ASSERT_THAT(belay_population_set_weights(own, population, versions[turn % 2]), Succeeds());
      ASSERT_THAT(belay_stream_wait(own), Succeeds());
    }
  });
  for (int turn = 0; turn < 6; ++turn) {
    check(belay_population_save(population, path.c_str()));
    const belay_population loaded = load_population(stream);
    const belay_view rows = made_by(belay_population_copy_weights, stream, loaded);
    const double sum = take(made_by(belay_reduce, stream, rows, BELAY_REDUCE_SUM, BELAY_PER_MATRIX))(0, 0);
    EXPECT_THAT(sum, testing::AnyOf(0, static_cast<double>(12 * weights)));
    destroy(rows);
    check(belay_population_destroy(loaded));
  }
}

TEST_P(SavingTest, ReadersFindAWholeFileWhileOtherThreadsReplaceIt) {
  const belay_network versions[] = {upload(stream, first), upload(stream, second)};
  check(belay_network_save(versions[0], path.c_str()));
  run_on_threads(4, [&](size_t thread) {
    for (int turn = 0; turn < 10; ++turn) {
      check(belay_network_save(versions[thread % 2], path.c_str()));
      const belay_network loaded = load_network(path);
      expect_parts_equal(loaded, shape_of(loaded).cell == BELAY_CELL_LSTM ? first : second);
    }
  });
  EXPECT_THAT(folder.files(), ElementsAre(path));
}

TEST_P(SavingTest, AWriteThatFailsMidwayLeavesTheOldFileAndNothingElse) {
  const belay_network large = new_network(stream, 600, 1, 1);
  const auto save_on_a_full_disk = [&] {
    const FileSizeLimit limit(3 * kMiB);
    return belay_network_save(large, path.c_str());
  };
  EXPECT_THAT(save_on_a_full_disk(), FailsNaming(BELAY_ERROR_IO, {path.c_str(), "too large"}));
  EXPECT_THAT(folder.files(), IsEmpty());

  check(save(first, path));
  EXPECT_THAT(save_on_a_full_disk(), FailsWith(BELAY_ERROR_IO));
  EXPECT_THAT(folder.files(), ElementsAre(path));
  expect_parts_equal(load_network(path), first);
}

TEST_P(SavingTest, ALinkIsFollowedAndStaysALink) {
  const fs::path link = folder.path() / "latest";
  const fs::path middle = folder.path() / "inner" / "link";
  fs::create_directory(middle.parent_path());
  fs::create_symlink("inner/link", link);
  fs::create_symlink(".." / path.filename(), middle);
  for (const GatedNetwork& network : {first, second}) {  // the link leads nowhere at first
    ASSERT_THAT(save(network, link), Succeeds());
    expect_parts_equal(load_network(path), network);
    expect_parts_equal(load_network(link), network);
    EXPECT_TRUE(fs::is_symlink(link) && fs::is_symlink(middle));
  }
}

TEST_P(SavingTest, ANewFileFollowsTheUmaskAndAReplacedOneKeepsItsPermissions) {
  using enum fs::perms;
  const mode_t old_mask = umask(S_IWGRP | S_IRWXO);
  EXPECT_THAT(save(first, path), Succeeds());
  umask(old_mask);
  EXPECT_EQ(fs::status(path).permissions(), owner_read | owner_write | group_read);

  for (const fs::perms permissions : {owner_read | owner_write, owner_all | group_write | others_read}) {
    fs::permissions(path, permissions);
    check(save(second, path));
    EXPECT_EQ(fs::status(path).permissions(), permissions);
  }
}

TEST_P(SavingTest, AReadOnlyFileIsKeptUnlessTheSuperuserReplacesItWhoKeepsItsOwner) {
  check(save(first, path));
  fs::permissions(path, fs::perms::owner_read);
  if (geteuid() != 0) {
    EXPECT_THAT(save(second, path), FailsWith(BELAY_ERROR_IO, "Permission denied"));
    expect_parts_equal(load_network(path), first);
    return;
  }
  constexpr uid_t kOwner = 1234;
  if (chown(path.c_str(), kOwner, kOwner) != 0 || access(path.c_str(), W_OK) != 0) {
    GTEST_SKIP() << "this superuser cannot give a file away and then write it";
  }
  check(save(second, path));
  struct stat status = {};
  ASSERT_EQ(stat(path.c_str(), &status), 0);
  EXPECT_EQ(status.st_uid, kOwner);
  EXPECT_EQ(status.st_gid, kOwner);
}

TEST_P(SavingTest, TakesARelativePathAndTheLongestName) {
  const fs::path old_folder = fs::current_path();
  const fs::path name = "r\xC3\xA9seau \xFF" + std::string(246, 'n');
  fs::current_path(folder.path());
  belay_error* error = belay_network_save(upload(stream, first), name.c_str());
  fs::current_path(old_folder);
  ASSERT_THAT(error, Succeeds());
  expect_parts_equal(load_network(folder.path() / name), first);
}

TEST_P(SavingTest, APathThatIsNoRegularFileIsRefusedAtOnceAndLeftAlone) {
  const fs::path inner = folder.path() / "folder";
  const fs::path pipe = folder.path() / "pipe";
  const fs::path loop = folder.path() / "loop";
  fs::create_directory(inner);
  ASSERT_EQ(mkfifo(pipe.c_str(), S_IRWXU), 0);
  fs::create_symlink(loop, loop);

  const std::pair<fs::path, const char*> causes[] = {{inner, "a folder"},
                                                     {pipe, "not a regular file"},
                                                     {loop, "symbolic links"},
                                                     {folder.path() / "missing" / "file", "No such file"},
                                                     {folder.path() / "missing" / "", "No such file"},
                                                     {pipe / "file", "Not a directory"},
                                                     {folder.path() / std::string(300, 'n'), "too long"}};
  for (const auto& [wrong, cause] : causes) {
    EXPECT_THAT(save(first, wrong), FailsNaming(BELAY_ERROR_IO, {"write", wrong.c_str(), cause}));
    EXPECT_THAT(try_loading(wrong), FailsNaming(BELAY_ERROR_IO, {"read", wrong.c_str(), cause}));
  }
  EXPECT_THAT(save(first, ""), FailsWith(BELAY_ERROR_ARGUMENT, "empty"));
  EXPECT_THAT(try_loading(""), FailsWith(BELAY_ERROR_ARGUMENT, "empty"));
  EXPECT_THAT(folder.files(), UnorderedElementsAre(inner, pipe, loop));
  EXPECT_TRUE(fs::is_fifo(pipe) && fs::is_empty(inner));
}

TEST_P(SavingTest, AFileTooLargeForTheContextIsRefusedAndLeaksNothing) {
  check(belay_population_save(new_population(stream, {network_shape(400, 1, 1)}), path.c_str()));
  const OpenContext limited = open_context({.memory_limit_bytes = kMiB});
  belay_population population{};
  EXPECT_THAT(belay_population_load(limited.stream, path.c_str(), &population), FailsWith(BELAY_ERROR_OUT_OF_MEMORY));
  EXPECT_EQ(settled_memory_stats(limited.context).allocations, 0U);
}

TEST_P(SavingTest, HundredsOfThousandsOfNetworksAreRefusedRatherThanWrittenUnreadably) {
  const belay_population population = new_population(stream, std::vector(150'000, network_shape(1, 1, 1)));
  EXPECT_THAT(belay_population_save(population, path.c_str()), FailsNaming(BELAY_ERROR_LIMIT, {"header", "100000000"}));
  EXPECT_THAT(folder.files(), IsEmpty());
}

}  // namespace
}  // namespace belay::test
