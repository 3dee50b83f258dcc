// An npm package on disk.

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text/json.hpp"

namespace assay::node {

constexpr std::string_view k_manifest = "package.json";

/// The package.json of a folder. The error names the file and the place in it.
Result<Json> read_manifest(const std::string& folder);
bool depends_on(const Json& manifest, std::string_view package);
/// The folder that Node would load a package from, for code in `folder`.
std::optional<std::string> installed_package(std::string_view folder, std::string_view package);

/// JavaScript or TypeScript, but not a declaration file.
bool is_script(std::string_view path);
/// All the files that an import of a path could stand for. They start as `target` does, which is
/// seen from `folder`.
Strings files_meant_by(std::string_view folder, const std::string& target);
/// Whether a script, or its map or snapshot, is named as a test: `sort.test.ts`, `sort_spec.js`.
bool is_named_as_test(std::string_view path);
/// Only `a.test.js` and `a.spec.js`, since `run-test.js` may be the code under test.
bool is_surely_test(std::string_view path);

}  // namespace assay::node
