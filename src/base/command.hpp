#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/environment.hpp"
#include "base/text.hpp"

namespace assay {

/// A program to start. No shell is involved.
struct Command {
  Strings arguments;
  std::string folder;
  Environment environment;
};

using ByteSink = std::function<void(std::string_view)>;

struct OutputSinks {
  ByteSink output;
  /// Without this, standard error shares one pipe with standard output, which keeps their order.
  ByteSink errors;
};

struct Exit {
  int code = 0;
  /// The signal that ended the process, or 0.
  int signal = 0;

  [[nodiscard]] bool ok() const { return code == 0 && signal == 0; }
  /// "exited with code 3", "was killed by SIGSEGV (Segmentation fault)".
  [[nodiscard]] std::string describe() const;
};

}  // namespace assay
