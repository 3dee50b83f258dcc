#pragma once

#include <memory>

#include "interfaces/adapter.hpp"

namespace assay::smoke {

/// Each extension whose profile is automatic, or is named in the settings, is a project. Its hooks
/// are its tests.
std::unique_ptr<Adapter> make_adapter();

}  // namespace assay::smoke
