#include "smoke/runner/harness.hpp"

#include "base/fs/paths.hpp"
#include "base/quantities.hpp"
#include "smoke/sandbox/sandbox.hpp"

namespace assay::smoke {
namespace {

using namespace std::chrono_literals;

constexpr Duration k_inspection_limit = 30s;
/// Time for the harness to report a timeout itself, with its place.
constexpr Duration k_realm_grace = 250ms;
constexpr Duration k_host_grace = 2s;
constexpr std::string_view k_overdue = "it gave no answer in time";
constexpr std::size_t k_max_frames = 10;

tl::unexpected<Error> broken_profile(const AppProfile& profile, std::string_view why) {
  return fail("the profile {} does not work: {}", profile.name(), trim(why));
}

/// "at name (file:line)" on a line for each, with a line feed ahead of it.
std::string stack_text(const std::vector<StackFrame>& stack) {
  std::string text;
  for (const auto& [function, location] : stack) {
    text += fmt::format(fmt::runtime(function.empty() ? "\n  at {1}:{2}" : "\n  at {} ({}:{})"),
                        function, location.file, location.line);
  }
  return text;
}

}  // namespace

JsonObject Harness::order_about(std::string_view type) const {
  return JsonObject()
      .text("type", type)
      .text("folder", m_subject.folder)
      .text("profile", m_subject.profile.folder())
      .text_or_null("corpusFile", m_subject.options.corpus_file);
}

JsonObject Harness::load_order(const Loading& loading) const {
  JsonObject order = order_about("load");
  const std::optional<Strings>& granted = m_subject.options.granted;
  return (granted ? order.texts("granted", *granted) : order.raw("granted", "null"))
      .text("condition", loading.condition)
      .flag("includesValues", m_subject.options.includes_values)
      .flag("isLive", loading.is_live)
      .raw("kept", loading.kept)
      .milliseconds("callMs", m_subject.call_limit())
      .milliseconds("activateMs", m_subject.activation_limit());
}

Task<Result<Inspection>> Harness::inspect(Session& session) {
  session.send(Session::k_main_peer, order_about("inspect"));
  const Json answer = (co_await await_answer(session, k_inspection_limit)).value_or(Json());
  if (answer["type"].text() != "inspection") {
    co_return broken_profile(m_subject.profile,
                             answer.exists() ? answer["message"].text() : session.ending());
  }
  m_inspected_files = answer["files"].texts();
  Inspection inspection{answer["id"].text(), answer["version"].text(),
                        answer["permissions"].texts()};
  for (const Json& each : answer["conditions"].items()) {
    inspection.conditions.push_back({each["field"].text(), each["place"].text(),
                                     each["title"].text(), each["isOwn"].is_true()});
  }
  Strings errors;
  for (const Json& problem : answer["problems"].items()) {
    const std::string file =
        problem["file"].is_text() ? problem["file"].text() : m_subject.profile.manifest_file();
    const std::string path = problem["path"].text();
    (problem["isWarning"].is_true() ? inspection.warnings : errors)
        .push_back(fmt::format(
            "{}{} {} [{}]", shorten_path(join_path(m_subject.folder, file), m_subject.root),
            path.empty() ? "" : ": " + path, problem["message"].text(), problem["code"].text()));
  }
  if (const std::string entry = join_path(m_subject.folder, answer["entry"].text());
      !is_within(real_path(entry).value_or(entry), m_subject.folder)) {
    errors.push_back(fmt::format("{} is a link to outside the package [path.escape]",
                                 shorten_path(entry, m_subject.root)));
  }
  if (!errors.empty()) {
    co_return fail("the extension cannot be loaded, for {}:\n  {}",
                   count_of(errors.size(), "reason"), join(errors, "\n  "));
  }
  co_return inspection;
}

Task<std::optional<Json>> Harness::next(Session& session) {
  for (;;) {
    const std::optional<Message> message = co_await session.receive();
    if (!message) {
      co_return std::nullopt;
    }
    const Json& event = message->event;
    if (event["type"].text() == "log") {
      m_callbacks.log(event["text"].text() + stack_text(frames_in(event["stack"].text())));
    } else if (event["type"].text() == "page") {
      if (m_callbacks.page) {
        m_callbacks.page(event["event"]);
      }
    } else if (event["type"].text() == "input") {
      m_input = event["json"].text();
    } else if (event.exists() && message->peer == Session::k_main_peer) {
      co_return event;
    }
  }
}

void Harness::expect_answer(Session& session, Duration limit) {
  session.limit(limit + (session.host ? k_host_grace : k_realm_grace), std::string(k_overdue));
}

Task<std::optional<Json>> Harness::await_answer(Session& session, Duration limit) {
  expect_answer(session, limit);
  std::optional<Json> answer = co_await next(session);
  relax(session);
  co_return answer;
}

Task<Result<Outcome>> Harness::await_outcome(Session& session, Duration limit) {
  const std::optional<Json> answer = co_await await_answer(session, limit);
  co_return outcome_of(answer, session, limit);
}

Result<Outcome> Harness::outcome_of(const std::optional<Json>& answer, Session& session,
                                    Duration limit) {
  std::string input = std::exchange(m_input, {});
  if (!answer) {
    const bool is_overdue = session.ending() == k_overdue;
    return Outcome{{.verdict = Verdict::failed,
                    .reason = is_overdue ? "timeout" : "threw",
                    .message = is_overdue ? fmt::format("it did not end within {:.0f} ms",
                                                        in_milliseconds(limit))
                                          : "it crashed its host: " + session.ending(),
                    .duration = is_overdue ? limit : Duration(),
                    .input = std::move(input)},
                   {},
                   true};
  }
  const Json& event = *answer;
  if (event["type"].text() == "broken") {
    return broken_profile(m_subject.profile, event["message"].text());
  }
  const std::string status = event["status"].text();
  const Verdict unless_passed = status == "skip" ? Verdict::skipped : Verdict::failed;
  Outcome outcome{{.verdict = status == "pass" ? Verdict::passed : unless_passed,
                   .reason = event["reason"].text(),
                   .message = event["message"].text(),
                   .duration = reported_milliseconds(event["ms"].number()),
                   .stack = frames_in(event["stack"].text()),
                   .input = std::move(input),
                   .returned = event["returned"].text()},
                  event["uses"].texts()};
  if (event["type"].text() != "outcome") {
    outcome.record.duration = outcome.record.reason == "timeout" ? limit : Duration();
    outcome.has_cost_session = true;
    session.stop(outcome.record.message);
  }
  return outcome;
}

Location Harness::source_of(const std::string& script, int line, int column) {
  const auto [entry, is_new] = m_maps.try_emplace(script);
  std::optional<SourceMap>& map = entry->second;
  if (is_new) {
    map = SourceMap::of_script(script, m_subject.folder);
  }
  if (m_subject.profile.runs_in_sandbox()) {
    line -= sandbox::k_wrapper_lines;
    column = map ? map->units_for(line, column - 1) + 1 : column;
  }
  return (map ? map->locate(line, column) : std::nullopt).value_or(Location{script, line});
}

/// Only those of the package, in its sources where a map tells.
std::vector<StackFrame> Harness::frames_in(std::string_view stack) {
  static const Regex frame(
      R"(^\s*at (?:async )?(?:(.*?) \()?(?:file://)?(/.*?):(\d+)(?::(\d+))?\)?$)");
  const auto [known, is_new] = m_stacks.try_emplace(std::string(stack));
  std::vector<StackFrame>& frames = known->second;
  for (const std::string_view text : split_lines(is_new ? stack : "")) {
    const auto parts = frame.find(text);
    const std::string file = parts ? normal_path(parts->at(2)) : "";
    if (frames.size() == k_max_frames || !parts || !is_within(file, m_subject.folder) ||
        is_within(file, m_subject.profile.folder())) {
      continue;
    }
    Location place =
        source_of(file, parse_int(parts->at(3)).value_or(0), parse_int(parts->at(4)).value_or(1));
    place.file = shorten_path(place.file, m_subject.root);
    frames.push_back({contains(parts->at(1), "<") ? "" : std::string(parts->at(1)), place});
  }
  return frames;
}

}  // namespace assay::smoke
