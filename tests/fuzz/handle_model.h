// What the call fuzzer knows of handles, apart from the library: which exist, of what kind, and in which context.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace belay::test {

class HandleModel {
 public:
  struct Record {
    uint64_t id;
    std::string_view kind;  // such as "belay_matrix"
    uint64_t context;
    bool is_open = true;
  };

  void add(const Record& record) { records_.push_back(record); }

  // Closing a context closes all that it holds.
  void close(uint64_t id) {
    for (Record& record : records_) {
      record.is_open = record.is_open && record.id != id && record.context != id;
    }
  }

  // Null unless the handle is open and of that kind.
  [[nodiscard]] const Record* find(uint64_t id, std::string_view kind) const {
    for (const Record& record : records_) {
      if (record.id == id && record.kind == kind && record.is_open) {
        return &record;
      }
    }
    return nullptr;
  }

  // In the order in which they were made, closed ones too.
  [[nodiscard]] const std::vector<Record>& records() const { return records_; }

 private:
  std::vector<Record> records_;
};

}  // namespace belay::test
