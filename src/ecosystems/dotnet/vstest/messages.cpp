#include "ecosystems/dotnet/vstest/messages.hpp"

#include <cstdlib>

#include "base/text/regex.hpp"
#include "ecosystems/dotnet/run/failure.hpp"

namespace assay::dotnet {
namespace {

constexpr int k_protocol_version = 7;
/// Of the messages' own form, which has not changed since. An older host refuses a later number.
constexpr int k_message_version = 2;
constexpr std::size_t k_least_batched_cases = 500;
constexpr Duration k_start_limit = std::chrono::minutes(2);

enum class Outcome : std::uint8_t { none, passed, failed, skipped, not_found };

/// A .NET TimeSpan: "1.02:03:04.5000000".
Duration duration_in(const std::string& text) {
  static const Regex form(R"(^(?:(\d{1,3})\.)?(\d\d?):(\d\d?):(\d\d?)(?:\.(\d{7}))?$)");
  const auto groups = form.find(text);
  if (!groups) {
    return {};
  }
  const auto part = [&](std::size_t index) { return parse_int(groups->at(index)).value_or(0); };
  return std::chrono::days(part(1)) + std::chrono::hours(part(2)) + std::chrono::minutes(part(3)) +
         std::chrono::seconds(part(4)) + std::chrono::nanoseconds(100) * part(5);
}

}  // namespace

Task<bool> agree_on_protocol(Session& session) {
  session.limit(k_start_limit, "VSTest did not answer");
  co_await session.await_arrival();
  session.send(
      Session::k_main_peer,
      JsonObject().text("MessageType", "ProtocolVersion").number("Payload", k_protocol_version));
  for (;;) {
    const std::optional<Message> message = co_await session.receive();
    if (!message || message->event["MessageType"].text() == "ProtocolVersion") {
      session.limit({}, "");
      co_return message.has_value();
    }
  }
}

void send_vstest(Session& session, std::string_view type, std::string_view payload) {
  session.send(Session::k_main_peer, JsonObject()
                                         .number("Version", k_message_version)
                                         .text("MessageType", type)
                                         .raw("Payload", payload));
}

bool is_worth_batching(const Request& request) {
  return request.cases.size() >= k_least_batched_cases;
}

TestCase vstest_case(const Json& object, const Assembly& assembly) {
  TestCase test{.id = object["Id"].text(),
                .display_name = object["DisplayName"].text(),
                .location = {source_path(object["CodeFilePath"].text(), assembly.root),
                             std::max(object["LineNumber"].integer(), 0)}};
  const std::string full_name = object["FullyQualifiedName"].text();
  std::string type;
  std::string method;
  for (const Json& property : object["Properties"].items()) {
    const std::string name = property["Key"]["Id"].text();
    const Json value = property["Value"];
    // Adapters differ in which of these they escape, and the one that fits the name is plain.
    if (is_one_of(name,
                  {"NUnit.ClassName", "MSTestDiscoverer.TestClassName", "TestCase.ManagedType"}) &&
        full_name.starts_with(value.text())) {
      type = value.text();
    } else if (name == "NUnit.MethodName") {
      method = value.text();
    } else if (name == "TestObject.Traits") {
      for (const Json& trait : value.items()) {
        test.add_trait(trait["Key"].text(), trait["Value"].text());
      }
    } else if (is_one_of(name, {"MSTestDiscoverer.TestCategory", "NUnit.TestCategory"})) {
      for (const std::string& category : value.texts()) {
        test.add_trait("Category", category);
      }
    } else if (name == "NUnit.Explicit" && !value.is_false()) {
      test.state = TestCase::State::on_request;
    }
  }
  // NUnit's older adapters name neither, and a row's own name can take the place of its method's.
  if (type.empty() && contains(lowercase(object["ExecutorUri"].text()), "nunit")) {
    take_type(test, type_before(full_name, test.display_name).value_or(""));
    type = test.type;
    method = assembly.declared.around(test.location);
  }
  take_full_name(test, full_name, type, method, assembly.declared.odd_names());
  return test;
}

TestResult vstest_result(const Json& object, const std::string& root) {
  TestResult result{.duration = duration_in(object["Duration"].text())};
  std::string message = object["ErrorMessage"].text();
  switch (static_cast<Outcome>(object["Outcome"].integer())) {
    case Outcome::passed:
      result.verdict = Verdict::passed;
      message.clear();
      break;
    case Outcome::failed:
      result.verdict = Verdict::failed;
      break;
    case Outcome::none:
    case Outcome::skipped:
      result.verdict = Verdict::skipped;
      break;
    default:
      result.reason = Reason::not_run;
      message = message.empty() ? "the test adapter did not find it" : message;
  }
  describe_failure(result, message, object["ErrorStackTrace"].text(), root);
  return result;
}

std::string vstest_output(const Json& result) {
  std::string output;
  for (const Json& message : result["Messages"].items()) {
    output += message["Text"].text();
    output += output.empty() || output.ends_with('\n') ? "" : "\n";
  }
  return output;
}

}  // namespace assay::dotnet
