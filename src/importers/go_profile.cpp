// What `go test -coverprofile` writes.
#include "importers/go_profile.hpp"

#include <array>
#include <charconv>
#include <map>
#include <utility>

#include "importers/formats.hpp"

namespace assay {

// `line.column,line.column statements count`, with columns in bytes from 1.
std::optional<Region> go_block_in(std::string_view text) {
  std::array<std::uint64_t, 6> numbers{};
  const char* at = text.begin();
  for (std::uint64_t& number : numbers) {
    const auto [end, error] = std::from_chars(at, text.end(), number);
    // Only the count can be large.
    if (error != std::errc() || (&number != &numbers.back() && !std::in_range<int>(number))) {
      return std::nullopt;
    }
    at = std::min(end + 1, text.end());
  }
  const auto small = [&](std::size_t index) { return static_cast<int>(numbers.at(index)); };
  return Region{.start = {small(0), std::max(small(1) - 1, 0)},
                .end = {small(2), std::max(small(3) - 1, 0)},
                .weight = small(4),
                .count = numbers.back()};
}

Result<ImportedRun> readers::read_go_profile(std::string_view text) {
  std::map<std::string_view, Regions> blocks;
  std::size_t number = 0;
  for (const std::string_view whole : split_lines(text)) {
    ++number;
    const std::string_view line = trim(whole);
    // Profiles are often joined with `cat`.
    if (line.empty() || line.starts_with("mode: ")) {
      continue;
    }
    const auto colon = line.rfind(':');
    const auto block = go_block_in(line.substr(colon + 1));
    if (!block || colon == std::string_view::npos || block->start.line < 1 ||
        block->end < block->start) {
      return damage(number, "this is no block of a Go cover profile");
    }
    blocks[line.substr(0, colon)].push_back(*block);
  }
  ImportedRun report{.is_coverage = true};
  for (auto& [name, regions] : blocks) {
    report.coverage.push_back({std::string(name), std::move(regions)});
  }
  return report;
}

}  // namespace assay
