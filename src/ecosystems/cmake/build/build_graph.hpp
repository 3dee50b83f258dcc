// What a build folder makes from what, read from the files that CMake writes for Ninja or Make.
// Its file API would not tell which targets the default one has.
#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/hash.hpp"
#include "base/text/text.hpp"

namespace assay::cmake {

/// A target of CMake's.
struct Target {
  /// Its name in the graph, and what the build tool is asked for.
  std::string node;
  std::string goal;
  /// What it makes, as an absolute path. Empty for a custom target.
  std::string file;
  bool is_program = false;
  /// The default target has it.
  bool is_default = false;
  /// Its own name and that of its file.
  std::set<std::string> names;
};

class BuildGraph {
 public:
  /// It is empty under another generator. `configuration` is empty if there is no choice to make.
  BuildGraph(std::string folder, const std::string& configuration);

  /// Those that make a program or a library, and the default ones.
  [[nodiscard]] const std::vector<Target>& targets() const { return m_targets; }
  /// False once a build has generated the files anew.
  [[nodiscard]] bool is_current() const;
  /// What generates them, if they are out of date.
  [[nodiscard]] std::string own_goal() const {
    return m_is_ninja ? "build.ninja" : "cmake_check_build_system";
  }
  /// The build tool's options to go on after an error.
  [[nodiscard]] Strings keep_going() const;

  /// The nodes that a target is made from, at any depth, with its own.
  [[nodiscard]] std::set<std::string_view> reach_of(const Target& target) const;
  /// Whether building a node does more than compile, link and discover tests.
  [[nodiscard]] bool has_own_steps(std::string_view node) const {
    return m_with_steps.contains(node);
  }
  /// Whether a source, as an absolute path, is one of a program's own.
  [[nodiscard]] bool compiles(const Target& program, const std::string& source) const;
  /// The nodes that a build's output reports as failed, each with what was printed about it.
  [[nodiscard]] std::map<std::string, std::string> failures_in(std::string_view output) const;

 private:
  void read_ninja_file(const std::string& file, std::multimap<std::string, std::string>& aliases);
  void read_ninja(const std::string& configuration);
  void read_make();
  void read_make_target(Target& target);
  void mark_defaults(const std::string& group);
  Target& target_at(const std::string& node);
  [[nodiscard]] const Strings& inputs_of(std::string_view node) const;
  [[nodiscard]] std::string failed_node_in(std::string_view line) const;

  std::string m_folder;
  std::string m_main_file;
  Hash m_stamp = k_no_hash;
  bool m_is_ninja = false;
  std::unordered_map<std::string, Strings> m_inputs;
  std::set<std::string, std::less<>> m_with_steps;
  std::vector<Target> m_targets;
  std::unordered_map<std::string, std::size_t> m_positions;
};

}  // namespace assay::cmake
