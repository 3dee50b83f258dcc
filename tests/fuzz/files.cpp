// The files that users write or bring, and the reports that tools leave.

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/fs/zip.hpp"
#include "base/git/git_index.hpp"
#include "base/git/ignore_rules.hpp"
#include "base/text/unicode.hpp"
#include "ecosystems/cmake/ctest/entry.hpp"
#include "ecosystems/cmake/ctest/output_match.hpp"
#include "ecosystems/cmake/frameworks/benchmark/report.hpp"
#include "ecosystems/cmake/frameworks/gtest/report.hpp"
#include "ecosystems/dotnet/mtp/arguments.hpp"
#include "ecosystems/dotnet/project/commented_json.hpp"
#include "ecosystems/dotnet/project/project_file.hpp"
#include "ecosystems/dotnet/project/run_settings.hpp"
#include "ecosystems/dotnet/project/solution.hpp"
#include "ecosystems/dotnet/run/nunit.hpp"
#include "ecosystems/dotnet/vstest/messages.hpp"
#include "ecosystems/go/coverage/block_table.hpp"
#include "ecosystems/go/coverage/cover_profile.hpp"
#include "ecosystems/go/fuzz/corpus_file.hpp"
#include "ecosystems/go/gotest/gotest_settings.hpp"
#include "ecosystems/go/project/manifest.hpp"
#include "ecosystems/go/project/package_graph.hpp"
#include "ecosystems/javascript/project/compile_steps.hpp"
#include "engine/workspace/config.hpp"
#include "fuzz/target.hpp"
#include "importers/source_names.hpp"
#include "model/bench/baseline.hpp"
#include "server/text_document.hpp"
#include "smoke/ecosystem/finder.hpp"
#include "smoke/records.hpp"
#include "smoke/runner/source_map.hpp"
#include "support/reports.hpp"

