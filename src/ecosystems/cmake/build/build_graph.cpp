#include "ecosystems/cmake/build/build_graph.hpp"

#include <algorithm>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
#include "base/text/unicode.hpp"

namespace assay::cmake {
namespace {

constexpr std::string_view k_make_node_end = ".dir/all";

struct Rule {
  Strings outputs;
  Strings inputs;
};

/// `outputs: inputs`. Ninja and Make differ only in the character that escapes the next.
Rule read_rule(std::string_view line, char escape) {
  Rule rule;
  Strings* side = &rule.outputs;
  std::string word;
  for (std::size_t at = 0; at <= line.size(); ++at) {
    const char c = at < line.size() ? line[at] : ' ';
    if (c == escape && at + 1 < line.size()) {
      word += line[++at];
    } else if (c != ' ' && (c != ':' || side == &rule.inputs)) {
      word += c;
    } else {
      if (!word.empty() && word.front() != '|') {
        side->push_back(word);
      }
      word.clear();
      side = c == ':' ? &rule.inputs : side;
    }
  }
  return rule;
}

/// For commands before or after a link.
bool does_more_than_discover(std::string_view commands) {
  static const Regex usual(
      R"(^\s*(:|cd .*|)\s*$|TEST_TARGET=|_discovery\.cmake|cmake_link_script|cmake_symlink_)");
  const std::string lines = replace_all(commands, " && ", "\n");
  return !std::ranges::all_of(split_lines(lines),
                              [](std::string_view line) { return usual.found_in(line); });
}

/// `all`, or that of a subdirectory or a configuration.
bool is_default_group(std::string_view node) {
  return !node.ends_with(k_make_node_end) && name_of(node.substr(0, node.rfind(':'))) == "all";
}

}  // namespace

BuildGraph::BuildGraph(std::string folder, const std::string& configuration)
    : m_folder(std::move(folder)), m_is_ninja(is_file(join_path(m_folder, "build.ninja"))) {
  m_main_file = join_path(m_folder, m_is_ninja ? "build.ninja" : "CMakeFiles/Makefile2");
  m_stamp = stamp_of(m_main_file);
  if (m_is_ninja) {
    read_ninja(configuration);
  } else {
    read_make();
  }
}

bool BuildGraph::is_current() const {
  return m_stamp == stamp_of(m_main_file);
}

Strings BuildGraph::keep_going() const {
  if (m_is_ninja) {
    return {"-k", "0"};
  }
  return m_targets.empty() ? Strings() : Strings{"--keep-going", "--output-sync"};
}

Target& BuildGraph::target_at(const std::string& node) {
  const auto [position, is_new] = m_positions.try_emplace(node, m_targets.size());
  if (is_new) {
    m_targets.push_back({.node = node, .goal = node, .names = {std::string(name_of(node))}});
  }
  return m_targets[position->second];
}

const Strings& BuildGraph::inputs_of(std::string_view node) const {
  static const Strings none;
  const auto found = m_inputs.find(std::string(node));
  return found == m_inputs.end() ? none : found->second;
}

void BuildGraph::mark_defaults(const std::string& group) {
  for (const std::string& input : inputs_of(group)) {
    if (is_default_group(input)) {
      mark_defaults(input);
    } else if (m_is_ninja || m_positions.contains(input)) {
      target_at(input).is_default = true;
    }
  }
}

void BuildGraph::read_ninja_file(const std::string& file,
                                 std::multimap<std::string, std::string>& aliases) {
  const std::string text = read_file(file).value_or("");
  std::string first;
  for (std::string_view line : split_lines(text)) {
    if ((consume(line, "  POST_BUILD = ") || consume(line, "  PRE_LINK = ")) &&
        does_more_than_discover(line)) {
      m_with_steps.insert(first);
    }
    Rule rule = consume(line, "build ") ? read_rule(line, '$') : Rule();
    if (rule.outputs.empty() || rule.inputs.empty()) {
      continue;
    }
    const std::string command = std::move(rule.inputs.front());
    rule.inputs.erase(rule.inputs.begin());
    first = rule.outputs.front();
    if (contains(command, "_LINKER__") || command == "CMAKE_SYMLINK_LIBRARY") {
      Target& target = target_at(first);
      target.file = join_path(m_folder, first);
      target.is_program = contains(command, "_EXECUTABLE_LINKER__");
    } else if (command == "CUSTOM_COMMAND") {
      m_with_steps.insert(first);
    } else if (command == "phony" && rule.inputs.size() == 1 && !is_default_group(first)) {
      aliases.emplace(rule.inputs.front(), first.substr(0, first.rfind(':')));
    }
    // A failure is known by the first output.
    std::for_each(rule.outputs.begin() + 1, rule.outputs.end(),
                  [&](const std::string& other) { m_inputs[other] = {first}; });
    m_inputs[first] = std::move(rule.inputs);
  }
}

void BuildGraph::read_ninja(const std::string& configuration) {
  std::multimap<std::string, std::string> aliases;
  const std::string own =
      join_path(m_folder, fmt::format("CMakeFiles/impl-{}.ninja", configuration));
  const bool has_several = is_file(own);
  read_ninja_file(has_several ? join_path(m_folder, "CMakeFiles/common.ninja") : m_main_file,
                  aliases);
  if (has_several) {
    read_ninja_file(own, aliases);
  }
  mark_defaults(has_several ? "all:" + configuration : "all");
  for (const auto& [node, alias] : aliases) {
    if (m_positions.contains(node)) {
      target_at(node).names.insert(alias);
    }
  }
}

void BuildGraph::read_make() {
  const std::string text = read_file(m_main_file).value_or("");
  for (const std::string_view line : split_lines(text)) {
    const Rule rule =
        contains(line, "all:") && !line.starts_with('\t') ? read_rule(line, '\\') : Rule();
    if (rule.outputs.size() == 1) {
      append(m_inputs[rule.outputs.front()], rule.inputs);
      if (rule.outputs.front().ends_with(k_make_node_end)) {
        target_at(rule.outputs.front());
      }
    }
  }
  std::ranges::for_each(m_targets, std::bind_front(&BuildGraph::read_make_target, this));
  mark_defaults("all");
}

void BuildGraph::read_make_target(Target& target) {
  static const Regex linking(R"("Linking .*\n((?:\t.*\n)*))");
  const std::string folder = join_path(m_folder, parent_of(target.node));
  target.goal = name_of(target.node.substr(0, target.node.size() - k_make_node_end.size()));
  target.names = {target.goal};
  const std::string link = read_file(join_path(folder, "link.txt")).value_or("");
  const std::string rules =
      link.empty() ? "" : read_file(join_path(folder, "build.make")).value_or("");
  for (const std::string_view line : split_lines(rules)) {
    const Strings made = contains(line, ".dir/build: ") ? read_rule(line, '\\').inputs : Strings();
    if (!made.empty() && target.file.empty()) {
      target.file = join_path(m_folder, made.front());
      target.is_program = contains(link, " -o ") && !contains(link, " -shared ");
      target.names.emplace(name_of(target.file));
    }
  }
  // Blue is the colour of what a custom command says.
  const auto commands = target.is_program ? linking.find(rules) : std::nullopt;
  if (link.empty() || contains(rules, " --blue ") ||
      (commands && does_more_than_discover(commands->at(1)))) {
    m_with_steps.insert(target.node);
  }
}

std::set<std::string_view> BuildGraph::reach_of(const Target& target) const {
  std::set<std::string_view> reached;
  for (std::vector<std::string_view> pending{target.node}; !pending.empty();) {
    const std::string_view node = pending.back();
    pending.pop_back();
    if (reached.insert(node).second) {
      const Strings& inputs = inputs_of(node);
      pending.insert(pending.end(), inputs.begin(), inputs.end());
    }
  }
  return reached;
}

bool BuildGraph::compiles(const Target& program, const std::string& source) const {
  if (!m_is_ninja) {
    const std::string list =
        join_path(join_path(m_folder, parent_of(program.node)), "DependInfo.cmake");
    return contains(read_file(list).value_or(""), '"' + source + '"');
  }
  return std::ranges::any_of(inputs_of(program.node), [&](const std::string& object) {
    const Strings& inputs = inputs_of(object);
    return !inputs.empty() && normal_path(join_path(m_folder, inputs.front())) == source;
  });
}

std::string BuildGraph::failed_node_in(std::string_view line) const {
  static const Regex of_ninja(R"(^FAILED: (?:\[code=\d+\] )?(.*))");
  static const Regex of_make(R"(^g?make(?:\[\d+\])?: \*\*\* \[(?:.*?:\d+: )?(.*\.dir/all)\])");
  const auto match = (m_is_ninja ? of_ninja : of_make).find(line);
  if (!match) {
    return "";
  }
  // Ninja names all the outputs, and does not quote their spaces.
  std::string_view node = match->at(1);
  while (!m_inputs.contains(std::string(node)) && contains(node, " ")) {
    node = node.substr(0, node.rfind(' '));
  }
  return std::string(node);
}

std::map<std::string, std::string> BuildGraph::failures_in(std::string_view output) const {
  static const Regex progress(R"(^\[[ \d/%]+\] )");
  std::map<std::string, std::string> failures;
  const std::string plain = printable_block(output);
  // Ninja names a failure before its output, and Make after it.
  std::string since_last;
  std::string* current = &since_last;
  for (const std::string_view line : split_lines(plain)) {
    if (const std::string node = failed_node_in(line); !node.empty()) {
      failures[node] = m_is_ninja ? "" : std::exchange(since_last, {});
      current = m_is_ninja ? &failures[node] : current;
    } else if (progress.found_in(line)) {
      current = &since_last;
    }
    current->append(line).push_back('\n');
  }
  return failures;
}

}  // namespace assay::cmake
