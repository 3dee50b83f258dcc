// Every decoder of a stream gives the same events however the stream is cut into chunks. The inputs
// are seeded jumbles of what each decoder looks for, so most of them are malformed.
#include <gmock/gmock.h>
#include <set>

#include "base/text/frames.hpp"
#include "ecosystems/cmake/ctest/output_match.hpp"
#include "ecosystems/cmake/frameworks/gtest/decoder.hpp"
#include "ecosystems/go/bench/bench_decoder.hpp"
#include "ecosystems/go/build/build_log.hpp"
#include "ecosystems/go/fuzz/fuzz_log.hpp"
#include "ecosystems/go/gotest/gotest_decoder.hpp"
#include "support/chunks.hpp"
#include "support/sandbox.hpp"

namespace assay::test {
namespace {

constexpr std::size_t k_mebibyte = std::size_t{1} << 20;

/// Decodes an input that is cut by a seed, and gives all that came of it as text.
using Decode = std::function<std::string(std::string_view input, unsigned cuts)>;

std::string jumble(const Strings& phrases, unsigned seed) {
  static const Strings noise{"\n", "\r\n", "\r", "x", " ", "é", "\xFF", std::string(1, '\0')};
  std::mt19937 random(seed);
  std::string text;
  for (auto left = random() % 40; left > 0; --left) {
    const Strings& from = random() % 5 == 0 ? noise : phrases;
    const std::string& phrase = from[random() % from.size()];
    text += phrase.substr(0, random() % 8 == 0 ? random() % phrase.size() : phrase.size());
  }
  return text;
}

/// `signs` must each come out of some input, which shows that the jumbles reach those events.
void expect_same_however_cut(const Decode& decode, const Strings& phrases, const Strings& signs) {
  std::set<std::string> unseen(signs.begin(), signs.end());
  for (unsigned seed = 0; seed < (is_full_run() ? 20'000 : 300); ++seed) {
    const std::string input = jumble(phrases, seed);
    const std::string whole = decode(input, 0);
    std::erase_if(unseen, [&](const std::string& sign) { return contains(whole, sign); });
    for (const unsigned cuts : {1U, 2 + (seed % 7), 9 + (seed % 90)}) {
      ASSERT_EQ(decode(input, cuts), whole)
          << "cuts " << cuts << " of " << testing::PrintToString(input);
    }
  }
  EXPECT_THAT(unseen, testing::IsEmpty());
}

/// Decoders bound their memory, so they treat lines past some length apart.
void expect_same_for_long_lines(const Decode& decode, const std::string& start,
                                const std::string& end) {
  for (const std::size_t size :
       {k_mebibyte - start.size(), 3 * k_mebibyte / 2, 9 * k_mebibyte / 2}) {
    const std::string input = fmt::format("{}{}{}", start, std::string(size, 'x'), end);
    const std::string whole = decode(input, 0);
    for (const unsigned cuts : {65'536U, 3'000'000U}) {
      ASSERT_TRUE(decode(input, cuts) == whole) << "cuts " << cuts << " of " << size << " bytes";
    }
  }
}

/// Output may come in any pieces, so those of one test are joined.
struct GoTranscript {
  void operator()(const go::Event& event) {
    const bool is_output = event.type == go::Event::Type::output;
    if (!is_output || speaker != event.test) {
      text += fmt::format("<{} {} {} {} {}>", static_cast<int>(event.type), event.test,
                          event.parent, name_of(event.verdict), format_duration(event.duration));
    }
    speaker = is_output ? std::optional(event.test) : std::nullopt;
    text += event.text;
  }

  std::string text;
  std::optional<int> speaker;
};

std::string_view name_or_none(std::optional<Verdict> verdict) {
  return verdict ? name_of(*verdict) : "none";
}

/// `~` stands for the byte that starts a line of Go's testing package.
Strings with_go_markers(Strings phrases) {
  for (std::string& phrase : phrases) {
    phrase = replace_all(phrase, "~", "\x16");
  }
  return phrases;
}

TEST(Chunking, OfGoTests) {
  const Decode decode = [](std::string_view input, unsigned cuts) {
    GoTranscript transcript;
    go::OutputDecoder decoder(std::ref(transcript));
    feed_in_chunks(input, cuts, [&](std::string_view bytes) { decoder.feed(bytes); });
    decoder.finish();
    return fmt::format("{}<ends {} {} {}>", transcript.text, name_or_none(decoder.conclusion()),
                       decoder.panicked(), decoder.spoke_too_late());
  };
  expect_same_however_cut(
      decode,
      with_go_markers(
          {"~=== RUN   A\n", "~=== RUN   A/b\n", "~=== PAUSE A\n", "~=== CONT  A\n",
           "~=== NAME  A\n", "~--- PASS: A (0.00s)\n", "~--- FAIL: A (0.00s)\n",
           "~    --- SKIP: A/b (0.00s)\n", "~PASS\n", "~",
           "~--- FAIL: A (0.00s)\npanic: p\n\ngoroutine 7 [running]:\ntesting.tRunner.func1()\n"}),
      {"<1 0", "<2 0", "<4 0 -1 failed", "skipped", "<ends passed", "<ends none 0"});
  expect_same_for_long_lines(decode, "\x16=== RUN   A", "\n\x16PASS\n");
}

TEST(Chunking, OfGotest) {
  const Decode decode = [](std::string_view input, unsigned cuts) {
    GoTranscript transcript;
    go::GotestDecoder decoder(std::ref(transcript));
    feed_in_chunks(input, cuts, [&](std::string_view bytes) { decoder.feed(bytes); });
    decoder.finish();
    return fmt::format("{}<ends {} {}>{}", transcript.text, decoder.saw_test(), decoder.saw_panic(),
                       decoder.remarks());
  };
  const auto line = [](std::string_view action, std::string_view more = "") {
    return fmt::format("{{\"Action\":\"{}\",\"Test\":\"A\"{}}}\n", action, more);
  };
  expect_same_however_cut(
      decode,
      {line("run"), line("pause"), line("cont"), line("pass", R"(,"Elapsed":1.5)"), line("fail"),
       line("output", R"(,"Output":"é\n")"), "panic: p\n"},
      {"passed 1.5s", "failed", "<3 0", "<ends true true>"});
}

TEST(Chunking, OfGoBenchmarks) {
  const Decode decode = [](std::string_view input, unsigned cuts) {
    std::string text;
    go::BenchDecoder decoder([&](const go::BenchEvent& event) {
      text += fmt::format("<{} {} x{}>{}", static_cast<int>(event.type), name_of(event.verdict),
                          event.sample.iterations, event.text);
    });
    feed_in_chunks(input, cuts, [&](std::string_view bytes) { decoder.feed(bytes); });
    decoder.finish();
    return fmt::format("{}<ends {}>", text, name_or_none(decoder.conclusion()));
  };
  expect_same_however_cut(
      decode,
      with_go_markers({"~=== RUN   BenchmarkA\n", "BenchmarkA\n", "BenchmarkA-2 \t 7\t 3.5 ns/op\n",
                       "~=== NAME  \n", "~--- FAIL: BenchmarkA-2\n", "goos: linux\n", "~PASS\n",
                       "~"}),
      {" x7>", "failed", "<ends passed>"});
  expect_same_for_long_lines(decode, "\x16=== RUN   BenchmarkA\n\x16=== RUN   ",
                             "BenchmarkA \t 7\t 3.5 ns/op\n\x16=== NAME  \n");
}

TEST(Chunking, OfGoFuzzing) {
  const Decode decode = [](std::string_view input, unsigned cuts) {
    std::string text;
    go::FuzzLog log("FuzzA", [&](const FuzzProgress& search) {
      text += fmt::format("<{}>", search.executions);
    });
    feed_in_chunks(input, cuts, [&](std::string_view bytes) { log.feed(bytes); });
    log.finish();
    return fmt::format("{}<ends {} {}>{}", text, name_or_none(log.verdict()), log.failed_seed(),
                       log.output());
  };
  expect_same_however_cut(
      decode,
      with_go_markers({"fuzz: elapsed: 3s, execs: 900 (300/sec)\n", "~--- FAIL: FuzzA (3.50s)\n",
                       "[FuzzA] ", "    --- FAIL: FuzzA (0.00s)\n",
                       "        testing.go:1: panic: p\n", "            goroutine 7\n",
                       "failure while testing seed corpus entry: FuzzA/s\n"}),
      {"<900>", "<ends failed s>", "panic: p\n\ngoroutine"});
  expect_same_for_long_lines(decode, "fuzz: ", "\n--- FAIL: FuzzA (3.50s)\n");
}

TEST(Chunking, OfGoBuilds) {
  const Decode decode = [](std::string_view input, unsigned cuts) {
    std::string text;
    go::BuildLog log([&](const std::string& package, const Result<go::BuiltBinary>& binary) {
      text +=
          fmt::format("<{} {}>", package,
                      binary ? binary->path + join(binary->flags, " ") : binary.error().message);
    });
    feed_in_chunks(input, cuts, [&](std::string_view bytes) { log.feed(bytes); });
    return text + log.remarks();
  };
  const auto line = [](std::string_view action, std::string_view more = "") {
    return fmt::format("{{\"Action\":\"{}\",\"Package\":\"p\"{}}}\n", action, more);
  };
  expect_same_however_cut(
      decode,
      {line("output", R"(,"Output":"/go-build1/p.test\u0000ok\n")"), line("pass"), line("fail"),
       line("build-output", R"(,"ImportPath":"q","Output":"# q\nbroken\n")"),
       line("fail", R"(,"FailedBuild":"q")"), "go: a remark\n"},
      {"<p go-build1/p.test>", "<p broken>", "go: a remark"});
}

TEST(Chunking, OfGoogleTest) {
  const Decode decode = [](std::string_view input, unsigned cuts) {
    std::string text;
    cmake::GTestDecoder decoder({[&](std::string_view name) {
                                   text += fmt::format("<{}>", name);
                                   return name.starts_with("S.");
                                 },
                                 [&](std::string_view bytes) { text += bytes; },
                                 [&](const TestResult& result) {
                                   text += fmt::format("<{} {}>", name_of(result.verdict),
                                                       result.message);
                                 }});
    feed_in_chunks(input, cuts, [&](std::string_view bytes) { decoder.feed(bytes); });
    decoder.finish();
    return fmt::format("{}<ends {} {}>", text, decoder.has_ended(), decoder.suite_between_tests());
  };
  expect_same_however_cut(
      decode,
      {"[ RUN      ] S.A\n", "[ RUN      ] Other\n", "[       OK ] S.A (0 ms)\n",
       "[  FAILED  ] S.A\n", "[  SKIPPED ] S.A\n", "[----------] 1 test from S\n",
       "[==========] 1 test ran.\n", "f:1: Failure\n", "["},
      {"<passed", "<failed", "<skipped", "<errored", "<ends true"});
  expect_same_for_long_lines(decode, "[ RUN      ] S.", "[ RUN      ] S.A\n[       OK ] S.A\n");
}

TEST(Chunking, OfOutputThatCTestMatches) {
  const auto matching = [](const Strings& patterns) -> Decode {
    return [patterns](std::string_view input, unsigned cuts) {
      cmake::OutputMatch match = cmake::OutputMatch::compile(patterns).value();
      feed_in_chunks(input, cuts, [&](std::string_view bytes) { match.feed(bytes); });
      return match.finish().value_or("none");
    };
  };
  expect_same_however_cut(matching({"^a\nb", "a\r\nb", "b\n\n$"}), {"a\r\n", "a\r", "b", "\r\n"},
                          {"^a\nb", "a\r\nb", "$", "none"});
  expect_same_for_long_lines(matching({"ax*b"}), "a", "b");
}

TEST(Chunking, OfFramesInEachFraming) {
  for (const Framing framing : {Framing::lines, Framing::headers, Framing::counted}) {
    const Decode decode = [&](std::string_view input, unsigned cuts) {
      std::string text;
      FrameDecoder decoder(framing, [&](const Result<std::string_view>& body) {
        text += fmt::format("<{}>", body ? *body : body.error().message);
      });
      feed_in_chunks(input, cuts, [&](std::string_view bytes) { decoder.feed(bytes); });
      return text;
    };
    expect_same_however_cut(
        decode,
        {framed(framing, "one"), framed(framing, ""), framed(framing, std::string(300, 'y')),
         "\r\n\r\n", "Content-Length: 2\n\n"},
        {"<one>", "<>", "yyy>"});
    expect_same_for_long_lines(decode, framed(framing, "one"), framed(framing, "two"));
  }
}

TEST(Chunking, OfExcerpts) {
  const Decode decode = [](std::string_view input, unsigned cuts) {
    Excerpt excerpt(20);
    feed_in_chunks(input, cuts, [&](std::string_view bytes) { excerpt.append(bytes); });
    return excerpt.text();
  };
  expect_same_however_cut(decode, {"one", "two\n", "three"}, {"left out"});
}

}  // namespace
}  // namespace assay::test
