#include "engine/flaky/cause_search.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "model/run/run_options.hpp"

namespace assay {
namespace {

/// How long to look for a run that differs from the first. 300 clean runs rule out a rate of 1%.
struct Patience {
  int attempts;
  std::size_t runs_alone_for_each;
};
constexpr Patience k_after_a_pass{38, 8};
constexpr Patience k_after_a_failure{10, 4};

constexpr std::size_t k_runs_for_a_rate = 200;
constexpr Duration k_time_for_a_rate = std::chrono::seconds(15);
constexpr std::size_t k_runs_for_a_turn = 100;
constexpr std::size_t k_max_culprits = 8;

/// A proof without one exception takes what is left of `k_usual_runs`, within these bounds. With
/// the two runs that began the search, chance gives the shortest once in 30,000 times.
constexpr std::size_t k_shortest_proof = 13;
constexpr std::size_t k_longest_proof = 20;
constexpr std::size_t k_usual_runs = 25;
/// Any other must be this unlikely at every rate of chance.
constexpr double k_doubt = 1e-7;
constexpr std::size_t k_max_proof_runs = 1000;

/// For culprits that only sometimes have their effect.
constexpr std::size_t k_sightings = 5;
constexpr std::size_t k_max_sighting_runs = 40;
constexpr double k_risk_of_a_miss = 0.02;
constexpr double k_highest_trusted_rate = 0.9;

/// The runs with some company, and those of them that ended otherwise than the test does alone.
struct Effect {
  std::size_t runs = 0;
  std::size_t hits = 0;
  std::size_t hits_in_turn = 0;
};

/// How likely chance, at the rate that suits it best, is to put every hit in the runs with company.
double likelihood_of(const Effect& effect, std::size_t runs_alone) {
  const auto runs = static_cast<double>(effect.runs);
  const auto hits = static_cast<double>(effect.hits);
  const double all = runs + static_cast<double>(runs_alone);
  double ways = 1;
  for (std::size_t index = 0; index < effect.hits; ++index) {
    ways *= (runs - static_cast<double>(index)) / static_cast<double>(index + 1);
  }
  return ways * std::pow(hits / all, hits) * std::pow(1 - hits / all, all - hits);
}

Strings joined(Strings first, const Strings& second) {
  append(first, second);
  return first;
}

class CauseSearch {
 public:
  CauseSearch(Trials& trials, SearchStart start) : m_trials(trials), m_start(start) {
    m_finding.alone = start.alone;
    m_finding.runs = start.alone.runs;
  }

  Task<Finding> run() {
    if (m_finding.alone.runs == 0) {
      co_await run_alone(1);
    }
    const Patience patience = fails_alone() ? k_after_a_failure : k_after_a_pass;
    m_trials.announce(fails_alone() ? "It failed alone. Looking for a run in which it passes"
                                    : "It passed alone. Looking for a run in which it fails");
    for (int attempt = 0; attempt < patience.attempts && can_go_on(); ++attempt) {
      const bool is_explained = co_await try_company(company_for(attempt));
      if (is_explained) {
        co_return m_finding;
      }
      co_await run_alone(can_go_on() ? patience.runs_alone_for_each : 0);
    }
    if (m_finding.alone.is_mixed()) {
      m_trials.announce("It both passes and fails alone. Measuring how often");
      co_await run_alone(k_runs_for_a_rate - std::min(m_finding.alone.runs, k_runs_for_a_rate),
                         k_time_for_a_rate);
    }
    co_return without_proof();
  }

 private:
  [[nodiscard]] bool fails_alone() const { return m_finding.alone.failures > 0; }
  [[nodiscard]] bool can_go_on() const {
    return !m_trials.is_over() && !m_finding.alone.is_mixed();
  }

  [[nodiscard]] Company company_for(int attempt) const {
    constexpr int k_cycle = 8;
    if (attempt == 0 && m_start.telling_seed) {
      return {.extent = Company::Extent::project, .seed = m_start.telling_seed};
    }
    attempt -= m_start.telling_seed ? 1 : 0;
    if (attempt % k_cycle == k_cycle - 1 && m_start.has_neighbours) {
      return {.extent = Company::Extent::ecosystem};
    }
    const int seed = Shuffle{m_start.seed, true}.seed_of_round(static_cast<std::size_t>(attempt));
    return {.extent = Company::Extent::project,
            .seed = attempt % 4 == 0 ? std::nullopt : std::optional(seed)};
  }

