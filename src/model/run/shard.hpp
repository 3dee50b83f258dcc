#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/process/environment.hpp"
#include "base/result.hpp"
#include "base/text/json.hpp"

namespace assay {

/// One of the parts that a selection is split into.
struct Shard {
  static constexpr int k_max_count = 10'000;

  /// From 1.
  int index = 1;
  int count = 1;

  [[nodiscard]] std::string name() const { return fmt::format("{}/{}", index, count); }
  [[nodiscard]] bool is_valid() const {
    return index >= 1 && index <= count && count <= k_max_count;
  }
};

/// Reads `K/N`, or `auto` and `auto/N`, which go by the variables of a scheduler.
Result<Shard> parse_shard(std::string_view text, const Environment& environment);

/// What the report of a shard says of it, so that merging can tell whether anything is lost.
struct ShardManifest {
  Shard shard;
  /// Digests of what the split went by, on which all shards must agree: under "" the declared
  /// tests, selection and timings, and under a project's id what its runner has added to them.
  std::map<std::string, std::string> split;
  /// A digest of the files that git tracks, as they were on disk. Empty if git did not say.
  std::string revision;
  /// False if the run was stopped early.
  bool is_complete = true;
  /// False if the selection, or a part of it, matched no test of any shard.
  bool is_matched = false;

  [[nodiscard]] std::string json() const;
  static Result<ShardManifest> read(const Json& json);
};

/// An error unless these are shards of one split, each once. With `needs_all`, all of them.
Result<> check_shards(const std::vector<ShardManifest>& marks, bool needs_all);

}  // namespace assay
