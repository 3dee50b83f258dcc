#include "support/manual.hpp"

#include <stdexcept>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
#include "support/sandbox.hpp"

namespace assay::test {
namespace {

Strings first_groups(std::string_view text, const Regex& pattern) {
  Strings groups;
  while (const auto match = pattern.find(text)) {
    groups.emplace_back(match->at(1));
    text.remove_prefix(match->at(0).data() + match->at(0).size() - text.data());
  }
  return groups;
}

void take_comment(std::string_view key, std::string_view value, Passage& passage) {
  if (key == "example") {
    passage.example = value;
  } else if (key == "given") {
    passage.given.emplace_back(value);
  } else if (const auto at = value.find('='); key == "variable" && at != std::string_view::npos) {
    passage.variables[std::string(value.substr(0, at))] = value.substr(at + 1);
  } else if (key == "exit" && parse_int(value)) {
    passage.exit_codes.insert(parse_int(value).value_or(0));
  } else {
    throw std::runtime_error(fmt::format("the manual has an unknown comment: {}: {}", key, value));
  }
}

}  // namespace

Strings manual_pages() {
  Strings pages;
  for (const char* pattern : {"*.md", "docs/*.md", "packages/*/README.md"}) {
    for (const std::string& path : expand_pattern(source_path("."), pattern)) {
      pages.push_back(shorten_path(path, source_path(".")));
    }
  }
  return pages;
}

std::vector<Passage> passages_in(std::string_view page_text) {
  static const Regex comment(R"(^<!-- (\w+): (.*) -->$)");
  static const Regex starts_assay(R"((?:^|[|;&] )(?:\w+=\S* )*assay )");
  static const Regex quoted_command("`(assay [^`]*)`");
  std::vector<Passage> passages;
  Passage next;
  bool has_comment = false;
  std::optional<std::string_view> language;
  const std::string text = replace_all(page_text, "\\\n", "") + "\n\n";
  for (const std::string_view line : split_lines(text)) {
    std::string_view rest = trim(line);
    if (consume(rest, "```")) {
      language = language ? std::nullopt : std::optional(rest);
    } else if (language == "sh" && !rest.empty()) {
      next.commands.emplace_back(rest);
    } else if (const auto match = comment.find(rest)) {
      take_comment(match->at(1), match->at(2), next);
      has_comment = true;
    } else if (has_comment && rest.starts_with('|')) {
      append(next.commands, first_groups(replace_all(rest, "\\|", "|"), quoted_command));
    } else if (!language) {
      if (std::ranges::any_of(next.commands,
                              [](auto& each) { return starts_assay.found_in(each); })) {
        passages.push_back(next);
      }
      next = {};
      has_comment = false;
    }
  }
  return passages;
}

Strings matches_in_prose(std::string_view page_text, const char* pattern) {
  const Regex regex(pattern);
  Strings matches;
  bool is_fenced = false;
  for (const std::string_view line : split_lines(page_text)) {
    is_fenced = is_fenced != trim(line).starts_with("```");
    append(matches, is_fenced ? Strings() : first_groups(line, regex));
  }
  return matches;
}

Strings anchors_in(std::string_view page_text) {
  Strings anchors = matches_in_prose(page_text, "^#+ (.*)");
  for (std::string& anchor : anchors) {
    anchor = replace_all(lowercase(anchor), " ", "-");
    std::erase_if(anchor, [](char c) { return c != '-' && !is_word_byte(c); });
  }
  return anchors;
}

}  // namespace assay::test
