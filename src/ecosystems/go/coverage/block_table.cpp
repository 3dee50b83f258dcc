#include "ecosystems/go/coverage/block_table.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/text.hpp"

namespace assay::go {
namespace {

/// The magic number and the version.
constexpr std::string_view k_meta_data_start{"\0cvm\1\0\0\0", 8};
constexpr std::string_view k_counters_start{"\0cwm\1\0\0\0", 8};
constexpr std::uint64_t k_leb128_flavor = 2;

/// Past the end it reads zeros, and remembers that.
class ByteCursor {
 public:
  ByteCursor(std::string_view bytes, std::uint64_t at) : m_bytes(bytes), m_at(at) {}

  [[nodiscard]] bool is_good() const { return m_at <= m_bytes.size(); }

  std::string_view take(std::uint64_t size) {
    const bool fits = is_good() && size <= m_bytes.size() - m_at;
    const std::string_view taken = fits ? m_bytes.substr(m_at, size) : std::string_view();
    m_at = fits ? m_at + size : m_bytes.size() + 1;
    return taken;
  }

  std::uint64_t little_endian(std::size_t size) {
    std::uint64_t value = 0;
    int shift = 0;
    for (const char byte : take(size)) {
      value |= std::uint64_t{static_cast<unsigned char>(byte)} << shift;
      shift += 8;
    }
    return value;
  }

  std::uint64_t leb128() {
    std::uint64_t value = 0;
    std::uint64_t byte = 0x80;
    for (int shift = 0; (byte & 0x80) != 0 && shift < 64; shift += 7) {
      byte = little_endian(1);
      value |= (byte & 0x7f) << shift;
    }
    return value;
  }

 private:
  std::string_view m_bytes;
  std::uint64_t m_at;
};

std::vector<std::string_view> read_string_table(ByteCursor& cursor) {
  std::vector<std::string_view> strings;
  for (auto left = cursor.leb128(); left > 0 && cursor.is_good(); --left) {
    strings.push_back(cursor.take(cursor.leb128()));
  }
  return strings;
}

std::string read_block(ByteCursor& cursor) {
  std::array<std::uint64_t, 5> numbers{};
  std::ranges::generate(numbers, [&] { return cursor.leb128(); });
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
  if (!meta_data.starts_with(k_meta_data_start)) {
    return std::nullopt;
  }
  BlockTable table;
  ByteCursor offsets(meta_data, 56);
  for (auto left = ByteCursor(meta_data, 16).little_endian(8); left > 0; --left) {
    ByteCursor package(meta_data, offsets.little_endian(8));
    package.take(40);
    const std::uint64_t count = package.little_endian(4);
    // The functions follow the strings in order, so their offsets are not needed.
    package.take(count * 4);
    const auto strings = read_string_table(package);
    std::vector<Function>& functions = table.m_packages.emplace_back();
    while (functions.size() < count && package.is_good()) {
      const std::uint64_t blocks = package.leb128();
      package.leb128();  // Its name.
      const std::uint64_t file = package.leb128();
      if (file >= strings.size()) {
        return std::nullopt;
      }
      Function& function = functions.emplace_back(std::string(strings[file]));
      while (function.blocks.size() < blocks && package.is_good()) {
        function.blocks.push_back(read_block(package));
      }
      package.leb128();  // Whether it is a literal.
    }
    if (!package.is_good() || !offsets.is_good()) {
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
  if (!counters.starts_with(k_counters_start) ||
      ByteCursor(counters, 24).little_endian(1) != k_leb128_flavor) {
    return std::nullopt;
  }
  ByteCursor cursor(counters, 32);
  const std::uint64_t functions = cursor.little_endian(8);
  const std::uint64_t strings_size = cursor.little_endian(4);
  const std::uint64_t arguments_size = cursor.little_endian(4);
  cursor.take((strings_size + arguments_size + 3) / 4 * 4);
  std::string lines;
  for (std::uint64_t index = 0; index < functions; ++index) {
    const std::uint64_t blocks = cursor.leb128();
    const std::uint64_t package = cursor.leb128();
    const std::uint64_t number = cursor.leb128();
    if (!cursor.is_good() || package >= m_packages.size() || number >= m_packages[package].size() ||
        blocks != m_packages[package][number].blocks.size()) {
      return std::nullopt;
    }
    const Function& function = m_packages[package][number];
    for (const std::string& block : function.blocks) {
      lines += fmt::format("{}:{} {}\n", function.file, block, cursor.leb128());
    }
  }
  return cursor.is_good() ? std::optional(std::move(lines)) : std::nullopt;
}

}  // namespace assay::go
