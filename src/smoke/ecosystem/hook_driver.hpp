#pragma once

#include "interfaces/framework.hpp"
#include "smoke/runner/harness.hpp"

namespace assay::smoke {

struct BuiltExtension final : Program {
  explicit BuiltExtension(Subject subject) : subject(std::move(subject)) {}

  Subject subject;
};

/// Each of the extension's hooks is a test.
std::shared_ptr<Driver> make_hook_driver(const BuiltExtension& extension, ProjectContext& context);

}  // namespace assay::smoke
