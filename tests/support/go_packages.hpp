#pragma once

#include <filesystem>

#include "base/fs/paths.hpp"
#include "support/assay.hpp"

namespace assay::test {

/// Its workspace is a module with copies of standard packages, which import each other's copies.
class GoPackagesTest : public GoTest {
 protected:
  void copy_packages(std::string_view names) const {
    const std::string source = join_path(trim(other({"go", "env", "GOROOT"}).output), "src");
    box.write("go.mod", "module example.com/std\n\ngo 1.24\n");
    for (const std::string_view package : split(names, ' ')) {
      for (const std::string& file : expand_pattern(join_path(source, package), "*.go")) {
        std::string text = read_file(file).value();
        for (const std::string_view imported : split(names, ' ')) {
          text = replace_all(text, fmt::format("\"{}\"\n", imported),
                             fmt::format("\"example.com/std/{}\"\n", imported));
        }
        box.write(join_path(package, name_of(file)), text);
      }
    }
  }
};

}  // namespace assay::test
