#include "ecosystems/cmake/cases/case_decoder.hpp"

#include <algorithm>

#include "base/text/regex.hpp"

namespace assay::cmake {
namespace {

/// The two sides of the only `separator` in a text.
std::optional<std::pair<std::string, std::string>> sides_of(std::string_view text,
                                                            std::string_view separator) {
  const std::size_t at = text.find(separator);
  if (at == std::string_view::npos || at != text.rfind(separator)) {
    return std::nullopt;
  }
  return std::pair(std::string(text.substr(0, at)),
                   std::string(text.substr(at + separator.size())));
}

/// A literal is what was expected, on whichever side; otherwise the right side is.
std::optional<Comparison> comparison_of(std::string_view macro, std::string_view original,
                                        std::string_view expanded) {
  static const Regex literal(R"(^(-?\.?\d[\w.'+-]*|"[^"]*"|'.*')\s*(==|,))");
  // Catch2 puts long values on lines of their own.
  for (const char* separator : {"\n==\n", macro.ends_with("_EQ") ? ", " : " == "}) {
    if (auto sides = sides_of(expanded, separator); sides && sides->first != sides->second) {
      auto& [left, right] = *sides;
      return literal.found_in(original) ? Comparison{left, right} : Comparison{right, left};
    }
  }
  return std::nullopt;
}

}  // namespace

std::string text_of(const pugi::xml_node& element) {
  return std::string(trim(element.text().get()));
}

Strings spellings_of(std::string_view name) {
  static const Regex escape(R"(\\x(0[1-8BCEF]|[189A-F][0-9A-F]|7F))");
  std::string bytes;
  std::string_view rest = name;
  while (const auto match = escape.find(rest)) {
    bytes.append(rest.begin(), match->at(0).begin());
    bytes += static_cast<char>(std::stoi(std::string(match->at(1)), nullptr, 16));
    rest = std::string_view(match->at(0).end(), rest.end());
  }
  return bytes.empty() ? Strings{std::string(name)}
                       : Strings{std::string(name), bytes.append(rest)};
}

std::string case_identity(std::string_view name, std::string_view file, int line) {
  return fmt::format("{} ({}:{})", spellings_of(trim(name)).back(), file, line);
}

CaseDecoder::CaseDecoder(std::vector<std::string_view> containers,
                         std::vector<std::string_view> records, const PathResolver& paths,
                         EventSink& events, RunExtent extent)
    : m_paths(paths),
      m_events(events),
      m_extent(extent),
      m_xml({.containers = std::move(containers),
             .records = std::move(records),
             .on_element =
                 [this](const pugi::xml_node& element) {
                   m_has_begun = true;
                   resume_after_child();
                   take(element);
                 },
             .on_close =
                 [this](std::string_view name) {
                   resume_after_child();
                   take_close(name);
                 },
             .on_output =
                 [this](std::string_view bytes) { m_events.emit(event::Output{m_ref, bytes}); }}) {}

Conclusion CaseDecoder::finish(const Exit& exit) {
  m_xml.finish();
  emit_end();
  // The crash or the hang may follow from an earlier failure, which gets no result of its own.
  if (!m_open.empty()) {
    print_failures(m_case);
  }
  if (!m_has_ended || m_has_crashed) {
    return Vanished{.was_silent = !m_has_begun};
  }
  return conclusion(exit);
}

/// A report that goes on after a crash and its own end was ended by a child that the case forked.
void CaseDecoder::resume_after_child() {
  if (m_has_crashed && m_has_ended) {
    m_has_crashed = m_has_ended = false;
  }
}

void CaseDecoder::print_failures(const Section& section) {
  if (const TestResult& result = section.result; result.verdict == Verdict::failed) {
    print(fmt::format("{}:{}: {}", result.location.file, result.location.line, result.message));
  }
  for (const Section& child : section.children) {
    print_failures(child);
  }
}

Location CaseDecoder::place_of(const pugi::xml_node& element) const {
  const std::string_view file = element.attribute("filename").value();
  return file.empty() ? Location() : m_paths.at(file, element.attribute("line").as_int());
}

void CaseDecoder::start_case(const pugi::xml_node& element) {
  // A test can print a look-alike, or run the framework within itself.
  if (!m_open.empty()) {
    return;
  }
  emit_end();
  m_case = {.info = {.location = place_of(element)}};
  m_open = {&m_case};
  m_left.clear();
  m_ref = m_events.test(
      case_identity(element.attribute("name").value(), element.attribute("filename").value(),
                    element.attribute("line").as_int()),
      TestRef::none);
  m_events.emit(event::Started{m_ref});
}

void CaseDecoder::enter_section(const pugi::xml_node& element) {
  if (m_open.empty()) {
    return;
  }
  NodeInfo info{.key = std::string(trim(element.attribute("name").value())),
                .location = place_of(element)};
  std::list<Section>& siblings = m_open.back()->children;
  auto section = siblings.begin();
  for (; section != siblings.end(); ++section) {
    if (section->info.key == info.key && section->info.location == info.location) {
      break;
    }
    info.occurrence += section->info.key == info.key ? 1 : 0;
  }
  if (section == siblings.end()) {
    section = siblings.insert(section, {std::move(info)});
  }
  section->entered = Clock::now();
  m_open.push_back(&*section);
  m_left.clear();
}

void CaseDecoder::leave_section() {
  if (m_open.size() > 1 && !m_has_crashed) {
    if (m_left.empty()) {
      m_left = m_open;
    }
    m_open.back()->duration += Clock::now() - m_open.back()->entered;
    m_open.pop_back();
  }
}

/// What follows a section depends on it, and fails with it. What precedes it starts the next pass.
const std::vector<CaseDecoder::Section*>& CaseDecoder::path_to(const Location& failure) const {
  if (m_left.empty()) {
    return m_open;
  }
  const Location& section = m_left.back()->info.location;
  const bool precedes = failure.file == section.file && failure.line < section.line &&
                        failure.line >= m_case.info.location.line;
  return precedes ? m_open : m_left;
}

void CaseDecoder::fail(const pugi::xml_node& element, std::string_view message,
                       std::optional<Comparison> comparison) {
  if (m_open.empty()) {
    print(message);
    return;
  }
  const Location place = place_of(element);
  const std::vector<Section*>& path = path_to(place);
  for (Section* section : path) {
    section->has_failure = true;
  }
  TestResult& result = path.back()->result;
  if (result.verdict != Verdict::failed) {
    result = {.verdict = Verdict::failed,
              .message = excerpt_of(message, k_max_message),
              .comparison = std::move(comparison),
              .location = place};
  } else if (result.message.size() < k_max_message) {
    result.message +=
        fmt::format("\n{}:{}: {}", place.file, place.line, excerpt_of(message, k_max_message));
  }
}

void CaseDecoder::fail_expression(const pugi::xml_node& element, const std::string& details) {
  const std::string_view macro = element.attribute("type").value();
  const std::string original = text_of(element.child("Original"));
  const std::string expanded = text_of(element.child("Expanded"));
  std::string message = fmt::format("{}( {} )", macro, original);
  if (!expanded.empty() && expanded != original) {
    message += "\nwith values: " + expanded;
  }
  fail(element, message + details,
       contains(macro, "FALSE") ? std::nullopt : comparison_of(macro, original, expanded));
}

void CaseDecoder::skip(std::string why) {
  if (!m_open.empty() && m_open.back()->result.verdict == Verdict::passed) {
    m_open.back()->result = {.verdict = Verdict::skipped, .message = std::move(why)};
  }
}

void CaseDecoder::crash(const pugi::xml_node& element, std::string_view message) {
  m_has_crashed = true;
  const Location place = m_open.size() > 1 && !element.attribute("line")
                             ? m_open.back()->info.location
                             : place_of(element);
  print(place.file.empty() ? std::string(message)
                           : fmt::format("{}:{}: {}", place.file, place.line, message));
}

void CaseDecoder::print(std::string_view text) {
  if (!text.empty()) {
    m_events.emit(event::Output{m_ref, fmt::format("{}\n", text)});
  }
}

void CaseDecoder::end_case(Verdict verdict, Duration duration) {
  if (m_open.empty() || m_has_crashed) {
    return;
  }
  const bool has_failed = verdict == Verdict::failed;
  end_sections(m_case, m_ref, has_failed);
  TestResult result = m_case.result.verdict == verdict ? m_case.result : TestResult{verdict};
  result.duration = duration;
  if (has_failed && !m_case.has_failure) {
    result.message = "no assertion failed: was it to fail, to assert something, or to end in time?";
  }
  m_ended = std::move(result);
  m_open.clear();
  // What a case leaves in the buffer of standard output only comes as the process exits.
  if (m_extent == RunExtent::cases) {
    emit_end();
  }
}

void CaseDecoder::emit_end() {
  if (auto result = std::exchange(m_ended, std::nullopt)) {
    m_events.emit(event::Ended{std::exchange(m_ref, TestRef::none), std::move(*result)});
  }
}

/// In a case that is allowed to fail, and so has not, neither has a section.
void CaseDecoder::end_sections(const Section& parent, TestRef parent_ref, bool has_case_failed) {
  for (const Section& section : parent.children) {
    const TestRef ref = m_events.child(parent_ref, section.info);
    m_events.emit(event::Started{ref});
    end_sections(section, ref, has_case_failed);
    TestResult result = section.result;
    if (section.has_failure && !has_case_failed) {
      result = {.verdict = Verdict::passed};
    } else if (section.has_failure) {
      result.verdict = Verdict::failed;
    }
    result.duration = section.duration;
    m_events.emit(event::Ended{ref, std::move(result)});
  }
}

}  // namespace assay::cmake
