#pragma once

#include <string>

#include "interfaces/services.hpp"

namespace assay {

/// What git prints, or what it says against the command.
Task<Result<std::string>> ask_git(RunServices& services, std::string folder, Strings arguments,
                                  const Environment* overrides = nullptr);

struct Commit {
  /// The top folder of the repository.
  std::string top;
  std::string id;
};

/// In the repository around the workspace. Errors name `flag`.
Task<Result<Commit>> find_commit(RunServices& services, std::string revision, std::string flag);

/// Writes a commit's files into a folder, with those of its submodules that are there to be had.
/// The repository stays as it is.
Task<Result<>> export_commit(RunServices& services, Commit commit, std::string folder);

/// The names of the files in a folder that git tracks. There are none outside a repository.
Task<Result<Strings>> tracked_files(std::string folder, Environment environment);

struct Checkout {
  /// A digest of the tracked files as they are on disk. Of a submodule, only its commit counts.
  std::string digest;
  /// Of the other revision.
  std::string other_commit;
};

/// For telling whether two machines have the same code. What git cannot say is left empty.
Task<Checkout> identify_checkout(std::string folder, Environment environment,
                                 std::string other_revision);

}  // namespace assay
