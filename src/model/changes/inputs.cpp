#include "model/changes/inputs.hpp"

#include <algorithm>
#include <utility>

#include "base/fs/paths.hpp"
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

bool covers(const Input& input, std::string_view file) {
  if (!is_within(file, input.path)) {
    return false;
  }
  if (input.shape == Input::Shape::path) {
    return true;
  }
  const std::string inner = shorten_path(file, input.path);
  if (input.shape == Input::Shape::pattern) {
    return matches_pattern(inner, input.filter) || matches_pattern(inner, input.filter + "/*");
  }
  const auto names = split(inner, '/');
  const auto is_entered = [&](std::string_view name) {
    return input.shape == Input::Shape::files_below && enters_folder(input, name);
  };
  return std::all_of(names.begin(), names.end() - 1, is_entered) &&
         name_filter(input)(names.back());
}

InputCover::InputCover(const InputRecord& record) {
  for (const HashedInput& each : record.inputs) {
    m_by_path.emplace(each.input.path, &each.input);
  }
}

bool InputCover::has(std::string_view file) const {
  for (std::string_view above = file;; above = parent_of(above)) {
    const auto [first, last] = m_by_path.equal_range(above);
    if (std::any_of(first, last, [&](const auto& entry) { return covers(*entry.second, file); })) {
      return true;
    }
    if (above == parent_of(above)) {
      return false;
    }
  }
}

const HashedInput* InputRecord::find(const std::string& file) const {
  const Input wanted{file};
  const auto found = std::ranges::lower_bound(inputs, wanted, {}, &HashedInput::input);
  return found != inputs.end() && found->input == wanted ? &*found : nullptr;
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

std::string encode(const BuildAccess& access) {
  Packer out;
  out.number(access.other_files).text(encode(access.read)).text(encode(access.written));
  for (const auto& [folder, names] : access.listings) {
    out.text(folder).number(names);
  }
  return out.bytes();
}

std::optional<BuildAccess> decode_build_access(std::string_view bytes) {
  Unpacker in(bytes);
  const Hash other_files = in.number();
  auto read = decode_inputs(in.text());
  auto written = decode_inputs(in.text());
  std::map<std::string, Hash> listings;
  while (!in.at_end()) {
    listings.insert({in.text(), in.number()});
  }
  if (!in.ok() || !read || !written) {
    return std::nullopt;
  }
  return BuildAccess{other_files, std::move(*read), std::move(*written), std::move(listings)};
}

}  // namespace assay