  /// Whether its runs alone ended one way until other tests had run, and the other way ever since.
  [[nodiscard]] bool has_turned_for_good() const {
    const FailureRate before = m_alone_before_effect.value_or(m_finding.alone);
    const std::size_t runs = m_finding.alone.runs - before.runs;
    return runs >= k_runs_for_a_turn && !before.is_mixed() &&
           m_finding.alone.failures - before.failures == (before.failures == 0 ? runs : 0);
  }

  Finding without_proof() {
    if (m_finding.alone.is_mixed() || m_finding.culprits.empty()) {
      const Cause constant = fails_alone() ? Cause::always_fails : Cause::not_reproduced;
      m_finding.cause = m_finding.alone.is_mixed() ? Cause::chance : constant;
      if (has_turned_for_good()) {
        m_finding.cause = Cause::undecided;
      }
      m_finding.culprits.clear();
      m_finding.seed.reset();
    } else {
      m_finding.cause = Cause::undecided;
    }
    return m_finding;
  }

  Task<> run_alone(std::size_t count, Duration limit = {}) {
    if (count > 0 && !m_trials.is_over()) {
      const FailureRate rate = co_await m_trials.run_alone(count, limit);
      m_finding.alone.runs += rate.runs;
      m_finding.alone.failures += rate.failures;
      m_finding.runs += rate.runs;
    }
  }

  /// Gives the other tests, if the run ended otherwise than the test does alone.
  Task<std::optional<Strings>> run_with(Company company, Effect& effect) {
    const std::optional<int> seed = company.seed;
    const std::optional<Observation> seen = co_await m_trials.run_with(std::move(company));
    if (!seen) {
      co_return std::nullopt;
    }
    ++m_finding.runs;
    ++effect.runs;
    FailureRate& rate = seen->others.empty() ? m_finding.alone : m_finding.together;
    const bool is_hit = seen->has_failed != fails_alone();
    ++rate.runs;
    rate.failures += seen->has_failed ? 1 : 0;
    if (!is_hit || seen->others.empty()) {
      co_return std::nullopt;
    }
    ++effect.hits;
    effect.hits_in_turn += seen->has_followed_all ? 1 : 0;
    m_finding.culprits = seen->others;
    m_finding.seed = seed;
    co_return seen->others;
  }

  Task<bool> try_company(Company company) {
    Effect effect;
    const std::optional<Strings> others = co_await run_with(company, effect);
    if (!others) {
      co_return false;
    }
    m_trials.announce(fmt::format("It {} with {}. Narrowing those down",
                                  fails_alone() ? "passed" : "failed",
                                  count_of(others->size(), "other test")));
    m_alone_before_effect = m_finding.alone;
    m_seed = company.seed;
    m_tries = 1;
    const bool is_proven = co_await narrow_and_prove(*others);
    if (is_proven) {
      co_return true;
    }
    for (std::size_t run = 0; run < k_max_sighting_runs && effect.hits < k_sightings && can_go_on();
         ++run) {
      co_await run_with(company, effect);
      co_await run_alone(2);
    }
    if (effect.hits < k_sightings || !can_go_on()) {
      co_return false;
    }
    const double rate = std::min(k_highest_trusted_rate, static_cast<double>(effect.hits) /
                                                             static_cast<double>(effect.runs));
    m_tries = static_cast<std::size_t>(std::ceil(std::log(k_risk_of_a_miss) / std::log(1 - rate)));
    m_trials.announce(
        fmt::format("That happens only sometimes. Trying each part up to {} times", m_tries));
    co_return co_await narrow_and_prove(*others);
  }

  Task<bool> has_effect(Strings tests, Effect& effect) {
    const Company company{.tests = std::move(tests), .seed = m_seed};
    effect = {};
    for (std::size_t run = 0; run < m_tries && effect.hits == 0 && can_go_on(); ++run) {
      co_await run_with(company, effect);
    }
    co_return effect.hits > 0;
  }

