#pragma once

#include <span>

#include "store/database.hpp"

namespace assay {

/// The steps from an empty database to today's schema. A store's version, kept in
/// `PRAGMA user_version`, is the number of steps that it has been through.
/// A released step is never edited: a change is a new step at the end.
std::span<const char* const> migrations();

/// Takes a database through the steps that it lacks, all or none. Refuses a newer one.
Result<> migrate(Database& database, std::span<const char* const> steps);

}  // namespace assay
