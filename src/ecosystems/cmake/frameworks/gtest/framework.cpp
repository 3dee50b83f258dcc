#include "ecosystems/cmake/frameworks/gtest/framework.hpp"

#include <algorithm>

#include "base/fs/paths.hpp"
#include "base/text/unicode.hpp"
#include "ecosystems/cmake/frameworks/gtest/driver.hpp"
#include "ecosystems/cmake/frameworks/gtest/filter.hpp"
#include "ecosystems/cmake/frameworks/gtest/scanner.hpp"

namespace assay::cmake {
namespace {

bool is_from_gtest_module(const CTestEntry& entry) {
  return std::ranges::any_of(
             entry.callers,
             [](const std::string& file) { return file.ends_with("/Modules/GoogleTest.cmake"); }) ||
         (entry.is_generated() && std::ranges::count(entry.command, k_gtest_disabled_flag) > 0);
}

/// CMake 4 takes each byte of a name for a character.
bool is_encoded_twice(std::string_view filter, std::string_view name) {
  std::string encoded;
  for (const unsigned char byte : name) {
    append_utf8(encoded, byte);
  }
  return filter == encoded;
}

class GoogleTest final : public NativeFramework {
 public:
  /// A symbol of the shared library, and a text of the static one.
  [[nodiscard]] Strings marks() const override {
    return {"MakeAndRegisterTestInfo", "[ RUN      ]"};
  }

  [[nodiscard]] std::optional<Registration> registration_of(
      const CTestEntry& entry, std::optional<std::size_t> /*program*/) const override {
    const Strings& words = entry.command;
    const auto filter = std::ranges::find_if(
        words, [](const std::string& word) { return word.starts_with(k_gtest_filter_flag); });
    if (filter == words.end() || filter == words.begin() || !is_from_gtest_module(entry)) {
      return std::nullopt;
    }
    const auto flags = std::find_if(words.begin() + 1, words.end(), [](const std::string& word) {
      return word.starts_with("--gtest_");
    });
    Registration registration{.command = words,
                              .program = static_cast<std::size_t>(flags - words.begin() - 1),
                              .filter = filter->substr(k_gtest_filter_flag.size()),
                              .is_judged_by_ctest = entry.properties.need_own_process(),
                              .may_match_nothing = !entry.is_generated()};
    std::erase_if(registration.command, [](const std::string& word) {
      return word.starts_with(k_gtest_filter_flag) || word.starts_with("--gtest_output=") ||
             word == k_gtest_disabled_flag;
    });
    // The module's flag overrides a GTEST_FILTER, which must not narrow the listing either.
    registration.command.push_back(std::string(k_gtest_filter_flag) + "*");
    return registration;
  }

  [[nodiscard]] bool covers(std::string_view filter, std::string_view handle) const override {
    return contains(filter, "*") ? matches_pattern(std::string(handle), std::string(filter))
                                 : is_encoded_twice(filter, handle);
  }

  [[nodiscard]] Strings command_alone(const CTestEntry& entry, const Registration& /*registration*/,
                                      const Node& test) const override {
    Strings words = entry.command;
    words.push_back(std::string(k_gtest_filter_flag) + gtest_filter({test.handle}, {}));
    return words;
  }

 private:
  void scan_source(FileScan& found, std::string_view text) const override {
    FileScan own = scan_gtest_file(found.file, text);
    found.parsed = found.parsed && own.parsed;
    std::ranges::move(own.declarations, std::back_inserter(found.declarations));
  }

  [[nodiscard]] std::shared_ptr<SimpleDriver> drive(const NativeProgram& program,
                                                    ProjectContext& context) const override {
    return make_gtest_driver(program, context);
  }
};

}  // namespace

std::shared_ptr<const NativeFramework> make_gtest_framework() {
  return std::make_shared<GoogleTest>();
}

}  // namespace assay::cmake
