#include "ecosystems/cmake/build/program_texts.hpp"

#include "base/fs/files.hpp"
#include "base/text/regex.hpp"

namespace assay::cmake {

void ProgramTexts::look_for(const std::set<std::string>& names) {
  for (const std::string& name : names) {
    m_names += (m_names.empty() ? "" : "|") + regex_literal(name);
  }
  m_findings.clear();
}

bool ProgramTexts::may_use(const std::string& file, const std::string& name) {
  auto [known, is_new] = m_findings.try_emplace(file);
  if (is_new) {
    known->second = search(file);
  }
  return known->second.starts_scripts || known->second.names.contains(name);
}

ProgramTexts::Findings ProgramTexts::search(const std::string& file) const {
  // A linker lets a symbol share the end of a longer one.
  static const Regex starts(R"((\x00system|popen|posix_spawnp?|execvpe?|execl[ep]?)\x00)");
  static const Regex replaces_itself(R"(execve?\x00)");
  const Result<Regex> named = Regex::compile(
      fmt::format(R"((?:^|[^\w.-])({})(?:[^\w.-]|\.[^ch]))", m_names), Regex::Subject::bytes);
  const Result<std::string> bytes = read_file(file);
  if (!named || !bytes || !bytes->starts_with("\177ELF")) {
    return {.starts_scripts = true};
  }
  // GoogleTest starts its own program again, for death tests.
  Findings findings{.starts_scripts =
                        starts.found_in(*bytes) || (replaces_itself.found_in(*bytes) &&
                                                    !contains(*bytes, "internal_run_death_test"))};
  std::string_view rest = *bytes;
  for (auto match = named->find(rest); match; match = named->find(rest)) {
    const std::string_view name = match->at(1);
    findings.names.emplace(name);
    rest.remove_prefix(name.data() + name.size() - rest.data());
  }
  return findings;
}

}  // namespace assay::cmake
