// What an editor shows in and beside a test's source. Each function gives its reply as JSON.
#pragma once

#include "engine/live_tree.hpp"

namespace assay::server {

constexpr std::string_view k_run_command = "assay.run";
constexpr std::string_view k_debug_command = "assay.debug";
constexpr std::string_view k_refresh_command = "assay.refresh";

struct OpenSource {
  const std::string& folder_uri;
  const std::string& file;
  const LiveProject& project;
};

std::string code_lenses(const OpenSource& source);

/// For the innermost test or suite around a line, which counts from 1. `only` holds the kinds that
/// the client wants, if not all.
std::string code_actions(const OpenSource& source, int line, const Strings& only);

/// The last results of what is declared on a line.
std::string hover(const OpenSource& source, int line);

}  // namespace assay::server
