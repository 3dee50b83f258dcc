#include "ecosystems/cmake/frameworks/benchmark/scanner.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "ecosystems/cmake/project/tokens.hpp"

namespace assay::cmake {
namespace {

class BenchmarkScanner {
 public:
  explicit BenchmarkScanner(std::string_view text) {
    Tokens tokens(text);
    for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next()) {
      m_words.push_back({token, tokens.line()});
    }
    find_blocks();
  }

  std::vector<Declaration> scan() {
    for (std::size_t index = 0; index < m_words.size(); ++index) {
      if (at(index + 1) == "(") {
        take_call(index);
      }
    }
    for (Declaration& each : m_found) {
      const std::string_view name = std::string_view(each.key).substr(each.key.rfind(':') + 1);
      if (const auto function = m_functions.find(name); function != m_functions.end()) {
        each.line = m_words[function->second].line;
        each.end_line = m_words[function->second].end_line;
      }
    }
    return std::move(m_found);
  }

 private:
  struct Word {
    std::string_view text;
    int line = 0;
    /// Of the first block after it.
    int end_line = 0;
    /// A block opens before its statement ends.
    bool starts_body = false;
  };

  [[nodiscard]] std::string_view at(std::size_t index) const {
    return index < m_words.size() ? m_words[index].text : "";
  }

  void find_blocks() {
    std::vector<int> ends;
    const int last_line = m_words.empty() ? 0 : m_words.back().line;
    Word next{.end_line = last_line};
    for (Word& word : std::views::reverse(m_words)) {
      word.end_line = next.end_line;
      word.starts_body =
          word.text == "{" || (next.starts_body && !is_one_of(word.text, {"}", ";"}));
      if (word.text == "}") {
        word.end_line = ends.emplace_back(word.line);
      } else if (word.text == "{") {
        word.end_line = ends.empty() ? last_line : ends.back();
        ends.resize(ends.size() - (ends.empty() ? 0 : 1));
      }
      next = word;
    }
  }

  /// A name with its namespaces, and nothing if a word is not there.
  [[nodiscard]] std::string name_at(std::size_t index) const {
    std::string name;
    for (; at(index) == ":" || !leading_word(at(index)).empty(); ++index) {
      name += at(index);
    }
    return name;
  }

  void take_call(std::size_t index) {
    const std::string first = name_at(index + 2);
    const int line = m_words[index].line;
    if (is_one_of(at(index), {"BENCHMARK_F", "BENCHMARK_DEFINE_F"}) && at(index + 3) == ",") {
      add(first + "/" + name_at(index + 4), line, m_words[index].end_line);
    } else if (is_one_of(at(index), {"BENCHMARK", "BENCHMARK_CAPTURE", "BENCHMARK_TEMPLATE",
                                     "BENCHMARK_TEMPLATE1", "BENCHMARK_TEMPLATE2"})) {
      add(first, line, line);
    } else if (first.ends_with("State") && m_words[index].starts_body) {
      m_functions.emplace(at(index), index);
    }
  }

  void add(std::string key, int line, int end_line) {
    if (!key.empty() && m_keys.insert(key).second) {
      m_found.push_back({.key = std::move(key),
                         .kind = Kind::bench,
                         .line = line,
                         .end_line = end_line,
                         .covers_children = true});
    }
  }

  std::vector<Word> m_words;
  /// Where those that take a State start.
  std::map<std::string_view, std::size_t> m_functions;
  std::vector<Declaration> m_found;
  std::set<std::string> m_keys;
};

}  // namespace

std::vector<Declaration> scan_benchmarks(std::string_view text) {
  // Catch2 has a BENCHMARK too.
  return contains(text, "BENCHMARK") && contains(text, "benchmark") && !contains(text, "catch2/")
             ? BenchmarkScanner(text).scan()
             : std::vector<Declaration>();
}

}  // namespace assay::cmake
