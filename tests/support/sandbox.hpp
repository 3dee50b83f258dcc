#pragma once

#include <string>
#include <string_view>

namespace assay::test {

/// A path in the checkout, and one in the build folder.
std::string source_path(std::string_view path);
std::string binary_path(std::string_view path);
/// Whether `./dev test --full` is running.
bool is_full_run();

/// A temporary folder. Its name has a space and an accent, so that every test meets them.
class Sandbox {
 public:
  Sandbox();
  /// A folder in another.
  Sandbox(const Sandbox& outer, std::string_view name);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  [[nodiscard]] std::string path(std::string_view file = ".") const;
  /// Copies the contents of a folder of the checkout.
  void copy(std::string_view folder, std::string_view to = ".") const;
  /// Makes the folders on the way.
  void write(std::string_view file, std::string_view text) const;
  void write_script(std::string_view file, std::string_view body) const;
  [[nodiscard]] std::string read(std::string_view file) const;
  /// Replaces text that must be there.
  void edit(std::string_view file, std::string_view from, std::string_view to) const;
  /// As `edit`, but the file keeps its inode and its modification time.
  void edit_covertly(std::string_view file, std::string_view from, std::string_view to) const;
  void remove(std::string_view file) const;
  [[nodiscard]] bool exists(std::string_view file) const;
  /// The number of the first line that holds `text`.
  [[nodiscard]] int line_of(std::string_view file, std::string_view text) const;
  /// `file:line` for that line.
  [[nodiscard]] std::string place_of(std::string_view file, std::string_view text) const;

 private:
  std::string m_root;
};

}  // namespace assay::test
