#include "model/inputs.hpp"

#include <utility>

#include "model/packing.hpp"

namespace assay {

Hash InputRecord::digest() const {
  Hasher hasher;
  for (const auto& [input, content, stamp] : inputs) {
    hasher.add(input.path).add(static_cast<int>(input.shape)).add(input.filter).add(content);
  }
  return hasher.value();
}

std::string encode(const InputRecord& record) {
  Packer out;
  std::string_view last_filter;
  for (const auto& [input, content, stamp] : record.inputs) {
    // Neighbours mostly share one long filter.
    const bool repeats = input.filter == std::exchange(last_filter, input.filter);
    out.text(input.path).number(static_cast<int>(input.shape)).number(content).number(stamp);
    if (out.number(repeats ? 1 : 0); !repeats) {
      out.text(input.filter);
    }
  }
  return out.bytes();
}

std::optional<InputRecord> decode_inputs(std::string_view bytes) {
  InputRecord record;
  Unpacker in(bytes);
  std::string filter;
  while (!in.at_end()) {
    HashedInput& each = record.inputs.emplace_back();
    each.input.path = in.text();
    each.input.shape = in.number<Input::Shape>();
    each.content = in.number();
    each.stamp = in.number();
    if (!in.number<bool>()) {
      filter = in.text();
    }
    each.input.filter = filter;
  }
  if (!in.ok()) {
    return std::nullopt;
  }
  return record;
}

}  // namespace assay
