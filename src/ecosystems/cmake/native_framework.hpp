// What a C++ framework adds to `Framework`, so that its programs are found among CTest's entries.
//
// It needs nothing of CTest's properties, fixtures, debuggers or coverage: each batch comes with a
// command that has the right folder and variables, and the rest happens around it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ecosystems/cmake/ctest/entry.hpp"
#include "ecosystems/cmake/path_resolver.hpp"
#include "interfaces/framework.hpp"

namespace assay::cmake {

class NativeFramework;

/// What an entry from a framework's discovery module stands for.
struct Registration {
  /// The program's command, without what the module added for this test.
  Strings command;
  /// The position of the program itself, which an emulator may come before.
  std::size_t program = 0;
  /// The handle of its test, unless `NativeFramework::covers` says otherwise.
  std::string filter;
  /// Its properties or flags are about its whole process, so CTest's rules judge it.
  bool is_judged_by_ctest = false;
  /// It may have been made from the source, so it is no error that it matches no test.
  bool may_match_nothing = false;
};

/// One `add_test`, or all the entries that a discovery module made for one executable.
struct NativeProgram final : Program {
  explicit NativeProgram(PathResolver paths) : paths(std::move(paths)) {}

  std::vector<std::pair<CTestEntry, Registration>> entries;
  /// Null if it is not to be looked into.
  const NativeFramework* framework = nullptr;
  bool is_discovered = false;
  /// Other tests, or commands of the project's, run before it. They do not before it is listed.
  bool follows_others = false;
  /// It is not thread-safe, so each driver takes a copy.
  PathResolver paths;

  /// An emulator or the like comes before it.
  [[nodiscard]] bool has_launcher() const { return entries.front().second.program > 0; }
};

/// Stands for a program that this run has not built.
std::shared_ptr<Program> unbuilt_program(NodeInfo node);
std::shared_ptr<Program> unbuilt_program(const Node& known);

class NativeFramework : public Framework {
 public:
  /// Texts, any of which in a program's file shows that it links this framework. No program is
  /// started with flags that are meant for another.
  [[nodiscard]] virtual Strings marks() const = 0;
  /// Nothing unless its discovery module made the entry. It is first asked with no `program`, and
  /// again with the position of a word whose file has its marks.
  [[nodiscard]] virtual std::optional<Registration> registration_of(
      const CTestEntry& entry, std::optional<std::size_t> program) const = 0;
  /// Whether a filter that is no test's handle stands for this one.
  [[nodiscard]] virtual bool covers(std::string_view filter, std::string_view handle) const = 0;
  /// The entry's command, made to run exactly this test.
  [[nodiscard]] virtual Strings command_alone(const CTestEntry& entry,
                                              const Registration& registration,
                                              const Node& test) const = 0;

  void scan(FileScan& found, std::string_view text, syntax::Memory* memory) const final;
  [[nodiscard]] std::shared_ptr<Driver> open(const Program& program,
                                             ProjectContext& context) const final;

 private:
  virtual void scan_source(FileScan& found, std::string_view text) const = 0;
  [[nodiscard]] virtual std::shared_ptr<SimpleDriver> drive(const NativeProgram& program,
                                                            ProjectContext& context) const = 0;
};

using NativeFrameworks = std::vector<std::shared_ptr<const NativeFramework>>;

constexpr Duration k_listing_limit = std::chrono::minutes(1);

/// For a program that ended without listing its tests.
Listing listing_failure(const Captured& listed);

}  // namespace assay::cmake
