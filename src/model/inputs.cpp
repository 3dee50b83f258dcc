#include "model/inputs.hpp"

#include <algorithm>
#include <utility>

#include "model/packing.hpp"

namespace assay {

std::function<bool(std::string_view)> name_filter(const Input& input) {
  return [endings = split(input.filter, ' ')](std::string_view name) {
    for (std::string_view ending : endings) {
      const bool rejects = consume(ending, "!");
      if (name.ends_with(ending)) {
        return !rejects;
      }
    }
    return false;
  };
}

bool enters_folder(const Input& input, std::string_view name) {
  return !name.starts_with('.') && !contains(input.filter, "!/" + std::string(name) + "/");
}

bool InputRecord::is_known() const {
  return std::ranges::count(inputs, k_no_hash, &HashedInput::content) == 0;
}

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
