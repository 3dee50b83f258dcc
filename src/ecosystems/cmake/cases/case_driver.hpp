// What Catch2's and doctest's drivers share: a list of cases, its place in the tree, and batches.
#pragma once

#include <initializer_list>
#include <map>
#include <set>

#include "ecosystems/cmake/cases/case_decoder.hpp"
#include "ecosystems/cmake/native_framework.hpp"

namespace assay::cmake {

struct ListedCase {
  std::string suite;
  /// Exactly as the framework has it.
  std::string name;
  std::string file;
  int line = 0;
  /// Why it never runs. Empty if it does.
  std::string exclusion;
  Strings tags;
};

class CaseDriver : public SimpleDriver {
 public:
  /// `instance_mark` follows a template's name in the names of its instances.
  CaseDriver(const NativeProgram& program, ProjectContext& context, std::string instance_mark);

  bool take_tree(const Node& node, const std::function<Nodes()>& selected) override;
  [[nodiscard]] std::vector<Marking> markings(const Nodes& selected) const override;
  /// A case that CTest runs in a process of its own gets one, and so does a section.
  [[nodiscard]] std::size_t capacity(const Nodes& tests, bool everything) const override;
  [[nodiscard]] std::optional<std::vector<TestName>> names(const Batch& batch) const override;
  void explain(const Node& node, TestResult& result) const override;

 protected:
  /// Whether no filter of names could pick it among others.
  [[nodiscard]] virtual bool must_run_alone(const ListedCase& /*each*/) const { return false; }

  /// Suite > template > case. Each case's handle is its name.
  Listing take_cases(std::vector<ListedCase> cases);
  /// For a program that has not listed its cases. One of `add_test` can still run as one test.
  [[nodiscard]] ListingStep unlisted(const Captured& listed) const;
  [[nodiscard]] const std::vector<ListedCase>& cases() const { return m_cases; }
  [[nodiscard]] const ListedCase& case_of(const Node& test) const;
  /// Whether the command as the project wrote it runs just this batch.
  [[nodiscard]] bool is_whole(const Batch& batch) const;
  [[nodiscard]] static RunExtent extent_of(const Batch& batch);
  /// The names of the sections down to the batch's one test, if that is a section.
  [[nodiscard]] static Strings sections_of(const Batch& batch);

  [[nodiscard]] const NativeProgram& program() const { return m_program; }
  [[nodiscard]] const PathResolver& paths() const { return m_paths; }

 private:
  [[nodiscard]] std::string template_of(const ListedCase& each) const;

  const NativeProgram& m_program;
  PathResolver m_paths;
  bool m_isolates;
  std::string m_instance_mark;
  std::set<std::string, std::less<>> m_templates;
  std::vector<ListedCase> m_cases;
  /// Of each case, its id without that of the program.
  Strings m_ids;
  std::map<std::string, const ListedCase*, std::less<>> m_by_id;
};

/// Whether a word is one of these options, with or without a value joined to it.
bool has_option(const Strings& words, std::initializer_list<std::string_view> options);

/// CMake's lists cut a name at each `;` and line break, and join names from an open `[` on.
bool is_mangled_form(std::string_view filter, std::string_view name);

}  // namespace assay::cmake
