// The one rule for every file that the user names as an output. It may be new, empty, or in the
// format that is to be written, and it may be no input and not read-only. So a slip such as
// `--junit cart_test.go` costs nothing. Devices and pipes hold nothing to lose, and are not read.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/fs/files.hpp"

namespace assay {

struct OutputFormat {
  /// As in "it is not a JUnit report".
  std::string_view name;
  std::function<bool(std::string_view)> recognises;
  /// How much of a file that takes.
  std::size_t telling_size = k_max_file_size;
};

class OutputFile {
 public:
  /// Call it before the work starts. Errors name `option`, and `name`, which is relative to
  /// `folder` as the `inputs` are.
  static Result<OutputFile> claim(std::string option, const std::string& folder, std::string name,
                                  OutputFormat format, const Strings& inputs = {});

  [[nodiscard]] const std::string& name() const { return m_name; }
  /// Of assay's own, if the name stands for one, as `/dev/stdout` does.
  [[nodiscard]] std::optional<int> descriptor() const;
  /// What a write would replace.
  [[nodiscard]] std::string content() const;
  /// A file is replaced in one step, and keeps its mode and the links to it.
  [[nodiscard]] Result<> write(std::string_view text) const;
  [[nodiscard]] Result<Descriptor> open_to_append() const;

 private:
  OutputFile(std::string option, std::string path, std::string name, OutputFormat format);

  [[nodiscard]] bool holds_content() const;
  [[nodiscard]] Result<> check_content() const;
  [[nodiscard]] Result<> check_place() const;
  [[nodiscard]] Error with_option(const Error& error) const;

  std::string m_option;
  std::string m_path;
  std::string m_name;
  OutputFormat m_format;
};

}  // namespace assay
