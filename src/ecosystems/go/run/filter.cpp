#include "ecosystems/go/run/filter.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <unordered_set>

#include "base/text/regex.hpp"
#include "ecosystems/go/scan/names.hpp"
#include "model/tree/declaration.hpp"

namespace assay::go {
namespace {

/// Linux refuses an argument over 128 KiB.
constexpr std::size_t k_max_argument = std::size_t{96} << 10;
/// For patterns that Go compiles again for each name.
constexpr std::size_t k_max_recompiled = std::size_t{4} << 10;
constexpr std::size_t k_max_alternatives = 32;

bool is_function(const Node& test) {
  return test.parent->parent == nullptr ||
         (test.kind == Kind::fuzz && test.parent->kind == Kind::group);
}

/// Its `name_levels`, as patterns.
Strings levels_of(const Node& test) {
  Strings levels = name_levels(test);
  std::ranges::transform(levels, levels.begin(), regex_literal);
  // Go numbers a method that a namesake of its suite has too.
  if (const Node& method = function_of(test); !is_function(method)) {
    levels.at(1) += "(?:#01)?";
  }
  return levels;
}

std::string any_of(const Strings& names) {
  return names.size() == 1 ? "^" + names[0] + "$" : "^(?:" + join(names, "|") + ")$";
}

enum class Names : std::uint8_t { exact, with_namesakes };

class Pattern {
 public:
  Pattern(const Nodes& tests, Names names, NameFilter own = {})
      : m_names(names), m_own(std::move(own)) {
    std::ranges::for_each(tests, [this](const Node* test) { add(*test); });
  }

  void add(const Node& test) {
    Strings levels = levels_of(test);
    std::string last = std::move(levels.back());
    levels.pop_back();
    if (m_names == Names::with_namesakes && stands_for_namesakes(test)) {
      last += R"((?:#\d+)?)";
    }
    const std::size_t depth = levels.size();
    const std::size_t prefix_size = join(levels, "$/^").size();
    for (const std::string& tail :
         m_own.run().empty() ? Strings{""} : m_own.tails_below(name_levels(test))) {
      const auto [entry, is_new] = m_alternatives.try_emplace({depth, levels, tail});
      m_size += last.size() + 1 + (is_new ? prefix_size + tail.size() + 10 : 0);
      entry->second.push_back(last);
    }
  }

  [[nodiscard]] bool is_single() const { return m_alternatives.size() == 1; }
  [[nodiscard]] bool is_small() const { return m_size <= k_max_recompiled; }

  [[nodiscard]] bool fits() const {
    if (m_alternatives.size() == 1) {
      return m_size * (m_alternatives.begin()->first.depth + 1) <= k_max_argument;
    }
    return m_alternatives.size() <= k_max_alternatives && is_small();
  }

  [[nodiscard]] std::string exact() const {
    Strings alternatives;
    for (const auto& [prefix, names] : m_alternatives) {
      std::string alternative;
      for (const std::string& level : prefix.levels) {
        alternative += any_of({level}) + "/";
      }
      alternatives.push_back(alternative + any_of(names) + prefix.tail);
    }
    return join(alternatives, "|");
  }

  /// For one alternative: the same expression at each level, which Go compiles only once. It also
  /// admits the names of one level at another.
  [[nodiscard]] std::string uniform() const {
    const auto& [prefix, names] = *m_alternatives.begin();
    Strings all = prefix.levels;
    all.insert(all.end(), names.begin(), names.end());
    return join(Strings(prefix.depth + 1, any_of(all)), "/") + prefix.tail;
  }

 private:
  /// What comes before and after the level of the tests' own names.
  struct Frame {
    std::size_t depth = 0;
    Strings levels;
    std::string tail;

    auto operator<=>(const Frame&) const = default;
  };

