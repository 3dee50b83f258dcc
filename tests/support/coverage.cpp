#include "support/coverage.hpp"

#include <stdexcept>

namespace assay::test {

std::string share(const Json& totals, std::string_view measure) {
  return fmt::format("{}/{}", totals[measure]["covered"].integer(),
                     totals[measure]["total"].integer());
}

std::map<std::string, std::string> shares(const Answer& report) {
  std::map<std::string, std::string> found;
  for (const Json& file : report.json()["files"].items()) {
    found[file["file"].text()] = share(file);
  }
  return found;
}

Strings names_in(const Answer& answer) {
  Strings names;
  for (const auto& [name, verdict] : answer.verdicts()) {
    names.push_back(name);
  }
  return names;
}

Strings tests_in(const Answer& report) {
  Strings names;
  for (const Json& test : report.json()["tests"].items()) {
    names.push_back(test["path"].texts().back());
  }
  std::ranges::sort(names);
  return names;
}

Verdicts causes(const Answer& answer) {
  Verdicts found;
  for (const Json& line : answer.lines("explain")) {
    found[line["path"].texts().back()] =
        line[line["function"].is_null() ? "cause" : "function"].text();
  }
  return found;
}

Answer Watching::turn() {
  return until(R"("state":"waiting")");
}

Answer Watching::until(std::string_view text) {
  const auto end_of_line = [&] { return m_unread.find('\n', m_unread.find(text)); };
  while (end_of_line() == std::string::npos) {
    const std::string more = child.take_output();
    if (more.empty()) {
      throw std::runtime_error(fmt::format("it ended after:\n{}{}", m_unread, child.wait().errors));
    }
    m_unread += more;
  }
  Answer answer{{.output = m_unread.substr(0, end_of_line() + 1)}};
  m_unread.erase(0, answer.output.size());
  return answer;
}

}  // namespace assay::test
