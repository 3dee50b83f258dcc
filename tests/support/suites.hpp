#pragma once

#include <filesystem>

#include "support/assay.hpp"

namespace assay::test {

class SuiteTest : public GoTest {
 protected:
  static constexpr std::string_view k_gotest = R"("github.com/mvrahden/go-test/pkg/gotest")";

  /// Makes the sandbox a module that has the stand-in for gotest, under this version's name.
  void use_gotest(std::string_view version = "v1.42.0") const {
    std::filesystem::copy(source_path("tests/fixtures/gotest"), box.path("_gotest"),
                          std::filesystem::copy_options::recursive);
    box.write("go.mod", fmt::format("module example.com/p\n\ngo 1.24\n\n"
                                    "require github.com/mvrahden/go-test {}\n"
                                    "replace github.com/mvrahden/go-test => ./_gotest\n",
                                    version));
  }

  /// Makes it one that has Debian's testify and go-cmp. False if they are not installed.
  [[nodiscard]] bool use_testify() const {
    const std::string sources = value_of(environment, "ASSAY_TEST_GOCODE") + "/src/";
    std::string manifest = "module example.com/p\n\ngo 1.22\n";
    for (const std::string module :
         {"github.com/stretchr/testify", "github.com/davecgh/go-spew",
          "github.com/pmezard/go-difflib", "gopkg.in/yaml.v3", "github.com/google/go-cmp"}) {
      if (!std::filesystem::exists(sources + module)) {
        return false;
      }
      box.write("_" + module + "/go.mod", "module " + module + "\ngo 1.22\n");
      std::filesystem::copy(
          sources + module, box.path("_" + module),
          std::filesystem::copy_options::recursive | std::filesystem::copy_options::skip_existing);
      manifest += fmt::format("require {0} v{1}.0.0\nreplace {0} => ./_{0}\n", module,
                              module.ends_with("v3") ? 3 : 1);
    }
    box.write("go.mod", manifest);
    return true;
  }

  void assay_ok(Strings arguments) const {
    const Answer answer = assay(std::move(arguments));
    EXPECT_EQ(answer.code, 0) << answer.errors;
  }

  /// Its body starts on line 3.
  void write_file(std::string_view file, std::string_view imports, std::string_view body,
                  std::string_view package = "p") const {
    box.write(file, fmt::format("package {}\nimport ({})\n{}\n", package, imports, body));
  }

  /// `note(...)` adds a word to the file `notes`.
  void write_notes() const {
    write_file("notes.go", R"("os")", R"(func note(word string) error {
      file, _ := os.OpenFile("notes", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
      file.WriteString(word + " ")
      return file.Close()
    })");
  }
};

}  // namespace assay::test
