#include "ecosystems/go/delve.hpp"

#include "base/fs/paths.hpp"
#include "base/text/excerpt.hpp"
#include "base/text/json_object.hpp"
#include "base/text/regex.hpp"

namespace assay::go {
namespace {

constexpr std::string_view k_loopback = "127.0.0.1";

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

}  // namespace

Result<Delve> find_delve(const Environment& environment, const Debugging& debugging) {
  // Where `go install` puts it.
  const std::string go_path = value_of(environment, "GOPATH");
  const Strings folders{value_of(environment, "PATH"), value_of(environment, "GOBIN"),
                        join_path(go_path.empty() ? value_of(environment, "HOME") + "/go"
                                                  : std::string(split(go_path, ':').front()),
                                  "bin")};
  for (const std::string& path : folders) {
    if (auto delve = path.empty() ? std::nullopt : find_program("dlv", {{"PATH", path}})) {
      return Delve{*delve, debugging};
    }
  }
  return fail(
      "debugging Go tests needs Delve, and dlv is not on PATH: run `go install "
      "github.com/go-delve/delve/cmd/dlv@latest`");
}

Task<Result<Exit>> execute_under_delve(Attempt& attempt, Launch launch, Delve delve) {
  Strings& arguments = launch.command.arguments;
  arguments.insert(arguments.begin() + 1, "--");
  arguments.insert(arguments.begin(),
                   {delve.program, "exec", "--headless", "--api-version=2",
                    fmt::format("--listen={}:{}", k_loopback, delve.debugging.port.value_or(0))});

  // The binary prints nothing before a client lets it start.
  static const Regex listening(R"(API server listening at: \S+:(\d+)\n((?s).*))");
  Excerpt said(k_max_message);
  bool is_listening = false;
  const ByteSink on_output = launch.on_output;
  launch.on_output = [&](std::string_view bytes) {
    said.append(bytes);
    if (is_listening) {
      on_output(bytes);
      return;
    }
    const std::string opening = said.text();
    if (const auto match = listening.find(opening)) {
      is_listening = true;
      attempt.offer(target_at(delve, parse_int(match->at(1)).value_or(0)));
      on_output(match->at(2));
    }
  };
  const Result<Exit> exit = co_await attempt.execute(launch);
  if (exit && (exit->code != 0 || !is_listening)) {
    co_return fail("Delve {}: {}", exit->describe(), trim(said.text()));
  }
  co_return exit;
}

}  // namespace assay::go
