// What programs print or send, which comes in pieces of any size.

#include "base/text/frames.hpp"
#include "ecosystems/cmake/build/build_errors.hpp"
#include "ecosystems/cmake/frameworks/catch2/decoder.hpp"
#include "ecosystems/cmake/frameworks/doctest/decoder.hpp"
#include "ecosystems/cmake/frameworks/gtest/decoder.hpp"
#include "ecosystems/dotnet/build/build_errors.hpp"
#include "ecosystems/dotnet/project/build_report.hpp"
#include "ecosystems/dotnet/run/failure.hpp"
#include "ecosystems/dotnet/run/tree_levels.hpp"
#include "ecosystems/go/bench/bench_decoder.hpp"
#include "ecosystems/go/build/build_log.hpp"
#include "ecosystems/go/failure_parser.hpp"
#include "ecosystems/go/fuzz/fuzz_log.hpp"
#include "ecosystems/go/gotest/gotest_decoder.hpp"
#include "ecosystems/go/run/output_decoder.hpp"
#include "fuzz/target.hpp"
#include "support/chunks.hpp"

namespace assay::fuzz {
namespace {

/// Requires the same account of a stream that comes whole and in pieces.
void require_same_in_chunks(std::string_view stream,
                            std::string (*account_of)(std::string_view, unsigned)) {
  require(account_of(stream, 0) == account_of(stream, 1 + (stream.size() % 23)),
          "the cuts between chunks change nothing");
}

template <class OutputDecoder>
void feed_all(OutputDecoder& decoder, std::string_view stream, unsigned seed) {
  test::feed_in_chunks(stream, seed, [&](std::string_view piece) { decoder.feed(piece); });
}

std::string conclusion_of(const go::OutputDecoder& decoder) {
  return fmt::format(" {} {}", decoder.panicked(), decoder.spoke_too_late());
}

std::string conclusion_of(const go::GotestDecoder& decoder) {
  return fmt::format(" {} {} {}", decoder.saw_test(), decoder.saw_panic(), decoder.remarks());
}

template <class OutputDecoder>
std::string account_of_go_tests(std::string_view stream, unsigned seed) {
  std::string account;
  std::vector<bool> has_ended;
  OutputDecoder decoder([&](const go::Event& event) {
    using enum go::Event::Type;
    has_ended.resize(has_ended.size() + (event.type == started ? 1 : 0));
    require(event.test < std::ssize(has_ended), "an event is of a test that has started");
    if (event.type == ended) {
      require(!has_ended.at(event.test), "a test ends once");
      has_ended.at(event.test) = true;
    }
    account += event.type == output
                   ? std::string(event.text)
                   : fmt::format("<{} {} {} {} {}>", static_cast<int>(event.type), event.test,
                                 event.parent, event.text, name_of(event.verdict));
  });
  feed_all(decoder, stream, seed);
  decoder.finish();
  return account + conclusion_of(decoder);
}

void check_go_test_output(std::string_view stream) {
  require_same_in_chunks(stream, account_of_go_tests<go::OutputDecoder>);
  const go::FailureParser failure_parser(scratch_folder(), scratch_folder(), "/go");
  Node package{.key = "p"};
  const Node test{.key = "TestA", .kind = Kind::test, .parent = &package};
  for (const Reason reason : {Reason::none, Reason::crash, Reason::timeout}) {
    TestResult result{.verdict = reason == Reason::none ? Verdict::failed : Verdict::errored,
                      .reason = reason,
                      .output = std::string(stream)};
    failure_parser.explain(test, result);
  }
}

void check_gotest_output(std::string_view stream) {
  require_same_in_chunks(stream, account_of_go_tests<go::GotestDecoder>);
  go::inputs_in_triage(stream);
}

std::string account_of_go_tools(std::string_view stream, unsigned seed) {
  std::string account;
  go::BenchDecoder benchmarks([&](const go::BenchEvent& event) {
    account += event.type == go::BenchEvent::Type::output
                   ? std::string(event.text)
                   : fmt::format("<{} {} {}>", static_cast<int>(event.type), event.text,
                                 samples_as_json({event.sample}));
  });
  feed_all(benchmarks, stream, seed);
  benchmarks.finish();
  go::FuzzLog search("FuzzA",
                     [&](const FuzzProgress& now) { account += std::to_string(now.executions); });
  feed_all(search, stream, seed);
  search.finish();
  go::BuildLog build([&](const std::string& package, const Result<go::BuiltBinary>& binary) {
    account += package + (binary ? binary->path : binary.error().message);
  });
  feed_all(build, stream, seed);
  return account + search.output() + search.failed_seed() + build.remarks();
}

void check_go_build_script(std::string_view printed) {
  go::ScriptReader reader(scratch_folder());
  std::string package = "p";
  for (std::string_view line : split_lines(printed)) {
    if (consume(line, "@")) {
      package = line;
    } else {
      reader.take(package, line);
    }
  }
  scratch_file("importcfg", "packagefile p=a\n");
  if (const auto script = reader.script("p", scratch_folder())) {
    const auto copy = go::BuildScript::decode(script->encode());
    require(copy && copy->encode() == script->encode(), "a script is kept as it is");
    std::ranges::for_each(script->packages, &go::PackageCalls::sources);
  }
  go::BuildScript::decode(printed);
}

void check_go_tool_output(std::string_view stream) {
  require_same_in_chunks(stream, account_of_go_tools);
  go::place_of_build_error(stream, scratch_folder(), scratch_folder());
}

std::string account_of_gtest(std::string_view stream, unsigned seed) {
  std::string account;
  bool is_running = false;
  cmake::GTestDecoder decoder({.on_start =
                                   [&](std::string_view name) {
                                     require(!is_running, "one test runs at a time");
                                     account += fmt::format("<{}>", name);
                                     is_running = contains(name, ".");
                                     return is_running;
                                   },
                               .on_output = [&](std::string_view bytes) { account += bytes; },
                               .on_end =
                                   [&](const TestResult& result) {
                                     require(std::exchange(is_running, false), "a test ends once");
                                     account += fmt::format("<{} {}>", name_of(result.verdict),
                                                            result.message);
                                   }});
  feed_all(decoder, stream, seed);
  decoder.finish();
  return fmt::format("{} {} {}", account, decoder.has_ended(), decoder.failed_suite());
}

std::string account_of_xml(std::string_view stream, unsigned seed) {
  std::string account;
  cmake::XmlStream xml(
      {.containers = {"TestCase", "Section"},
       .records = {"Expression", "OverallResult"},
       .on_element =
           [&](const pugi::xml_node& each) { account += fmt::format("({})", each.name()); },
       .on_close = [&](std::string_view name) { account += fmt::format("(/{})", name); },
       .on_output = [&](std::string_view bytes) { account += bytes; }});
  feed_all(xml, stream, seed);
  xml.finish();
  return account;
}

void check_cpp_output(std::string_view stream) {
  require_same_in_chunks(stream, account_of_xml);
  cmake::read_catch2_names(stream);
  cmake::read_catch2_listing(stream);
  cmake::read_doctest_listing(stream);
  require_same_in_chunks(stream, account_of_gtest);
  cmake::build_error(stream, cmake::PathResolver(scratch_folder(), {scratch_folder()}));
}

/// The names of a test are the input's first lines.
void check_dotnet_output(std::string_view text) {
  dotnet::build_failure(dotnet::parse_build_errors(text, "/w"));
  dotnet::parse_build_report(text);
  TestResult result{.verdict = Verdict::failed};
  dotnet::describe_failure(result, text, text, "/w");

  auto names = split(text, '\n');
  names.resize(4);
  dotnet::TestCase named{.display_name = std::string(names[3])};
  dotnet::TestCase signed_case = named;
  dotnet::take_full_name(named, names[0], names[1], names[2], {std::string(names[3])});
  dotnet::take_signature(signed_case, names[1], names[2]);
  dotnet::type_before(names[0], names[3]);
  for (const dotnet::TestCase& test : {named, signed_case}) {
    dotnet::groups_of(test);
    dotnet::short_name(test, names[0]);
    dotnet::shows_arguments(test);
  }
}

Strings bodies_in(Framing framing, std::string_view stream, unsigned seed) {
  Strings bodies;
  FrameDecoder decoder(framing, [&](const Result<std::string_view>& body) {
    bodies.emplace_back(body ? *body : body.error().message);
  });
  feed_all(decoder, stream, seed);
  return bodies;
}

void check_frames(std::string_view stream) {
  const unsigned seed = 1 + (stream.size() % 23);
  for (const Framing framing : {Framing::lines, Framing::headers, Framing::counted}) {
    require(bodies_in(framing, stream, 0) == bodies_in(framing, stream, seed),
            "the cuts between chunks change nothing");
    require(framing == Framing::lines ||
                bodies_in(framing, framed(framing, stream), seed) == Strings{std::string(stream)},
            "a body comes out as it went in");
  }
}

}  // namespace

Targets output_targets() {
  return {
      {"go_test_output",
       check_go_test_output,
       {},
       {"\x16=== RUN   TestA\n\x16=== RUN   TestA/b\n\x16=== PAUSE TestA/b\n\x16=== NAME  TestA\n"
        "\x16=== CONT  TestA/b\n    a_test.go:3: got 1\n        want 2\n"
        "\x16    --- FAIL: TestA/b (0.00s)\n\x16--- PASS: TestA (0.00s)\n\x16PASS\n",
        "\x16=== RUN   TestA\n\x16--- FAIL: TestA (0s)\npanic: no [recovered]\n\ngoroutine 6 "
        "[running]:\ntesting.tRunner.func1()\n\t/go/testing.go:1 "
        "+0x1\np.TestA(0x1)\n\ta_test.go:9\n",
        "    a_test.go:5: \n        \tError Trace:\t/a_test.go:5\n        \tError:      \tNot "
        "equal: \n        \t            \texpected: 1\n        \t            \tactual  : 2\n",
        "got:\n1\nwant:\n2\nWARNING: DATA RACE\nfatal error: x\nSIGQUIT: quit\n"}},
      {"gotest_output", check_gotest_output, {}, {R"({"Action":"run","Test":"TestA"}
{"Action":"run","Test":"TestA/b"}
{"Action":"pause","Test":"TestA/b"}
{"Action":"cont","Test":"TestA/b"}
{"Action":"output","Test":"TestA/b","Output":"panic: no\n"}
{"Action":"skip","Test":"TestA/b"}
{"Action":"fail","Test":"TestA","Elapsed":0.5}
{"Action":"build-output","Output":"# p\n"}
  file: testdata/fuzz/FuzzA/b
  input: {1}
)"}},
      {"go_tool_output",
       check_go_tool_output,
       {},
       {"goos: linux\n\x16=== RUN   BenchmarkA\nBenchmarkA\nBenchmarkA-2 \t 10\t 5.5 ns/op\t 1 "
        "B/op\n\x16=== NAME  \n\x16--- FAIL: BenchmarkA-2\n\x16PASS\n",
        "fuzz: elapsed: 3s, execs: 10 (3/sec), new\n--- FAIL: FuzzA (1s)\n    --- FAIL: FuzzA\n"
        "        testing.go:1: panic: no\nfailure while testing seed corpus entry: FuzzA/b\n",
        R"({"Action":"output","Package":"p","Output":"/t/go-build1/p.test\u0000-test.v\u0000ok"}
{"Action":"pass","Package":"p"}
{"Action":"build-output","ImportPath":"q","Output":"# q\n./a.go:1:2: no\n"}
{"Action":"fail","Package":"q","FailedBuild":"q"}
./a.go:1:2: no
)"}},
      {"go_build_script", check_go_build_script, {}, {R"(cd .
cat >$WORK/importcfg << 'EOF' # internal
EOF
/go/compile -o $WORK/b1/a -importcfg $WORK/importcfg ./a.go "./b c.go"
/go/vet $WORK/importcfg
@p.test
/go/compile -o $WORK/b2/a $WORK/importcfg
GOROOT='/go' /go/link -o $WORK/p.test -importcfg $WORK/importcfg
)"}},
      {"cpp_output",
       check_cpp_output,
       {},
       {"[==========] Running 2 tests\n[----------] Global test environment set-up.\n"
        "[----------] 2 tests from A\na.cpp:1: Failure\n[ RUN      ] A.b\n[  SKIPPED ] A.b (0 ms)\n"
        "[ RUN      ] A.c\nx[       OK ] A.c (0 ms)\n[==========] 2 tests ran.\n",
        "<?xml v?>\n<TestCase name='a>b'>\n  x <b\n  <Expression><a/></Expression>\n</TestCase>",
        "[1/2] Building\nFAILED: a.o\nc++ a.cpp\na.cpp:1:2: error: \x1b[1mno\nCMake Error at "
        "a:3\n"}},
      {"dotnet_output",
       check_dotnet_output,
       {},
       {"Shop.Cart`1+Inner(1,\"a.b\").Adds(2)\nShop.Cart`1+Inner(1,\"a.b\")\nAdds(System.Int32)\n"
        "Adds(2)",
        "/w/A.cs(1,2): error CS1: no [/w/A.csproj::TargetFramework=net10.0]\nproject=/w/A.csproj\n"
        "frameworks=a b\nrunSettings=..\\a\nitem=/w/obj/a\nintermediate=/w/obj/\n",
        "Expected: 1\nActual:   2\n   at A.B() in /w/A.cs:line 3\n1)  at A.C()\n"}},
      {"frames",
       check_frames,
       {},
       {"Content-Length: 2\r\nContent-Type: a\r\n\r\n{}content-length:0\n\n", "\x02{}\x81\x01"}},
  };
}

}  // namespace assay::fuzz
