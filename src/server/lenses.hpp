// What an editor shows in and beside a test's source.
#pragma once

#include "base/text/json_object.hpp"
#include "engine/watch/live_tree.hpp"

namespace assay::server {

constexpr std::string_view k_run_command = "assay.run";
constexpr std::string_view k_debug_command = "assay.debug";
constexpr std::string_view k_bench_command = "assay.bench";
constexpr std::string_view k_fuzz_command = "assay.fuzz";
constexpr std::string_view k_flaky_command = "assay.flaky";
constexpr std::string_view k_promote_command = "assay.promote";
constexpr std::string_view k_refresh_command = "assay.refresh";

struct OpenSource {
  const std::string& folder_uri;
  const std::string& file;
  const LiveProject& project;
};

/// `pending` has the number of each fuzz target's crashers, by its id.
std::string code_lenses(const OpenSource& source,
                        const std::map<std::string, std::size_t>& pending);

/// `only` holds the kinds of code action that the client wants, if not all.
bool is_wanted_kind(std::string_view kind, const Strings& only);
/// For the innermost test or suite around a line, which counts from 1.
void add_run_actions(const OpenSource& source, int line, const Strings& only, JsonArray& actions);

/// The last results of what is declared on a line.
std::string hover(const OpenSource& source, int line);

}  // namespace assay::server
