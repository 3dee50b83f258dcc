#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/result.hpp"
#include "base/text/excerpt.hpp"
#include "base/text/text.hpp"
#include "ecosystems/go/build/build_script.hpp"

namespace assay::go {

struct BuiltBinary {
  /// Relative to the work folder. Empty for a package that builds and has no tests.
  std::string path;
  /// The flags that `go test` would pass it.
  Strings flags;
};

/// Decodes the output of ModuleSetup::build_command.
class BuildLog {
 public:
  /// Gets each package's import path, with its binary or the compiler's message.
  using Listener = std::function<void(const std::string&, Result<BuiltBinary>)>;

  /// A build with `-x` needs a `reader`, which takes the commands out of the messages.
  explicit BuildLog(Listener listener, ScriptReader* reader = nullptr)
      : m_listener(std::move(listener)), m_reader(reader) {}

  void feed(std::string_view bytes);
  /// What the go command said that was about no package in particular.
  [[nodiscard]] std::string remarks() const;

 private:
  void take_line(std::string_view line);
  void take_build_output(const std::string& package, const std::string& text);

  Listener m_listener;
  ScriptReader* m_reader;
  std::string m_unread;
  Excerpt m_remarks;
  std::unordered_map<std::string, std::string> m_build_outputs;
  std::unordered_map<std::string, std::string> m_outputs;
};

}  // namespace assay::go