namespace assay::fuzz {
namespace {

std::string account_of_go_file(std::string_view text) {
  const go::Manifest manifest = go::parse_manifest(text);
  std::string account = fmt::format("{} {} {} {}", manifest.module, join(manifest.uses, ","),
                                    manifest.requirements.size(), manifest.ignores("a/b"));
  for (const go::CorpusValue& value :
       go::parse_corpus_file(text).value_or(std::vector<go::CorpusValue>())) {
    account += value.type + value.source;
  }
  return account;
}

void check_go_files(std::string_view text) {
  require_same_with_crlf(text, account_of_go_file);
  static const std::string source = scratch_file("a.go", "package p\nfunc é() {\n\té()\n}\n");
  go::ProfileReader(scratch_folder(), {{"m", scratch_folder()}}).read(text);
  if (const auto table = go::BlockTable::decode(text)) {
    static_cast<void>(table->lines_of(text.substr(text.size() / 2)));
  }
}

void check_xml_files(std::string_view text) {
  dotnet::read_project_file(scratch_file("a.csproj", text));
  for (const char* name : {"a.sln", "a.slnx", "a.slnf"}) {
    dotnet::read_solution(scratch_file(name, text));
  }
  if (auto settings = dotnet::load_run_settings({scratch_file("a.runsettings", text)}, "/r")) {
    settings->collect_coverage("/c", "/r");
    require(contains(settings->xml_for({}), "<RunSettings"), "the settings keep their top");
  }
  dotnet::parse_commented_json(text);
  dotnet::sort_platform_arguments(dotnet::split_command_line(text));
  dotnet::nunit_expression(text);
}

void check_settings(std::string_view text) {
  if (const Result<Config> config = parse_config(text); !config) {
    require(config.error().message.starts_with(k_config_file), "an error names the file");
  }
  scratch_file(".gotest.yml", text);
  go::read_gotest_settings(scratch_folder(), scratch_folder());
}

/// The last line is also the path to ask about.
void check_ignore_rules(std::string_view text) {
  static const bool is_a_repository = make_folders(scratch_folder() + "/.git").has_value();
  const std::string path = normal_path(split(text, '\n').back());
  require(is_a_repository, "the rules end at the scratch folder");
  require_same_with_crlf(text, [&](std::string_view saved) {
    scratch_file(".gitignore", saved);
    IgnoreRules rules(scratch_folder());
    return fmt::format("{} {}", rules.ignores("a/b/c.log"), rules.ignores(path, true));
  });
}

void check_git_index(std::string_view bytes) {
  GitIndexSearch whole("a/b", 20);
  whole.feed(bytes);
  GitIndexSearch halved("a/b", 20);
  if (halved.feed(bytes.substr(0, bytes.size() / 2))) {
    halved.feed(bytes.substr(bytes.size() / 2));
  }
  require(whole.has_found() == halved.has_found(), "it does not matter where the index is cut");
}

Strings git_index_seeds() {
  const std::string status(60, '\1');
  return {percent_decoded("DIRC%00%00%00%02%00%00%00%01" + status + "%00%05a/b/c%00%00%00%00%00"),
          percent_decoded("DIRC%00%00%00%04%00%00%00%02" + status + "%00%03%00a/a%00" + status +
                          "%00%03%01b%00")};
}

void check_json_reports(std::string_view text, const Json& json) {
  if (const Result<Baseline> baseline = Baseline::parse(text)) {
    const Result<Baseline> saved = Baseline::parse(baseline->text({}));
    require(saved && saved->entries.size() == baseline->entries.size(),
            "a baseline can be saved and read again");
  }
  if (const Result<SmokeReport> report = read_envelope(text)) {
    require(changes_between(*report, *report).empty(), "a report does not differ from itself");
  }
  for (const auto& entry :
       cmake::parse_ctest_listing(text).value_or(std::vector<cmake::CTestEntry>())) {
    cmake::command_for({"a"}, entry.properties, {});
    cmake::OutputMatch::compile(entry.properties.pass_patterns);
  }
  if (const auto cases = cmake::read_gtest_report(scratch_file("report.json", text))) {
    cmake::arrange(*cases, cmake::PathResolver(scratch_folder(), {}));
  }
  if (const auto graph = go::PackageGraph::parse(text)) {
    static_cast<void>(graph->test_inputs("/p"));
  }
  dotnet::vstest_case(json, {});
  dotnet::vstest_result(json, "/w");
}

void check_json_files(std::string_view text) {
  cmake::read_benchmark_report(text, "a");
  const Result<Json> json = Json::parse(text);
  if (!json) {
    return;
  }
  require(Json::parse(json->dump()).has_value(), "JSON can be written and read again");
  check_json_reports(text, *json);
  smoke::scan_manifest("package.json", text);
  smoke::scan_manifest("extension.json", text);
  javascript::compile_steps(scratch_folder(), *json, {});
  const smoke::SourceMap map(*json, "/w", "/w");
  for (const int line : {1, 2, 3}) {
    static_cast<void>(map.locate(line, 2 * line));
  }
  std::string document = (*json)["document"].text();
  server::apply_change(document, *json);
  require(valid_utf8(document) == document, "an edit cuts no character in two");
}

void check_zip(std::string_view bytes) {
  const std::string folder = scratch_folder() + "/unpacked/package";
  unpack_zip(scratch_file("a.zip", bytes), folder);
  remove_all(folder);
  require(list_folder(std::string(parent_of(folder))).empty(), "nothing lies outside the package");
}

void check_report(std::string_view bytes) {
  Result<ImportedRun> report = read_report(bytes);
  if (!report) {
    require(report.error().message.starts_with("line "), "a refusal names its line");
    return;
  }
  check_shards(report->shards, true);
  for (FileCoverage& file :
       localise(std::move(*report), scratch_folder(), scratch_folder()).files) {
    normalise(file.regions);
  }
}

Strings json_seeds() {
  return {
      R"({"schemaVersion":1,"goos":"linux","goarch":"amd64","results":[{"package":"p","name":"a",
"samples":[{"iterations":1,"nsPerOp":2.5,"bytesPerOp":1,"metrics":{"x":1}}]}]})",
      R"({"version":{"major":1},"kind":"ctestInfo","backtraceGraph":{"files":["a"],"nodes":[{"file":0,"line":1,"parent":0}]},