  /// The last of the fewest leading suspects that still have the effect is a culprit. Any more of
  /// them are among those before it.
  Task<bool> narrow_and_prove(Strings suspects) {
    Strings culprits;
    Effect effect;
    while (culprits.size() < k_max_culprits && can_go_on()) {
      for (std::size_t too_few = 0; suspects.size() - too_few > 1 && can_go_on();) {
        const std::size_t middle = (too_few + suspects.size()) / 2;
        Strings leading(suspects.begin(), suspects.begin() + static_cast<std::ptrdiff_t>(middle));
        const bool is_enough = co_await has_effect(joined(leading, culprits), effect);
        if (is_enough) {
          suspects = std::move(leading);
        } else {
          too_few = middle;
        }
      }
      culprits.insert(culprits.begin(), suspects.back());
      suspects.pop_back();
      const bool is_all = co_await has_effect(culprits, effect);
      if (is_all) {
        co_await drop_bystanders(culprits);
        co_return co_await prove(std::move(culprits), m_tries == 1 ? effect : Effect());
      }
      if (suspects.empty()) {
        break;
      }
      const bool is_on_track = co_await has_effect(joined(suspects, culprits), effect);
      if (!is_on_track) {
        break;
      }
    }
    co_return false;
  }

  /// Where the effect only comes sometimes, a miss can have made a culprit of an innocent test.
  Task<> drop_bystanders(Strings& culprits) {
    constexpr int k_thoroughness = 3;
    Effect effect;
    const Strings doubtful = m_tries > 1 ? culprits : Strings();
    for (const std::string& each : doubtful) {
      Strings others = culprits;
      std::erase(others, each);
      bool is_bystander = false;
      for (int turn = 0; turn < k_thoroughness && !is_bystander && !others.empty(); ++turn) {
        is_bystander = co_await has_effect(others, effect);
      }
      if (is_bystander) {
        culprits = std::move(others);
      }
    }
  }

  Task<bool> prove(Strings culprits, Effect effect) {
    m_trials.announce(fmt::format("Checking {} against chance", count_of(culprits.size(), "test")));
    const std::size_t spent = std::min(m_finding.runs - effect.runs, k_usual_runs);
    const std::size_t needed = std::clamp(k_usual_runs - spent, k_shortest_proof, k_longest_proof);
    const std::size_t alone_before = m_finding.alone.runs;
    const Company company{.tests = culprits, .seed = m_seed};
    for (std::size_t turn = effect.runs; turn < k_max_proof_runs && can_go_on(); ++turn) {
      const std::size_t alone = m_finding.alone.runs - alone_before;
      if ((effect.hits == effect.runs && effect.runs + alone >= needed) ||
          (effect.hits > 0 && likelihood_of(effect, alone) < k_doubt)) {
        conclude(std::move(culprits), effect);
        co_return true;
      }
      if (effect.runs > 2 * m_tries * (effect.hits + 1)) {
        break;
      }
      // The two kinds of run take turns in a pattern that never repeats, which no counter follows.
      if (std::popcount(turn) % 2 == 0) {
        co_await run_with(company, effect);
      } else {
        co_await run_alone(1);
      }
    }
    co_return false;
  }

  void conclude(Strings culprits, const Effect& effect) {
    const Cause harm = 2 * effect.hits_in_turn > effect.hits ? Cause::spoiled : Cause::beside;
    m_finding.cause = fails_alone() ? Cause::needs_others : harm;
    m_finding.culprits = std::move(culprits);
    m_finding.seed = m_seed;
    m_finding.together = {effect.runs, fails_alone() ? effect.runs - effect.hits : effect.hits};
  }

  Trials& m_trials;
  SearchStart m_start;
  Finding m_finding;
  /// Of the order that is being looked into, and how often a part of it is tried.
  std::optional<int> m_seed;
  std::size_t m_tries = 1;
  std::optional<FailureRate> m_alone_before_effect;
};

}  // namespace

Task<Finding> find_cause(Trials& trials, SearchStart start) {
  CauseSearch search(trials, start);
  co_return co_await search.run();
}

}  // namespace assay
