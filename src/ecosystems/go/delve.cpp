#include "ecosystems/go/delve.hpp"

#include "base/fs/paths.hpp"
#include "base/text/excerpt.hpp"
#include "base/text/json_object.hpp"
#include "base/text/regex.hpp"

namespace assay::go {
namespace {

constexpr std::string_view k_loopback = "127.0.0.1";

struct Delve {
  std::string program;
  Debugging debugging;
};

DebugTarget target_at(const Delve& delve, int port) {
  const std::string& named_root = delve.debugging.named_root;
  JsonObject configuration;
  configuration.text("type", "go")
      .text("request", "attach")
      .text("mode", "remote")
      .text("debugAdapter", "dlv-dap")
      .text("host", k_loopback)
      .number("port", port);
  // The binary knows its sources by their real paths, and Delve follows no links.
  if (const auto root = real_path(named_root); root && *root != named_root) {
    configuration.raw(
        "substitutePath",
        JsonArray().add(JsonObject().text("from", named_root).text("to", *root)).json());
  }
  return {.configuration = configuration.json(),
          .adapter_port = port,
          .client = {delve.program, "connect", fmt::format("{}:{}", k_loopback, port)}};
}

/// Takes Delve's own opening words off the binary's output.
class DelveDecoder final : public Decoder {
 public:
  DelveDecoder(Delve delve, std::shared_ptr<Decoder> binary, EventSink& events)
      : m_delve(std::move(delve)), m_binary(std::move(binary)), m_events(events) {}

  void feed(std::string_view bytes) override {
    // The binary prints nothing before a client lets it start.
    static const Regex listening(R"(API server listening at: \S+:(\d+)\n((?s).*))");
    m_said.append(bytes);
    if (m_is_listening) {
      m_binary->feed(bytes);
      return;
    }
    const std::string opening = m_said.text();
    if (const auto match = listening.find(opening)) {
      m_is_listening = true;
      m_events.emit(event::Debuggable{target_at(m_delve, parse_int(match->at(1)).value_or(0))});
      m_binary->feed(match->at(2));
    }
  }

  /// The exit is Delve's, which does not pass on the binary's.
  Conclusion finish(const Exit& exit) override {
    Conclusion conclusion = m_binary->finish(exit);
    if (exit.code != 0 || !m_is_listening) {
      return Error{fmt::format("Delve {}: {}", exit.describe(), trim(m_said.text()))};
    }
    if (const auto* vanished = std::get_if<Vanished>(&conclusion);
        vanished != nullptr && vanished->culprit == TestRef::none) {
      return Abandoned{};
    }
    return conclusion;
  }

 private:
  Delve m_delve;
  std::shared_ptr<Decoder> m_binary;
  EventSink& m_events;
  Excerpt m_said{k_max_message};
  bool m_is_listening = false;
};

class DelveDebugger final : public Debugger {
 public:
  explicit DelveDebugger(Delve delve) : m_delve(std::move(delve)) {}

  void hold(ProcessLaunch& launch, EventSink& events) const override {
    Strings& arguments = launch.command.arguments;
    arguments.insert(arguments.begin() + 1, "--");
    arguments.insert(arguments.begin(), {m_delve.program, "exec", "--headless", "--api-version=2",
                                         fmt::format("--listen={}:{}", k_loopback,
                                                     m_delve.debugging.port.value_or(0))});
    launch.decoder = std::make_shared<DelveDecoder>(m_delve, std::move(launch.decoder), events);
  }

 private:
  Delve m_delve;
};

}  // namespace

Result<std::shared_ptr<const Debugger>> find_delve(const Environment& environment,
                                                   const Debugging& debugging) {
  // Where `go install` puts it.
  const std::string go_path = value_of(environment, "GOPATH");
  const Strings folders{value_of(environment, "PATH"), value_of(environment, "GOBIN"),
                        join_path(go_path.empty() ? value_of(environment, "HOME") + "/go"
                                                  : std::string(split(go_path, ':').front()),
                                  "bin")};
  for (const std::string& path : folders) {
    if (auto delve = path.empty() ? std::nullopt : find_program("dlv", {{"PATH", path}})) {
      return std::make_shared<DelveDebugger>(Delve{*delve, debugging});
    }
  }
  return fail(
      "debugging Go tests needs Delve, and dlv is not on PATH: run `go install "
      "github.com/go-delve/delve/cmd/dlv@latest`");
}

}  // namespace assay::go
