// The lesser things that tools hand over: names, traces, logs and a scheduler's variables.

#include "ecosystems/cmake/ctest/output_match.hpp"
#include "ecosystems/cmake/gcov.hpp"
#include "ecosystems/go/build/kept_build.hpp"
#include "ecosystems/go/coverage/test_log.hpp"
#include "ecosystems/javascript/coverage/traces.hpp"
#include "ecosystems/javascript/project/build_failure.hpp"
#include "fuzz/target.hpp"
#include "interfaces/capabilities/report_names.hpp"
#include "interfaces/ecosystem.hpp"
#include "model/run/shard.hpp"

namespace assay::fuzz {
namespace {

using Fields = std::vector<std::string_view>;

void check_reported_name(const Fields& fields) {
  const ReportedName name{std::string(fields[0]), std::string(fields[1]), std::string(fields[2]),
                          std::string(fields[3])};
  for (const Ecosystem& ecosystem : all_ecosystems()) {
    if (const ReportNameRules* naming = ecosystem.report_names) {
      naming->candidates_for(name);
    }
  }
}

void check_shard(const Fields& fields) {
  for (const Strings& names :
       {Strings{"SLURM_ARRAY_TASK_ID", "SLURM_ARRAY_TASK_COUNT", "SLURM_ARRAY_TASK_MIN",
                "SLURM_ARRAY_TASK_STEP"},
        Strings{"JOB_COMPLETION_INDEX"}, Strings{"CI_NODE_INDEX", "CI_NODE_TOTAL"}}) {
    Environment environment;
    for (std::size_t index = 0; index < names.size(); ++index) {
      environment[names[index]] = fields[index + 1];
    }
    require(parse_shard(fields[0], environment).value_or(Shard()).is_valid(),
            "a shard is one of its count");
  }
}

void check_traces(std::string_view text, const Json& json) {
  // assay's own runtime counts a source's lines, and each of them takes memory.
  for (const Json& trace : json["traces"].items()) {
    for (const Json& source : trace["sources"].items()) {
      if (source["length"].integer() > 100) {
        return;
      }
    }
  }
  Node group{.key = "g"};
  const Node test{.key = "t", .kind = Kind::test, .parent = &group};
  javascript::read_traces(scratch_file("traces.json", text), {&group, &test, nullptr}, {},
                          scratch_folder());
}

/// Where a parser takes several texts, they are the input's first lines.
void check_records(std::string_view text) {
  Fields fields = split(text, '\n');
  fields.resize(5);
  check_reported_name(fields);
  check_shard(fields);
  if (auto match = cmake::OutputMatch::compile({"^a.*b$"})) {
    match->feed(text);
    match->finish();
  }
  go::KeptBuild::decode(text);
  go::read_test_log(text, "/w");
  javascript::first_error_in(text, scratch_folder());
  if (const Result<Json> json = Json::parse(text)) {
    Regions regions = cmake::gcov_regions(*json);
    normalise(regions);
    check_traces(text, *json);
  }
}

}  // namespace

Targets record_targets() {
  return {
      {"records",
       check_records,
       {},
       {"Shop.Cart+Inner(1)\nShop.Cart.Adds(a: \"b.c\")\nAdds\na.dll", "m/p\nTestA/b/c",
        "P/A/0\nb/1  # GetParam() = 2", "a.test.js\nsum > adds", "auto/4\n3\n4\n1\n2", "2/3",
        "chdir a\nopen ../b\nstat /c\na.ts(1,2): error",
        go::KeptBuild{.binary = "a", .flags = {"b"}}.encode(),
        R"({"functions":[{"start_line":1,"end_line":2,"execution_count":1,"demangled_name":"a"}],
"lines":[{"line_number":1,"count":2,"branches":[{"count":1},{"count":0,"throw":true}]}]})",
        R"({"tests":[1],"traces":[{"group":0,"counts":true,"sources":[{"file":"a.js","length":2,"lines":[1,1],
"branches":[1,2],"stretches":[1,0,1,5,1],"functions":[{"name":"f","place":[1,0,2,1,1]}]}]},{"tests":[1]}]})"}}};
}

}  // namespace assay::fuzz
