// A realm is a second copy of this program that runs runtime/smoke in QuickJS. Being a process of
// its own, it can be stopped where the interpreter cannot stop itself.
#pragma once

#include <memory>

#include "sessions/session.hpp"

namespace assay::sandbox {

/// A realm puts so many lines ahead of each script.
constexpr int k_wrapper_lines = 1;

std::shared_ptr<const SessionRecipe> recipe(const Environment& environment);

/// To be called early in `main`. Does not return in a process that was started as a realm.
void take_over_if_asked(char** argv);

}  // namespace assay::sandbox
