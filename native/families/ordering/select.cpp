#include "families/ordering/select.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <vector>

#include "backends/tasks.h"
#include "families/matrices/fill.h"
#include "families/ordering/engine.h"
#include "kernels/ordering/tasks.h"

namespace belay::ordering {
namespace {

// Picking costs a pass over a row for each element that it keeps. The first constant limits the steps for one row.
// Beyond the second, for all rows together, selecting from groups is quicker despite its extra launches.
constexpr uint64_t kMaxPickStepsPerRow = 16 * kKiB;
constexpr uint64_t kFewPickSteps = 16 * kMiB;

constexpr uint64_t kMinGroupLength = 8;
constexpr uint64_t kMaxGroupLength = 1024;

kernels::SortKey key_for(ElementType type, belay_order order) {
  const uint64_t sign = uint64_t{1} << (8 * type.bytes() - 1);
  const bool descends = order == BELAY_ORDER_DESCENDING;
  if (type.is_floating()) {
    return {descends ? sign : 0, matrices::element_bits(type, INFINITY).value_or(0)};
  }
  return {(type.kind() == ElementType::kSigned ? sign : 0) ^ (descends ? UINT64_MAX : 0), 0};
}

class Selector {
 public:
  Selector(Work& work, const Selection& selection, const View& rows, belay_order order)
      : work_(work),
        frame_(work),
        selection_(selection),
        rows_(rows),
        order_(order),
        sorting_(sorting_of(selection, rows, order)),
        accesses_{rows.read()} {
    for (const std::optional<View>& output : {selection.values, selection.indices}) {
      if (output) {
        accesses_.push_back(output->overwrite());
      }
    }
  }

  // Only the low `key_bits` of the keys differ. NOLINTNEXTLINE(misc-no-recursion): rows shrink eightfold or more
  void run(uint64_t key_bits) {
    const uint64_t kept = sorting_.kept;
    const uint64_t length = sorting_.length;
    const bool keeps_few = kept == 1 || (kept <= kernels::kMaxPicked && 4 * kept <= length);
    const bool can_group = length >= kMinGroupLength * kMinGroupLength * kept;
    const bool is_short = length <= engine().longest_short_line();
    if (keeps_few && kept * length <= kMaxPickStepsPerRow &&
        (kept == 1 || !can_group || kept * rows_.count() <= kFewPickSteps)) {
      engine().pick(work_, word_bytes(), {sorting_, sorting_.length, 1, 0}, accesses_);
    } else if (can_group && (keeps_few || !is_short)) {
      select_from_best_groups();
    } else if (is_short) {
      engine().sort_short_lines(work_, word_bytes(), sorting_, accesses_);
    } else {
      sort_by_digits(std::max<uint64_t>(divide_up(key_bits, kernels::kDigitBits), 1));
    }
  }

 private:
  [[nodiscard]] const Engine& engine() const { return engine_for<Engine>(work_); }
  [[nodiscard]] size_t word_bytes() const { return rows_.type().bytes(); }

  View temporary(ElementType type, uint64_t columns) { return View::temporary(work_, type, rows_.rows(), columns); }

