#include "report/flaky/flaky_report.hpp"

#include "base/text/unicode.hpp"
#include "report/run/json_report.hpp"

namespace assay {
namespace {

constexpr std::size_t k_culprits_shown = 10;

Strings culprit_titles(const Diagnosis& diagnosis) {
  Strings titles;
  for (const NamedTest& culprit : diagnosis.culprits) {
    if (titles.size() == k_culprits_shown) {
      titles.push_back(fmt::format("and {} more", diagnosis.culprits.size() - k_culprits_shown));
      break;
    }
    titles.push_back(printable(join(culprit.path, " > ")));
  }
  return titles;
}

JsonObject rate_as_json(const FailureRate& rate) {
  return JsonObject().number("runs", rate.runs).number("failures", rate.failures);
}

}  // namespace

std::string diagnosis_as_text(const Diagnosis& diagnosis, const FailureDigest& digest,
                              const Style& style) {
  std::string text = "\n";
  if (!diagnosis.test.id.empty()) {
    text += fmt::format("{} {}\n",
                        style.paint(diagnosis.failure ? Colour::red : Colour::green,
                                    diagnosis.failure ? "--- FAIL" : "--- PASS"),
                        style.paint(Colour::bold, printable(join(diagnosis.test.path, " > "))));
  }
  if (diagnosis.failure) {
    text += digest.body_of(*diagnosis.failure) + "\n";
  }
  if (diagnosis.is_cut_short) {
    text += "The search was cut short, so this is the best answer so far.\n";
  }
  text += style.paint(Colour::bold, diagnosis.message()) + "\n";
  for (const std::string& title : culprit_titles(diagnosis)) {
    text += fmt::format("    {}\n", title);
  }
  if (const Strings words = diagnosis.reproduction(); !words.empty()) {
    text += fmt::format("{} {}\n", style.paint(Colour::dim, "To see it fail:"),
                        style.rerun_line(words));
  }
  return text;
}

std::string diagnosis_in_brief(const Diagnosis& diagnosis) {
  const std::string name = diagnosis.test.path.empty() ? "" : diagnosis.test.path.back() + ": ";
  return std::string(trim(
      fmt::format("{}{} {}", name, diagnosis.message(), join(culprit_titles(diagnosis), ", "))));
}

std::string diagnosis_as_json(const Diagnosis& diagnosis) {
  const Finding& finding = diagnosis.finding;
  JsonArray culprits;
  for (const auto& [id, path] : diagnosis.culprits) {
    culprits.add(JsonObject().text("id", id).texts("path", path));
  }
  JsonObject failure;
  if (diagnosis.failure) {
    add_result(failure, *diagnosis.failure);
  }
  return JsonObject()
      .text("type", "diagnosis")
      .text_or_null("id", diagnosis.test.id)
      .texts("path", diagnosis.test.path)
      .text("cause", name_of(finding.cause))
      .text("message", diagnosis.message())
      .raw("culprits", culprits.json())
      .number_or_null("seed", finding.seed.value_or(0))
      .number("runs", finding.runs)
      .object("alone", rate_as_json(finding.alone))
      .object("together", rate_as_json(finding.together))
      .flag("cutShort", diagnosis.is_cut_short)
      .texts("arguments", diagnosis.reproduction())
      .raw("failure", diagnosis.failure ? failure.json() : "null")
      .line();
}

std::string flaky_record_as_text(const Node& test, const FlakyRecord& record, const Style& style) {
  return fmt::format(
      "{} {}  {}\n        {}\n", style.paint(Colour::yellow, "FLAKY  "), title_of(test),
      style.paint(Colour::dim,
                  fmt::format("failed or flaky in {} of {}, last seen {}", record.rate.failures,
                              count_of(record.rate.runs, "result"), utc_text(record.time))),
      style.paint(Colour::dim, style.command_line("flaky", test.id)));
}

std::string flaky_record_as_json(const Node& test, const FlakyRecord& record) {
  return JsonObject()
      .text("type", "flaky")
      .text("id", test.id)
      .texts("path", test.path())
      .number("runs", record.rate.runs)
      .number("failures", record.rate.failures)
      .milliseconds("timeMs", record.time.time_since_epoch())
      .line();
}

}  // namespace assay
