#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/hash.hpp"
#include "base/result.hpp"
#include "base/text/text.hpp"
#include "base/time.hpp"

namespace assay {

enum class FileType : std::uint8_t { file, folder, other };

struct FileStatus {
  FileType type = FileType::other;
  std::uint64_t size = 0;
  WallTime modified;
  /// The latest moment at which the file can have changed. Unlike `modified`, no program can set
  /// it.
  WallTime changed;
  /// Differs after any write or replacement, even one that keeps the size and `modified`.
  Hash stamp = k_no_hash;
};

struct FolderEntry {
  std::string name;
  /// A link to a file is a file. A link to a folder is `other`, so that no walk can loop.
  FileType type = FileType::other;
  bool is_link = false;
};

/// An open file, closed with its owner.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : m_number(number) {}
  Descriptor(Descriptor&& other) noexcept : m_number(std::exchange(other.m_number, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(m_number, other.m_number);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return m_number; }
  int release() { return std::exchange(m_number, -1); }
  explicit operator bool() const { return m_number >= 0; }

 private:
  int m_number;
};

/// The largest file that is read whole: a source, a manifest or a runner's listing.
constexpr std::size_t k_max_file_size = std::size_t{256} << 20;

std::optional<FileStatus> status_of(const std::string& path);
/// `k_no_hash` if there is no such file.
Hash stamp_of(const std::string& path);
/// The nearest file of that name in a folder or above it.
std::optional<std::string> find_upwards(std::string folder, std::string_view name);
bool is_file(const std::string& path);
bool is_folder(const std::string& path);
bool is_link(const std::string& path);
/// Whether two paths lead to one file, by whatever links.
bool is_same_file(const std::string& one, const std::string& other);
/// By its mode too, which root could override.
bool is_read_only(const std::string& path);
/// A file that this user may run.
bool is_program(const std::string& path);
/// Whether this user may write it, or make it with the folders on the way.
bool can_write(const std::string& path);
Result<std::string> real_path(const std::string& path);

/// The entries of a folder, sorted by name. Empty if it cannot be read.
std::vector<FolderEntry> list_folder(const std::string& path);
/// The files directly in a folder that `wanted` accepts, sorted by name.
std::vector<std::pair<std::string, FileStatus>> status_of_files(
    const std::string& folder, const std::function<bool(std::string_view)>& wanted);
/// The paths below `folder` that match a shell pattern, sorted.
Strings expand_pattern(const std::string& folder, std::string_view pattern);

/// Its bytes.
Result<std::string> read_file(const std::string& path);
/// For a file that a person may have saved: without a byte order mark.
Result<std::string> read_text(const std::string& path);
/// At most `size` bytes of it.
Result<std::string> read_start(const std::string& path, std::size_t size);
/// Hands a file of any size to `take` in pieces, until it returns false.
Result<> read_pieces(const std::string& path, const std::function<bool(std::string_view)>& take);

/// Empties it if it is there. It fails on a link.
Result<Descriptor> create_file(const std::string& path);
/// Makes it if need be.
Result<Descriptor> append_to_file(const std::string& path);
bool write_all(int descriptor, std::string_view bytes);
/// Replaces a file in one step, so that a reader sees the old content or the new. A link is
/// replaced, not followed.
Result<> write_file(const std::string& path, std::string_view content);
/// As `write_file`, for a script that this user may run.
Result<> write_program(const std::string& path, std::string_view content);
/// As `write_file`, but it fails if anything has the path.
Result<> write_new_file(const std::string& path, std::string_view content);

struct Replacement {
  std::string path;
  std::string before;
  std::string after;
};

/// For a user's files, which keep their modes and the links to them. None is replaced unless each
/// still holds `before`, and all can be written.
Result<> replace_files(const std::vector<Replacement>& replacements);
Result<> make_folders(const std::string& path);
/// Makes a new, private folder whose path starts with `prefix`.
Result<std::string> make_unique_folder(const std::string& prefix);
/// Makes it if need be. It fails unless it is this user's alone, and no link.
Result<> make_private_folder(const std::string& path);
/// A name beside `path` that nothing has.
std::string draft_path(const std::string& path);
/// Gives a file a second name, by a hard link or else a copy.
Result<> link_file(const std::string& from, const std::string& to);
Result<> touch_file(const std::string& path);
Result<> make_symbolic_link(const std::string& target, const std::string& path);
/// Moves a file or a folder in one step. It does not replace a folder that holds anything.
Result<> move_path(const std::string& from, const std::string& to);
void remove_all(const std::string& path);
bool remove_empty_folder(const std::string& path);

enum class Sharing : std::uint8_t { exclusive, shared };

/// Locks a file or folder against other processes until the descriptor closes or this process
/// dies. The descriptor is empty if another process holds the lock.
Result<Descriptor> try_lock(const std::string& path, Sharing sharing = Sharing::exclusive);

}  // namespace assay