"tests":[{"name":"a","command":["b"],"backtrace":0,"properties":[{"name":"TIMEOUT","value":1.5},
{"name":"ENVIRONMENT_MODIFICATION","value":["A=path_list_append:b"]},
{"name":"PASS_REGULAR_EXPRESSION","value":["[a]+\\."]}]}]})",
      R"({"testsuites":[{"name":"P/A/0","testsuite":[{"name":"b/1","value_param":"\u00c3\u00a9",
"status":"RUN","time":"0.1s","failures":[{"failure":"a:1\nno"}]}]}]})",
      R"({"benchmarks":[{"run_name":"a","run_type":"iteration","iterations":1,"time_unit":"ms",
"real_time":2,"x": NaN
}]})",
      R"({"ImportPath":"p","Dir":"/p","Imports":["p"],"EmbedPatterns":["all:a"]})",
      R"j({"FullyQualifiedName":"A.B(1)","Outcome":2,"Duration":"1.02:03:04.5000000",
"ErrorMessage":"\ud83d","Properties":[{"Key":{"Id":"NUnit.ClassName"},"Value":"A"}]})j",
      R"({"sources":["webpack://a/./b.ts","file:///a%20b"],"mappings":"AAAA,ECgBC;;A"})",
      R"({"document":"a\r\n😀b","text":"é","range":{"start":{"line":1,"character":1},"end":{"line":2}}})",
      R"({"schemaVersion":1,"records":[{"hookId":"a:b","status":"pass","durationMs":1.5}]})"};
}

}  // namespace

Targets file_targets() {
  return {
      {"go_files",
       check_go_files,
       {"tests/fixtures/*/go.mod"},
       {"module \"a\" // b\nuse (\n\t./a\n)\nignore ./a\nrequire a v1\nreplace a => b\ntool c\n",
        "go test fuzz v1\nstring(\"\\x00\\u00e9\")\nfloat64(-0)\nrune('a') // b\nint(0x1)\n"
        "math.Float32frombits(1)\n",
        "mode: count\nm/a.go:2.11,4.2 1 3\n"}},
      {"dotnet_files",
       check_xml_files,
       {"examples/dotnet/*.slnx", "examples/dotnet/*.props", "examples/dotnet/*/*proj"},
       {"Microsoft Visual Studio Solution File\nProject(\"{F}\") = \"A\", \"a\\A.csproj\", "
        "\"{1}\"\n",
        R"({"solution":{"path":"..\\a.sln","projects":["A.csproj"]}})",
        "<RunSettings><RunConfiguration><TestAdaptersPaths>a;%B%</TestAdaptersPaths>"
        "<EnvironmentVariables><A>1</A></EnvironmentVariables></RunConfiguration></RunSettings>"}},
      {"settings",
       check_settings,
       {"assay.toml"},
       {"timeout = '1m'\nretries = 1\nmin_coverage = 1.5\nenv.A = \"b\"\n[go]\nflags = ['a']\n",
        "tags: &a a, b\nbench:\n  baseline: *a\n  gate: 5\n"}},
      {"ignore_rules", check_ignore_rules, {}, {"# a\n*.log \n!/a/**/[b-c]?\\ \nb/\na/b"}},
      {"git_index", check_git_index, {}, git_index_seeds()},
      {"json_files",
       check_json_files,
       {"examples/*-extension/package.json", "examples/*/extension.json"},
       json_seeds()},
      {"reports",
       check_report,
       {},
       Strings(test::k_sample_reports.begin(), test::k_sample_reports.end())},
      {"zip",
       check_zip,
       {},
       {percent_decoded(
           "PK%03%04%14%00%00%00%08%00%00%00%21%00v%0A%E3%F6%05%00%00%00%0C%00%00%00%03%00%00%00"
           "a/bKLD%00%00PK%01%02%14%03%14%00%00%00%08%00%00%00%21%00v%0A%E3%F6%05%00%00%00%0C%00"
           "%00%00%03%00%00%00%00%00%00%00%00%00%00%00%80%01%00%00%00%00a/bPK%05%06%00%00%00%00"
           "%01%00%01%001%00%00%00%26%00%00%00%00%00")}},
  };
}

}  // namespace assay::fuzz
