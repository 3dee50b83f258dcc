#include "base/git/ignore_rules.hpp"

#include <algorithm>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/git/repository.hpp"
#include "base/text/regex.hpp"

namespace assay {
namespace {

/// Follows every way in which the parts so far can match at once, so `**` costs no backtracking.
bool parts_match(const Strings& parts, const std::vector<std::string_view>& names) {
  std::vector<bool> reached(names.size() + 1);
  reached[0] = true;
  for (const std::string& part : parts) {
    std::vector<bool> next(reached.size());
    const bool is_any = part == "**";
    // At the end, it stands for what is in a folder and not for the folder.
    const bool may_be_empty = is_any && &part != &parts.back();
    next[0] = may_be_empty && reached[0];
    for (std::size_t count = 1; count < next.size(); ++count) {
      next[count] =
          is_any ? next[count - 1] || reached[count - 1] || (may_be_empty && reached[count])
                 : reached[count - 1] && matches_pattern(std::string(names[count - 1]), part);
    }
    reached = std::move(next);
  }
  return reached.back();
}

/// A quick look at the ends of a name, which rules out most patterns.
bool could_match(std::string_view pattern, std::string_view name) {
  constexpr std::string_view k_special = "*?[]\\";
  const auto fits = [&](char wanted, char found) {
    return wanted == found || k_special.find(wanted) != std::string_view::npos;
  };
  return !pattern.empty() && fits(pattern.back(), name.back()) && fits(pattern[0], name[0]);
}

}  // namespace

bool is_editors_own(std::string_view name) {
  // Vim makes and removes 4913 to see whether it may write.
  static const Regex usual(R"(~$|^\..*\.sw[a-px]$|^\.#|^#.*#$|^4913$|___jb_(tmp|old)___$)");
  const bool may_be = !name.empty() && (contains(".#4", name.substr(0, 1)) || name.back() == '~' ||
                                        name.back() == '_');
  return may_be && usual.found_in(name);
}

IgnoreRules::IgnoreRules(std::string root) : m_root(std::move(root)), m_top(m_root) {
  if (const auto repository = Repository::around(m_root)) {
    m_top = repository->top();
  }
  m_exclude_files.push_back(join_path(m_top, ".git/info/exclude"));
}

void IgnoreRules::add_rules(const std::string& file, std::vector<Rule>& rules) {
  const std::string text = read_text(file).value_or("");
  for (std::string_view line : split_lines(text)) {
    while (line.ends_with(' ') && !line.ends_with("\\ ")) {
      line.remove_suffix(1);
    }
    if (line.empty() || line.starts_with('#')) {
      continue;
    }
    Rule& rule = rules.emplace_back();
    rule.takes_back = consume(line, "!");
    rule.needs_folder = line.ends_with('/');
    line.remove_suffix(rule.needs_folder ? 1 : 0);
    if (!contains(line, "/")) {
      rule.parts.emplace_back("**");
    }
    consume(line, "/");
    for (const std::string_view part : split(line, '/')) {
      rule.parts.emplace_back(part);
    }
  }
}

const std::vector<IgnoreRules::Rule>& IgnoreRules::rules_in(std::string_view folder) {
  const auto [entry, is_new] = m_rules.try_emplace(std::string(folder));
  if (is_new) {
    if (folder == m_top) {
      for (const std::string& file : m_exclude_files) {
        add_rules(file, entry->second);
      }
    }
    add_rules(join_path(folder, ".gitignore"), entry->second);
  }
  return entry->second;
}

/// The last rule that matches in the nearest file decides.
bool IgnoreRules::is_listed(const std::string& absolute, bool is_folder) {
  const std::string_view name = name_of(absolute);
  for (std::string_view folder = absolute; folder != m_top;) {
    folder = parent_of(folder);
    const std::vector<Rule>& rules = rules_in(folder);
    const auto last = std::ranges::find_if(rules.rbegin(), rules.rend(), [&](const Rule& rule) {
      if ((rule.needs_folder && !is_folder) || !could_match(rule.parts.back(), name)) {
        return false;
      }
      if (rule.parts.size() == 2 && rule.parts[0] == "**") {
        return matches_pattern(std::string(name), rule.parts[1]);
      }
      const std::string inner = shorten_path(absolute, folder);
      return parts_match(rule.parts, split(inner, '/'));
    });
    if (last != rules.rend()) {
      // A repository around the workspace may want nothing of it. That says nothing of its files.
      return !last->takes_back && (is_within(folder, m_root) || last->parts != Strings{"**", "*"});
    }
  }
  return false;
}

bool IgnoreRules::ignores(std::string_view path, bool is_folder) {
  if (path == "." || is_absolute(path)) {
    return false;
  }
  const std::string folder(parent_of(path));
  auto known = m_folders.find(folder);
  if (known == m_folders.end()) {
    const bool is_ignored = ignores(folder, true);
    known = m_folders.emplace(folder, is_ignored).first;
  }
  return known->second || is_listed(join_path(m_root, path), is_folder);
}

}  // namespace assay
