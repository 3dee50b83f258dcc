// Which targets a run builds, and what becomes of the tests whose programs it has left out or
// could not build.
#pragma once

#include "ecosystems/cmake/build/build_folder.hpp"
#include "ecosystems/cmake/build/build_graph.hpp"
#include "ecosystems/cmake/build/program_texts.hpp"
#include "ecosystems/cmake/ctest/programs.hpp"
#include "interfaces/build_system.hpp"

namespace assay::cmake {

/// All of it blocks, as it reads the build folder.
class BuildScope {
 public:
  BuildScope(const std::string& folder, const std::string& configuration, ProgramTexts texts);

  /// Leaves out the programs of other tests than these, if it can tell which those are.
  void narrow_to(const Nodes& tests, const std::string& workspace);
  [[nodiscard]] bool is_narrowed() const { return !m_wanted.empty(); }
  /// What to ask the build tool for. Any `usual` targets take the place of the default one.
  [[nodiscard]] Strings goals(Strings usual) const;
  [[nodiscard]] const BuildGraph& graph() const { return m_graph; }

  /// For a build that failed. False if that bears on every test that is wanted.
  bool take_failure(std::string_view output, const PathResolver& paths);
  /// Gives its command to each test whose program an earlier test or command is yet to make.
  void add_late_programs(CTestListing& listing) const;
  /// Whether a wanted test could start or need a program that was left out.
  [[nodiscard]] bool is_too_narrow(const NativePrograms& programs) const;
  /// The programs as the engine is to see them. `root` has those that are known.
  [[nodiscard]] Programs settle(NativePrograms programs, const Node& root) const;

 private:
  using Targets = std::set<const Target*>;

  [[nodiscard]] const Target* program_named(const std::string& name) const;
  [[nodiscard]] const Target* target_of(const NativeProgram& program) const;
  [[nodiscard]] Targets programs_of(const Node& test) const;
  void leave_out_others();
  [[nodiscard]] bool is_for_tests(const Target& target) const;
  [[nodiscard]] bool is_needed(const Target& target) const;
  [[nodiscard]] bool may_use(const NativeProgram& program, const Target& other) const;
  [[nodiscard]] const TestResult* failure_of(const NativeProgram& program,
                                             const NativePrograms& all) const;
  [[nodiscard]] const TestResult* untold_failure_of(const Target& target) const;

  BuildGraph m_graph;
  TestCommands m_commands;
  std::map<std::string, const Target*> m_programs;
  /// The programs that tests run, the wanted ones among them, and those that are not built.
  Targets m_tested;
  Targets m_wanted;
  Targets m_left_out;
  std::map<const Target*, TestResult> m_broken;
  mutable ProgramTexts m_texts;
};

}  // namespace assay::cmake
