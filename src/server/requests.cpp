#include "server/requests.hpp"

#include "base/fs/paths.hpp"
#include "engine/affected/coverage_reader.hpp"
#include "report/coverage/formats.hpp"
#include "report/style.hpp"
#include "server/crasher_requests.hpp"
#include "server/edit_actions.hpp"
#include "server/folder_watching.hpp"
#include "server/lenses.hpp"
#include "server/text_document.hpp"

namespace assay::server {
namespace {

constexpr int k_protocol_version = 1;
constexpr int k_incremental_sync = 2;

/// `otherwise` is the reply for a document that declares no tests.
Task<Reply> in_document(const Request& request, std::string_view otherwise,
                        const std::function<std::string(const OpenSource&)>& answer) {
  const Json uri = request.params["textDocument"]["uri"];
  if (!uri.is_text()) {
    co_return refuse(Code::invalid_params, "textDocument.uri is missing");
  }
  const auto places = request.editor.places_of(uri.text());
  if (places.empty()) {
    co_return std::string(otherwise);
  }
  const auto& [folder, file] = places.back();
  const LiveProject* project = co_await folder->project_of(file);
  co_return project == nullptr ? std::string(otherwise) : answer({folder->uri(), file, *project});
}

int line_at(const Json& position) {
  return std::min(position["line"].integer(), std::numeric_limits<int>::max() - 1) + 1;
}

Task<Reply> serve_lenses(const Request& request) {
  const auto places = request.editor.places_of(request.params["textDocument"]["uri"].text());
  std::map<std::string, std::size_t> pending;
  if (!places.empty()) {
    pending = co_await places.back().folder->pending_crashers(places.back().file);
  }
  const std::function answer = [&](const OpenSource& source) {
    return code_lenses(source, pending);
  };
  co_return co_await in_document(request, "[]", answer);
}

Task<Reply> serve_actions(const Request& request) {
  const Strings only = request.params["context"]["only"].texts();
  const int line = line_at(request.params["range"]["start"]);
  const auto places = request.editor.places_of(request.params["textDocument"]["uri"].text());
  JsonArray actions;
  if (!places.empty() && is_wanted_kind(k_scaffold_kind, only)) {
    add_scaffold_actions(
        {request.client, request.editor, *places.back().folder, places.back().file, line}, actions);
  }
  const std::string scaffolds = actions.json();
  const std::function answer = [&](const OpenSource& source) {
    add_run_actions(source, line, only, actions);
    if (is_wanted_kind("quickfix", only)) {
      add_marker_actions({request.client, request.editor, *places.back().folder, source.file, line},
                         source.project, actions);
    }
    return actions.json();
  };
  co_return co_await in_document(request, scaffolds, answer);
}

Task<Reply> serve_hover(const Request& request) {
  const std::function answer = [&](const OpenSource& source) {
    return hover(source, line_at(request.params["position"]));
  };
  co_return co_await in_document(request, "null", answer);
}

Task<Reply> follow(const Request& request, Folder& folder) {
  const Strings projects = request.params["projects"].texts();
  co_await folder.follow(projects, request.params["verdicts"].is_true());
  co_return "null";
}

Task<Reply> report(const Request& request, Folder& folder) {
  const Json name = request.params["format"];
  const auto format = spec_format_named(name.is_null() ? "json" : name.text());
  if (!format) {
    co_return refuse(Code::invalid_params, "format " + format.error().message);
  }
  const Result<std::string> text = co_await folder.report(*format);
  co_return text ? Reply(JsonObject().text("text", *text).json())
                 : refuse(Code::request_failed, text.error().message);
}

template <Result<> (Workspace::*forget)()>
Task<Reply> clear(const Request& /*request*/, Folder& folder) {
  const Result<> cleared = co_await folder.clear(forget);
  co_return cleared ? Reply("null") : refuse(Code::request_failed, cleared.error().message);
}

Task<Reply> scaffold_with(const Request& request, Folder& folder, Json params) {
  const Result<std::string> file = co_await folder.scaffold(params["target"].text());
  if (!file) {
    co_return refuse(Code::request_failed, file.error().message);
  }
  const std::string uri = uri_of_path(join_path(folder.path(), *file));
  co_await request.client.reveal(uri, request.cancellation);
  co_return JsonObject().text("file", *file).json();
}

Task<Reply> run_as(const Request& request, Folder& folder, Json params, std::string mode) {
  auto order = read_run_order(params, mode);
  if (!order) {
    co_return refuse(Code::invalid_params, order.error().message);
  }
  const bool is_for_a_person = order->name.empty();
  if (const Json token = request.params["workDoneToken"]; !token.is_null()) {
    order->progress_token = token.dump();
  } else if (is_for_a_person) {
    order->progress_token = co_await request.client.new_progress_token(request.cancellation);
  }
  const auto outcome = co_await folder.run(*order, request.cancellation);
  if (!outcome) {
    co_return refuse(Code::request_failed, outcome.error().message);
  }
  const Summary& summary = outcome->summary;
  const std::string shortfall = shortfall_of(*order, *outcome);
  if (is_for_a_person && summary.total() > 0) {
    request.client.show(summary.failed + summary.errored > 0 ? Severity::warning : Severity::info,
                        totals_of(summary));
  }
  if (is_for_a_person && summary.total() == 0 && order->selection.failed && shortfall.empty()) {
    request.client.show(Severity::info, "no test has failed");
  }
  if (is_for_a_person && !shortfall.empty()) {
    request.client.show(Severity::warning, shortfall);
  }
  if (const auto& breach = outcome->breach; is_for_a_person && breach && !order->is_hunt) {
    request.client.show(Severity::warning, *breach);
  }
  co_return conclusion_of(*order, *outcome).json();
}

Task<Reply> watch(const Request& request, Folder& folder) {
  const std::string mode = request.params["mode"].is_null() ? "run" : request.params["mode"].text();
  const auto order = read_run_order(request.params, mode);
  if (!order) {
    co_return refuse(Code::invalid_params, order.error().message);
  }
  if (order->name.empty() || !is_one_of(mode, {"run", "coverage"})) {
    co_return refuse(Code::invalid_params, "a watch needs `run`, and the mode run or coverage");
  }
  co_await watch_folder(request.client, folder, *order, request.params["awaitChange"].is_true(),
                        request.cancellation);
  co_return "null";
}

Task<Reply> coverage(const Request& request, Folder& folder) {
  const Json& params = request.params;
  const auto format =
      coverage_format_named(params["format"].is_null() ? "json" : params["format"].text());
  if (!format) {
    co_return refuse(Code::invalid_params, "format " + format.error().message);
  }
  CoverageQuery query{.line = params["line"].integer(),
                      .wants_text = *format == CoverageFormat::html};
  for (const std::string& id : params["ids"].texts()) {
    query.tests.selectors.push_back({.text = id});
  }
  if (!params["files"].is_null()) {
    query.wants_file = [paths = params["files"].texts()](const std::string& file) {
      return std::ranges::any_of(paths, [&](const auto& path) { return is_within(file, path); });
    };
  }
  Result<std::string> text;
  co_await offload([&] {
    text = Workspace::open(folder.path()).map([&](const std::unique_ptr<Workspace>& workspace) {
      const CoverageReport found = read_coverage(*workspace, query);
      if (*format != CoverageFormat::json || !params["regions"].is_false()) {
        return write_coverage(found, *format, workspace->root());
      }
      JsonObject json;
      add_coverage(json, found, CoverageDetail::tests);
      return json.json();
    });
  });
  co_return text ? Reply(JsonObject().text("text", *text).json())
                 : refuse(Code::request_failed, text.error().message);
}

Task<Reply> run(const Request& request, Folder& folder) {
  const Json mode = request.params["mode"];
  return run_as(request, folder, request.params, mode.is_null() ? "run" : mode.text());
}

using CommandHandler = std::function<Task<Reply>(const Request&, Folder&, Json)>;

const std::map<std::string_view, CommandHandler>& command_handlers() {
  const auto in_mode = [](const char* mode) {
    return [mode](const Request& request, Folder& folder, Json params) {
      return run_as(request, folder, std::move(params), mode);
    };
  };
  static const std::map<std::string_view, CommandHandler> handlers{
      {k_run_command, in_mode("run")},          {k_debug_command, in_mode("debug")},
      {k_refresh_command, in_mode("discover")}, {k_bench_command, in_mode("bench")},
      {k_fuzz_command, in_mode("fuzz")},        {k_promote_command, serve_promotion},
      {k_flaky_command, in_mode("flaky")},      {k_scaffold_command, scaffold_with}};
  return handlers;
}

Task<Reply> execute_command(const Request& request) {
  const auto handler = command_handlers().find(request.params["command"].text());
  if (handler == command_handlers().end()) {
    co_return refuse(Code::invalid_params,
                     fmt::format("there is no command {}", request.params["command"].dump()));
  }
  const auto arguments = request.params["arguments"].items();
  const Json params = arguments.empty() ? Json() : arguments.front();
  if (!params.is_null() && !params.is_object()) {
    co_return refuse(Code::invalid_params, "a command takes one object, as assay/run does");
  }
  const auto folder = request.editor.folder(params["folder"]);
  if (!folder) {
    co_return refuse(Code::invalid_params, folder.error().message);
  }
  co_return co_await handler->second(request, **folder, params);
}

template <Task<Reply> (*serve)(const Request&, Folder&, Json)>
Task<Reply> with_params(const Request& request, Folder& folder) {
  return serve(request, folder, request.params);
}

template <Task<Reply> (*serve)(const Request&, Folder&)>
Task<Reply> in_folder(const Request& request) {
  const auto folder = request.editor.folder(request.params["folder"]);
  if (!folder) {
    co_return refuse(Code::invalid_params, folder.error().message);
  }
  co_return co_await serve(request, **folder);
}

}  // namespace

JsonObject capabilities(const Json& initialization_options) {
  JsonObject offered;
  offered.text("positionEncoding", "utf-16")
      .object("textDocumentSync", JsonObject()
                                      .flag("openClose", true)
                                      .number("change", k_incremental_sync)
                                      .flag("save", true))
      .object("codeLensProvider", {})
      .object("codeActionProvider",
              JsonObject().texts("codeActionKinds",
                                 {"source.assay", "quickfix", std::string(k_scaffold_kind)}))
      .flag("hoverProvider", true)
      .raw("workspace", R"({"workspaceFolders":{"supported":true,"changeNotifications":true}})")
      .object("experimental", JsonObject().number("assay", k_protocol_version));
  if (!initialization_options["handlesCommands"].is_true()) {
    Strings commands;
    for (const auto& [name, handler] : command_handlers()) {
      commands.emplace_back(name);
    }
    offered.object("executeCommandProvider",
                   JsonObject().texts("commands", commands).flag("workDoneProgress", true));
  }
  return offered;
}

Task<Reply> serve_request(std::string method, Request request) {
  static const std::map<std::string_view, Task<Reply> (*)(const Request&)> methods{
      {"textDocument/codeLens", serve_lenses},
      {"textDocument/codeAction", serve_actions},
      {"textDocument/hover", serve_hover},
      {"workspace/executeCommand", execute_command},
      {"assay/follow", in_folder<follow>},
      {"assay/run", in_folder<run>},
      {"assay/report", in_folder<report>},
      {"assay/clearResults", in_folder<clear<&Workspace::clear_results>>},
      {"assay/clearCoverage", in_folder<clear<&Workspace::clear_coverage>>},
      {"assay/watch", in_folder<watch>},
      {"assay/coverage", in_folder<coverage>},
      {"assay/triage", in_folder<with_params<serve_triage>>},
      {"assay/promote", in_folder<with_params<serve_promotion>>},
      {"assay/scaffold", in_folder<with_params<scaffold_with>>}};
  const auto found = methods.find(method);
  if (found == methods.end()) {
    co_return refuse(Code::method_not_found, fmt::format("there is no method {}", method));
  }
  if (!request.params.is_null() && !request.params.is_object()) {
    co_return refuse(Code::invalid_params, "params must be an object");
  }
  co_return co_await found->second(request);
}

}  // namespace assay::server
