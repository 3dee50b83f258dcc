#include "ecosystems/cmake/build/program_texts.hpp"

#include <algorithm>

#include "base/fs/files.hpp"
#include "base/text/regex.hpp"

namespace assay::cmake {

void ProgramTexts::look_for(const std::set<std::string>& names) {
  for (const std::string& name : names) {
    m_names += (m_names.empty() ? "" : "|") + regex_literal(name);
  }
  m_findings.clear();
}

const ProgramTexts::Findings& ProgramTexts::findings_in(const std::string& file) {
  auto [known, is_new] = m_findings.try_emplace(file);
  if (is_new) {
    known->second = search(file);
  }
  return known->second;
}

bool ProgramTexts::may_use(const std::string& file, const std::string& name) {
  const Findings& findings = findings_in(file);
  return findings.starts_scripts || findings.names.contains(name);
}

ProgramTexts::Findings ProgramTexts::search(const std::string& file) {
  // A linker lets a symbol share the end of a longer one.
  static const Regex starts(R"((\x00system|popen|posix_spawnp?|execvpe?|execl[ep]?)\x00)");
  static const Regex replaces_itself(R"(execve?\x00)");
  const Result<Regex> named = Regex::compile(
      fmt::format(R"((?:^|[^\w.-])({})(?:[^\w.-]|\.[^ch]))", m_names), Regex::Subject::bytes);
  const Result<std::string> bytes = read_file(file);
  if (!named || !bytes || !bytes->starts_with("\177ELF")) {
    return {.starts_scripts = true};
  }
  static const Regex loads(R"(dlm?open\x00)");
  // GoogleTest has `execv` for death tests, so there only the sources tell who else calls it.
  const bool may_exec = !contains(*bytes, "internal_run_death_test") || sources_call_exec();
  Findings findings{
      .starts_scripts = starts.found_in(*bytes) || (may_exec && replaces_itself.found_in(*bytes)),
      .loads_libraries = loads.found_in(*bytes)};
  std::string_view rest = *bytes;
  for (auto match = named->find(rest); match; match = named->find(rest)) {
    const std::string_view name = match->at(1);
    findings.names.emplace(name);
    rest.remove_prefix(name.data() + name.size() - rest.data());
  }
  return findings;
}

bool ProgramTexts::sources_call_exec() {
  static const Regex call(R"(\bexecve?\s*\()");
  if (!m_sources_call_exec) {
    m_sources_call_exec = std::ranges::any_of(m_sources, [](const std::string& source) {
      const std::string text = read_file(source).value_or("");
      return call.found_in(text) && !contains(text, "internal_run_death_test");
    });
  }
  return *m_sources_call_exec;
}

}  // namespace assay::cmake
