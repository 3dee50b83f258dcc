#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <map>
#include <unordered_map>
#include "base/hash.hpp"

namespace assay {

/// Something on disk that a build depends on. It need not exist: its appearing is a change.
struct Input {
  enum class Shape : std::uint8_t {
    /// A file, or a folder with everything below it.
    path,
    /// The files directly in a folder whose names have one of the endings in `filter`. Endings are
    /// separated by spaces, and the first that fits decides; one that starts with `!` rejects.
    files_in,
    /// Everything that the shell pattern in `filter` matches below a folder.
    pattern,
    /// As `files_in`, in a folder and below it. Hidden folders are left out, and so are those whose
    /// `/name/` the filter rejects.
    files_below,
  };

  /// Relative to the workspace, or absolute outside it.
  std::string path;
  Shape shape = Shape::path;
  std::string filter;

  auto operator<=>(const Input&) const = default;
};

/// Which names a `files_in` input takes. It refers to `input`.
std::function<bool(std::string_view)> name_filter(const Input& input);
/// Whether a `files_below` input looks into a folder of this name.
bool enters_folder(const Input& input, std::string_view name);
/// Whether a file of this path, there or not, would be a part of an input.
bool covers(const Input& input, std::string_view file);

struct HashedInput {
  Input input;
  /// `k_no_hash` if it changed during the build, so that what was built is unknown.
  Hash content = k_no_hash;
  /// While the files' stamps still give this, they need not be read again.
  Hash stamp = k_no_hash;

  bool operator==(const HashedInput&) const = default;
};

/// The state of a build's inputs. It decides whether the build can be reused, and whether the
/// verdicts reached with it are stale.
struct InputRecord {
  std::vector<HashedInput> inputs;

  /// Identifies the record by content alone.
  [[nodiscard]] Hash digest() const;
  /// Whether every input stayed as it was throughout the build.
  [[nodiscard]] bool is_known() const;
  /// The input that is this file. Null if there is none.
  [[nodiscard]] const HashedInput* find(const std::string& file) const;
  bool operator==(const InputRecord&) const = default;
};

/// Tells quickly which files a record takes in. It refers to the record.
class InputCover {
 public:
  explicit InputCover(const InputRecord& record);

  [[nodiscard]] bool has(std::string_view file) const;

 private:
  std::unordered_multimap<std::string_view, const Input*> m_by_path;
};

/// What is known of a build that can read anything, besides its inputs.
struct BuildAccess {
  /// Stands for the state of the repository's other files. Any of them could matter.
  Hash other_files = k_no_hash;
  /// What it and earlier builds were seen to open. An incremental build opens only what it redoes,
  /// so these add to the inputs and prove nothing of the rest.
  InputRecord read;
  InputRecord written;
  /// The ignored folders that it listed or made, each with a hash of the names in it.
  std::map<std::string, Hash> listings;
};

std::string encode(const BuildAccess& access);
std::optional<BuildAccess> decode_build_access(std::string_view bytes);

/// What a build system remembers of its last build of a project.
struct BuildRecord {
  InputRecord inputs;
  /// Everything else that shaped the build: flags, variables, the workspace's place.
  Hash recipe = k_no_hash;
  /// The build system's own notes.
  std::string notes;
  /// The engine adds this.
  std::optional<BuildAccess> access;
};

std::string encode(const InputRecord& record);
std::optional<InputRecord> decode_inputs(std::string_view bytes);

}  // namespace assay