  // Cuts each row into groups of consecutive elements. The row's best k elements all lie in the k groups with the best
  // leading elements, so one pass over the row leaves two selections, each among about sqrt(k * length) elements.
  // NOLINTNEXTLINE(misc-no-recursion): as above
  void select_from_best_groups() {
    const uint64_t kept = sorting_.kept;
    const auto balanced = static_cast<uint64_t>(std::sqrt(2.0 * sorting_.length / static_cast<double>(kept)));
    const uint64_t group_length = std::bit_floor(std::min(balanced, kMaxGroupLength));
    const uint64_t groups = divide_up(sorting_.length, group_length);

    const View firsts = temporary(rows_.type(), groups);
    kernels::Picking picking{sorting_, static_cast<uint32_t>(group_length), static_cast<uint32_t>(groups), 0};
    picking.sorting.values = lines_of(firsts);
    picking.sorting.indices = {};
    picking.sorting.kept = 1;
    engine().pick(work_, word_bytes(), picking, {rows_.read()});

    // The groups go back in their own order, so that ties among their elements still go to the earlier.
    const View best = temporary(ElementType(BELAY_I64), kept);
    const View in_order = kept == 1 ? best : temporary(best.type(), kept);
    select_first(work_, {std::nullopt, best}, firsts, order_);
    if (kept > 1) {
      select_least(work_, {in_order, std::nullopt}, best, groups);
    }

    const kernels::ChosenGroups chosen{in_order.data<int64_t>(), kept,
                                       static_cast<uint32_t>(std::countr_zero(group_length))};
    const View candidates = temporary(rows_.type(), kept * group_length);
    with_unsigned_of_width(word_bytes(), [&]<class Word>(Word) {
      tasks::run(work_, kernels::GatherGroups<Word>{sorting_, chosen, candidates.data<Word>()}, {1, candidates.count()},
                 {});
    });
    select_first(work_, selection_, candidates, order_);
    if (selection_.indices) {
      tasks::run(work_, kernels::LocateInGroups{sorting_, chosen}, {1, selection_.indices->count()}, {});
    }
  }

  // Passes write to two buffers in turn. The last pass would write to buffer 0, so the result serves as that buffer if
  // it can.
  void sort_by_digits(uint64_t count) {
    std::array<kernels::Lines, 2> values{};
    std::array<uint32_t*, 2> positions{};
    for (size_t buffer = 0; buffer < 2; ++buffer) {
      if (count > 2 - buffer) {
        const bool is_result = buffer == 0 && selection_.values && sorting_.kept == sorting_.length;
        values[buffer] = is_result ? sorting_.values : lines_of(temporary(rows_.type(), sorting_.length));
        positions[buffer] =
            selection_.indices ? temporary(ElementType(BELAY_U32), sorting_.length).data<uint32_t>() : nullptr;
      }
    }
    std::vector<kernels::RadixPass> passes;
    for (uint32_t number = 0; number < count; ++number) {
      kernels::RadixPass pass{sorting_, nullptr, nullptr, number};
      if (number > 0) {
        pass.sorting.source = passes.back().sorting.values;
        pass.positions = passes.back().next_positions;
      }
      if (const uint64_t later = count - 1 - number; later > 0) {
        pass.sorting.values = values[later % 2];
        pass.sorting.indices = {};
        pass.sorting.kept = sorting_.length;
        pass.next_positions = positions[later % 2];
      }
      passes.push_back(pass);
    }
    engine().sort_by_digits(work_, word_bytes(), passes, accesses_);
  }

  Work& work_;
  Work::Frame frame_;
  const Selection& selection_;
  const View& rows_;
  belay_order order_;
  kernels::Sorting sorting_;
  std::vector<Access> accesses_;
};

}  // namespace

kernels::Sorting sorting_of(const Selection& selection, const View& rows, belay_order order) {
  return {.source = lines_of(rows),
          .values = selection.values ? lines_of(*selection.values) : kernels::Lines{},
          .indices = selection.indices ? lines_of(*selection.indices) : kernels::Lines{},
          .lines = rows.rows(),
          .length = static_cast<uint32_t>(rows.columns()),
          .kept = static_cast<uint32_t>(selection.kept()),
          .key = key_for(rows.type(), order)};
}

// NOLINTBEGIN(misc-no-recursion): as above
void select_first(Work& work, const Selection& selection, const View& rows, belay_order order) {
  Selector(work, selection, rows, order).run(8 * rows.type().bytes());
}

void select_least(Work& work, const Selection& selection, const View& rows, uint64_t greatest) {
  Selector(work, selection, rows, BELAY_ORDER_ASCENDING).run(static_cast<uint64_t>(std::bit_width(greatest)));
}
// NOLINTEND(misc-no-recursion)

}  // namespace belay::ordering
