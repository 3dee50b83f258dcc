#include "ecosystems/go/coverage/block_table.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/text.hpp"
#include "model/packing.hpp"

namespace assay::go {
namespace {

/// The magic number and the version.
constexpr std::string_view k_meta_data_start{"\0cvm\1\0\0\0", 8};
constexpr std::string_view k_counters_start{"\0cwm\1\0\0\0", 8};
constexpr std::uint64_t k_leb128_flavor = 2;

std::string_view bytes_from(std::string_view bytes, std::uint64_t at) {
  return bytes.substr(std::min<std::uint64_t>(at, bytes.size()));
}

/// A field of a header. What follows a header is in LEB128, which an `Unpacker` reads.
std::uint64_t little_endian(std::string_view bytes, std::uint64_t at, std::size_t size) {
  std::uint64_t value = 0;
  int shift = 0;
  for (const char byte : bytes_from(bytes, at).substr(0, size)) {
    value |= std::uint64_t{static_cast<unsigned char>(byte)} << shift;
    shift += 8;
  }
  return value;
}

std::string read_block(Unpacker& package) {
  std::array<std::uint64_t, 5> numbers{};
  std::ranges::generate(numbers, [&] { return package.number(); });
  const auto [line, column, end_line, end_column, statements] = numbers;
  return fmt::format("{}.{},{}.{} {}", line, column, end_line, end_column, statements);
}

}  // namespace

std::optional<BlockTable> BlockTable::found_in(const std::string& folder) {
  Strings hashes;
  for (const FolderEntry& entry : list_folder(folder)) {
    if (std::string_view name = entry.name; consume(name, "covmeta.")) {
      hashes.emplace_back(name);
    }
  }
  if (hashes.size() != 1) {
    return std::nullopt;
  }
  auto table = decode(read_file(join_path(folder, "covmeta." + hashes.front())).value_or(""));
  if (!table) {
    return std::nullopt;
  }
  table->m_prefix = fmt::format("covcounters.{}.", hashes.front());
  // The counter files have a version of their own.
  return table->profile_from(folder).empty() ? std::nullopt : std::move(table);
}

std::optional<BlockTable> BlockTable::decode(std::string_view meta_data) {
  const std::uint64_t packages = little_endian(meta_data, 16, 8);
  const std::string_view offsets = bytes_from(meta_data, 56);
  if (!meta_data.starts_with(k_meta_data_start) || packages > offsets.size() / 8) {
    return std::nullopt;
  }
  BlockTable table;
  for (std::uint64_t index = 0; index < packages; ++index) {
    const std::string_view bytes = bytes_from(meta_data, little_endian(offsets, index * 8, 8));
    const std::uint64_t count = little_endian(bytes, 40, 4);
    // The functions follow the strings in order, so their offsets are not needed.
    Unpacker package(bytes_from(bytes, 44 + (count * 4)));
    const Strings strings = package.texts();
    std::vector<Function>& functions = table.m_packages.emplace_back();
    while (functions.size() < count && package.ok()) {
      const std::uint64_t blocks = package.number();
      package.number();  // Its name.
      const std::uint64_t file = package.number();
      if (file >= strings.size()) {
        return std::nullopt;
      }
      Function& function = functions.emplace_back(strings[file]);
      while (function.blocks.size() < blocks && package.ok()) {
        function.blocks.push_back(read_block(package));
      }
      package.number();  // Whether it is a literal.
    }
    if (!package.ok()) {
      return std::nullopt;
    }
  }
  return table;
}

std::string BlockTable::profile_from(const std::string& folder) const {
  std::string profile;
  for (const FolderEntry& entry : list_folder(folder)) {
    if (!entry.name.starts_with(m_prefix)) {
      continue;
    }
    const auto lines = lines_of(read_file(join_path(folder, entry.name)).value_or(""));
    if (!lines) {
      return {};
    }
    profile += "mode: count\n" + *lines;
  }
  return profile;
}

std::optional<std::string> BlockTable::lines_of(std::string_view counters) const {
  const std::uint64_t functions = little_endian(counters, 32, 8);
  const std::uint64_t strings_size = little_endian(counters, 40, 4);
  const std::uint64_t arguments_size = little_endian(counters, 44, 4);
  const std::uint64_t start = 48 + ((strings_size + arguments_size + 3) / 4 * 4);
  if (!counters.starts_with(k_counters_start) ||
      little_endian(counters, 24, 1) != k_leb128_flavor || start > counters.size()) {
    return std::nullopt;
  }
  Unpacker cursor(counters.substr(start));
  std::string lines;
  for (std::uint64_t index = 0; index < functions; ++index) {
    const std::uint64_t blocks = cursor.number();
    const std::uint64_t package = cursor.number();
    const std::uint64_t number = cursor.number();
    if (!cursor.ok() || package >= m_packages.size() || number >= m_packages[package].size() ||
        blocks != m_packages[package][number].blocks.size()) {
      return std::nullopt;
    }
    const Function& function = m_packages[package][number];
    for (const std::string& block : function.blocks) {
      lines += fmt::format("{}:{} {}\n", function.file, block, cursor.number());
    }
  }
  return cursor.ok() ? std::optional(std::move(lines)) : std::nullopt;
}

}  // namespace assay::go
