// One process of a framework whose cases have sections, and which reports in XML.
//
// A case runs once for each innermost section, and enters those around it anew each time. So the
// sections are gathered, and get their results when the case ends. No section can be left out of a
// run, which is why a crash is the case's, and costs its later sections too.
#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <string>

#include "ecosystems/cmake/cases/xml_stream.hpp"
#include "ecosystems/cmake/path_resolver.hpp"
#include "interfaces/launch.hpp"

namespace assay::cmake {

/// What a listing and a run both say of a case, and which tells namesakes apart.
std::string case_identity(std::string_view name, std::string_view file, int line);

/// The name as it is listed, and as it would be if each `\x01` in it were the report's escape.
Strings spellings_of(std::string_view name);

enum class RunExtent : std::uint8_t { cases, one_case, one_section };

class CaseDecoder : public Decoder {
 public:
  CaseDecoder(std::vector<std::string_view> containers, std::vector<std::string_view> records,
              const PathResolver& paths, EventSink& events, RunExtent extent);

  void feed(std::string_view bytes) final { m_xml.feed(bytes); }
  Conclusion finish(const Exit& exit) final;

 protected:
  virtual void take(const pugi::xml_node& element) = 0;
  virtual void take_close(std::string_view name) = 0;
  /// After the report's last element.
  [[nodiscard]] virtual Finished conclusion(const Exit& exit) const = 0;

  // Each of these elements has a `name`, a `filename` and a `line`.
  void start_case(const pugi::xml_node& element);
  void enter_section(const pugi::xml_node& element);
  void leave_section();

  /// `element` has the place.
  void fail(const pugi::xml_node& element, std::string_view message,
            std::optional<Comparison> comparison = std::nullopt);
  /// An `Expression` that does not hold. `details` follow it, on lines of their own.
  void fail_expression(const pugi::xml_node& element, const std::string& details);
  void skip(std::string why);
  /// The framework goes on to report a failure and the end of its run, and then dies.
  void crash(const pugi::xml_node& element, std::string_view message);
  void print(std::string_view text);
  [[nodiscard]] bool has_failure() const { return m_case.has_failure; }
  /// Whether a case that is meant to fail does so cannot be told from one section.
  [[nodiscard]] bool is_one_section() const { return m_extent == RunExtent::one_section; }
  void end_case(Verdict verdict, Duration duration);
  void end_run() { m_has_ended = true; }

 private:
  struct Section {
    NodeInfo info;
    /// Its own failures, or why it was skipped.
    TestResult result{.verdict = Verdict::passed};
    bool has_failure = false;
    Duration duration{};
    Clock::time_point entered;
    std::list<Section> children;
  };

  [[nodiscard]] Location place_of(const pugi::xml_node& element) const;
  [[nodiscard]] const std::vector<Section*>& path_to(const Location& failure) const;
  void resume_after_child();
  void print_failures(const Section& section);
  void emit_end();
  void end_sections(const Section& parent, TestRef parent_ref, bool has_case_failed);

  const PathResolver& m_paths;
  EventSink& m_events;
  RunExtent m_extent;
  XmlStream m_xml;
  TestRef m_ref = TestRef::none;
  Section m_case;
  /// From the case inwards. Empty between cases.
  std::vector<Section*> m_open;
  /// The same for the innermost section of this pass, once it has been left.
  std::vector<Section*> m_left;
  std::optional<TestResult> m_ended;
  bool m_has_begun = false;
  bool m_has_crashed = false;
  bool m_has_ended = false;
};

/// An element's text, without the report's indentation.
std::string text_of(const pugi::xml_node& element);

}  // namespace assay::cmake