  Names m_names;
  NameFilter m_own;
  /// The last levels, by their frames. Shallow ones come first, because the first
  /// alternative that matches in part keeps Go from skipping.
  std::map<Frame, Strings> m_alternatives;
  std::size_t m_size = 0;
};

/// Calls `visit(test, sibling)` for each sibling that a pattern for one of `tests` also matches
/// and that is not among them: `a/b` beside `a`.
template <class Visit>
void for_each_shadowed(const Nodes& tests, Visit visit) {
  std::map<std::pair<const Node*, std::string_view>, const Node*> by_key;
  std::set<const Node*> parents;
  for (const Node* test : tests) {
    by_key.emplace(std::pair(test->parent, std::string_view(test->key)), test);
    parents.insert(test->parent);
  }
  for (const Node* parent : parents) {
    for (const Node* sibling : parent->children) {
      const std::string_view key = sibling->key;
      for (auto slash = key.find('/'); slash != key.npos; slash = key.find('/', slash + 1)) {
        const auto test = by_key.find({parent, key.substr(0, slash)});
        if (test != by_key.end() && !by_key.contains({parent, key})) {
          visit(*test->second, *sibling);
        }
      }
    }
  }
}

}  // namespace

Strings name_levels(const Node& test) {
  const bool is_whole = is_function(test) || test.kind == Kind::bench;
  Strings levels = is_whole ? Strings() : name_levels(*test.parent);
  const std::string name = test.kind == Kind::bench ? benchmark_name(test) : go_name(test);
  for (const auto level : split(name, '/')) {
    levels.emplace_back(level);
  }
  return levels;
}

bool stands_for_namesakes(const Node& test) {
  return test.parent->kind != Kind::group && test.declaration != nullptr &&
         !test.declaration->has_namesakes;
}

std::size_t filter_capacity(const Nodes& tests, const NameFilter& own) {
  Pattern pattern({}, Names::with_namesakes, own);
  std::size_t count = 0;
  for (; count < tests.size(); ++count) {
    if (pattern.add(*tests[count]); !pattern.fits()) {
      break;
    }
  }
  return std::max<std::size_t>(count, 1);
}

std::string run_pattern(const Nodes& tests, const NameFilter& own) {
  const Pattern pattern(tests, Names::with_namesakes, own);
  return pattern.is_small() || !pattern.is_single() ? pattern.exact() : pattern.uniform();
}

std::string single_run_pattern(const Nodes& tests, const NameFilter& own) {
  std::array<std::set<std::string>, 2> names;
  for (const Node* test : tests) {
    const Strings levels = levels_of(function_of(*test));
    for (std::size_t depth = 0; depth < levels.size(); ++depth) {
      names.at(depth).insert(levels[depth]);
    }
  }
  if (names[0].size() == 1) {
    return run_pattern(tests, own);
  }
  const std::string functions = any_of({names[0].begin(), names[0].end()});
  return names[1].empty() ? functions
                          : functions + "/" + any_of({names[1].begin(), names[1].end()});
}

std::string seeds_pattern(const Nodes& tests) {
  std::set<std::string> functions;
  std::set<std::string> seeds;
  for (const Node* test : tests) {
    const Node& target = function_of(*test);
    functions.insert({levels_of(target).front(), levels_of(*target.parent).front()});
    // Every name but that of a method, which starts with Test, F_ or X_.
    seeds.insert(test == &target ? "(?:[^TFX]|T[^e]|[FX][^_]).*" : levels_of(*test).at(1));
  }
  return any_of({functions.begin(), functions.end()}) + "/" + any_of({seeds.begin(), seeds.end()});
}

std::string skip_pattern(const Batch& batch, const NameFilter& own) {
  const Pattern skipped(batch.fatal, Names::exact);
  Pattern with_shadowed = skipped;
  for_each_shadowed(batch.tests, [&](const Node& test, const Node& sibling) {
    if (test.children.empty()) {
      with_shadowed.add(sibling);
    }
  });
  // Running neighbours is quicker than matching each name against a long list.
  const std::string pattern = (with_shadowed.is_small() ? with_shadowed : skipped).exact();
  return pattern + (pattern.empty() || own.skip().empty() ? "" : "|") + own.skip();
}

}  // namespace assay::go
