#pragma once

#include <set>
#include <vector>

#include "base/fs/file_index.hpp"
#include "model/run/left_out.hpp"

namespace assay {

/// The tests among `paths` that are in a language, or for a build system, that no ecosystem has.
/// `manifests` are those of the projects that were found.
std::vector<LeftOut> tests_in_other_languages(FileIndex& files, const Strings& paths,
                                              const std::set<std::string>& manifests);

}  // namespace assay
