#pragma once

#include <memory>
#include <span>

#include "core/allocation.h"
#include "core/transfer.h"

namespace belay::similarity {

template <class Values>
std::shared_ptr<Allocation> uploaded(Stream& stream, const Values& values, Purpose purpose) {
  auto memory = Allocation::on_device(stream, std::span(values).size_bytes(), purpose);
  upload(stream, *memory, {0, memory->bytes()}, values.data());
  return memory;
}

}  // namespace belay::similarity
