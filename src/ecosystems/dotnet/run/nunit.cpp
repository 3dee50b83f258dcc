#include "ecosystems/dotnet/run/nunit.hpp"

#include "base/text/regex.hpp"

namespace assay::dotnet {
namespace {

std::string nunit_string(std::string_view text) {
  return "'" + with_backslashes(text, "\\'") + "'";
}

/// `Name~text`, or the text alone.
std::string nunit_condition(std::string_view condition) {
  static const Regex form(R"((?s)^([^=~!\\]+?)\s*(!?[=~])\s*(.*)$)");
  const auto groups = form.find(condition);
  std::string_view subject = groups ? groups->at(1) : "FullyQualifiedName";
  const std::string_view sign = groups ? groups->at(2) : "~";
  std::string value;
  for (std::string_view rest = groups ? groups->at(3) : condition; !rest.empty();) {
    rest.remove_prefix(rest.front() == '\\' && rest.size() > 1 ? 1 : 0);
    value += rest.front();
    rest.remove_prefix(1);
  }
  if (value.size() > 1 && value.front() == '"' && value.back() == '"') {
    value = value.substr(1, value.size() - 2);
  }
  if (subject == "FullyQualifiedName") {
    subject = "test";
  } else if (subject == "TestCategory") {
    subject = "cat";
  } else if (subject == "Name") {
    subject = "name";
  }
  if (sign.ends_with('~')) {
    value = regex_literal(value);
  }
  return fmt::format("{} {}{} {}", subject, sign.size() == 1 ? "=" : "", sign, nunit_string(value));
}

/// Up to the next operator. A name's own arguments are in brackets too.
std::size_t size_of_condition(std::string_view filter) {
  std::size_t size = 0;
  for (int depth = 0; size < filter.size(); ++size) {
    const char c = filter[size];
    if (depth == 0 && (c == '&' || c == '|' || c == ')')) {
      break;
    }
    depth += (c == '(' ? 1 : 0) - (c == ')' ? 1 : 0);
    size += c == '\\' ? 1 : 0;
  }
  return std::min(size, filter.size());
}

}  // namespace

bool uses_nunit(const Assembly& assembly) {
  return has_file(assembly, "NUnit3.TestAdapter.dll");
}

std::string nunit_expression(std::string_view filter) {
  Strings parts;
  while (!(filter = trim(filter)).empty()) {
    const bool is_operator = contains("&|!()", filter.substr(0, 1));
    const std::string_view part = filter.substr(0, is_operator ? 1 : size_of_condition(filter));
    parts.push_back(is_operator ? std::string(part) : nunit_condition(trim(part)));
    filter.remove_prefix(part.size());
  }
  return join(parts, " ");
}

std::string nunit_where(std::string_view filter, const std::string& where, const Request& request,
                        const std::function<std::string(const TestCase&)>& full_name) {
  Strings choices;
  Strings others;
  for (const TestCase* test : request.cases) {
    (request.named.contains(test) ? choices : others)
        .push_back("test == " + nunit_string(full_name(*test)));
  }
  if (!others.empty()) {
    choices.push_back(fmt::format("({}) & ({})", filter.empty() ? where : nunit_expression(filter),
                                  join(others, " | ")));
  }
  return join(choices, " | ");
}

void TearDownLog::take(std::string_view message, const Session& session) {
  if (message.starts_with("TearDown failed for ")) {
    m_heading = trim(message);
  } else if (!m_heading.empty()) {
    session.warn(fmt::format("{}, though NUnit lets the run pass:\n{}",
                             std::exchange(m_heading, ""),
                             replace_all(trim(message), m_root + "/", "")));
  }
}

}  // namespace assay::dotnet
