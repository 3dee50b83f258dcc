// The files of an npm package, with those of the packages that it links to and those outside it
// that it names. All paths are absolute.
#pragma once

#include <functional>

#include "base/text/text.hpp"
#include "model/changes/inputs.hpp"

namespace assay::node {

struct PackageFiles {
  /// Those that git does not ignore.
  Strings listed;
  /// Those that it ignores, beside the listed or in a folder that was asked for.
  Strings ignored;
  /// What package managers rewrite whenever they change `node_modules`. They need not exist.
  Strings install_records;
  /// What its scripts name by a path that leaves their repository, or the package if it has none.
  Strings beyond;
};

/// It goes into the ignored folders that `enters` accepts.
PackageFiles files_of_package(const std::string& folder,
                              const std::function<bool(const std::string&)>& enters);

/// All that a host can load of an extension, whoever has built it.
std::vector<Input> inputs_of_extension(const std::string& folder);

}  // namespace assay::node
