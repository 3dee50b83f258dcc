#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text/text.hpp"

namespace assay::go {

/// Stands for the go command's work folder in a script.
constexpr std::string_view k_work = "$WORK";

/// One call of the compiler, the linker or vet.
struct ToolCall {
  std::string folder;
  /// Each is `NAME=VALUE`.
  Strings variables;
  Strings arguments;

  /// The word after a flag. Empty without one.
  [[nodiscard]] std::string value_of(std::string_view flag) const;
};

struct PackageCalls {
  ToolCall compile;
  /// Has no arguments for the generated main package.
  ToolCall vet;

  /// The absolute paths of the user's files that it compiles.
  [[nodiscard]] Strings sources() const;
};

/// What the go command did to make one test binary from the files of one folder.
struct BuildScript {
  /// Each may import those before it. The last is the generated main package.
  std::vector<PackageCalls> packages;
  ToolCall link;
  /// What the go command wrote for the tools to read, by path.
  std::map<std::string, std::string> files;

  [[nodiscard]] std::string encode() const;
  static std::optional<BuildScript> decode(std::string_view bytes);
};

/// Makes a script of what `go test -x` prints, and tells that from its messages.
class ScriptReader {
 public:
  explicit ScriptReader(std::string module_folder) : m_module_folder(std::move(module_folder)) {}

  /// Takes a line that was printed for a package.
  void take(const std::string& package, std::string_view line);
  /// Why a package has failed to build.
  [[nodiscard]] std::string message(const std::string& package) {
    return m_printed[package].message;
  }
  /// Nothing if the build did anything else than compile, vet and link the tests of this package,
  /// or took a part of that from its cache. `work_folder` is the go command's.
  [[nodiscard]] std::optional<BuildScript> script(const std::string& import_path,
                                                  const std::string& work_folder) const;

 private:
  struct Printed {
    bool is_in_file = false;
    bool is_in_message = false;
    /// All from a `# package` heading on, or else the last line that is no known call.
    std::string message;
    PackageCalls calls;
  };

  void take_command(const std::string& package, std::string_view line);

  std::string m_module_folder;
  std::string m_folder;
  std::map<std::string, Printed> m_printed;
  /// The packages that were compiled, in order.
  Strings m_compiled;
  ToolCall m_link;
};

}  // namespace assay::go
