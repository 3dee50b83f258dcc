#pragma once

#include <map>
#include <optional>
#include <string>

#include "ecosystems/go/build/build_log.hpp"
#include "ecosystems/go/build/build_script.hpp"
#include "interfaces/services.hpp"

namespace assay::go {

/// Builds a package's tests without the go command, by repeating the calls that it last made. That
/// is right for as long as edits change nothing that the go command itself goes by.
class ShortBuild {
 public:
  /// Loads what the last build of the package has kept. `folder` is the package's.
  ShortBuild(ProjectContext& context, std::string folder);

  [[nodiscard]] bool has_script() const { return !m_script.packages.empty(); }
  /// Takes the state of the sources, which all else goes by. `basis` stands for the recipe and
  /// the import shape. The caller has to check afterwards that the inputs are still the same.
  void read_sources(const InputRecord& inputs, Hash basis);
  /// Whether the script holds for those sources.
  [[nodiscard]] bool applies() const { return has_script() && m_frame == frame_of(m_script); }

  /// Gives nothing if a tool fails. The go command is then to say why.
  Task<std::optional<BuiltBinary>> repeat(std::string work_folder, Environment environment);
  /// Takes the script of a build that the go command has made in `work_folder`.
  void record(BuildScript script, const BuiltBinary& binary, const std::string& work_folder);
  /// Saves the script and the compiled packages, if this build has made any.
  void keep() const;

 private:
  /// Hashes all that the script depends on, except the bodies of the files that it compiles.
  [[nodiscard]] Hash frame_of(const BuildScript& script) const;
  /// For each compiled package but the main one: where its files are kept, by where they are made.
  [[nodiscard]] std::vector<std::map<std::string, std::string>> products() const;
  [[nodiscard]] std::string placed(std::string_view text) const;
  [[nodiscard]] bool write_files() const;
  /// Does nothing once a call has failed.
  Task<> run(const ToolCall& call);
  Task<> vet(const ToolCall& call, Latch& earlier, Latch& done);

  ProjectContext& m_context;
  std::string m_folder;
  std::string m_kept_folder;
  BuildScript m_script;
  Hash m_frame = k_no_hash;
  Strings m_flags;
  /// The files in the package's folder.
  std::map<std::string, Hash> m_contents;
  /// Everything else that the build depends on.
  Hash m_rest = k_no_hash;
  /// What `$WORK` stands for. Empty until something is built.
  std::string m_work;
  Environment m_environment;
  bool m_has_failed = false;
};

}  // namespace assay::go
