#include "model/run/partition.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace assay {
namespace {

/// A weight is light if a fair part holds this many of it. It is also the precision aimed at.
constexpr std::int64_t k_grains = 32;

/// Exchanges can get stuck where the items are few. Those are also searched, for so many steps.
constexpr std::size_t k_most_searched = 32;
constexpr int k_search_steps = 200'000;

struct Pile {
  std::vector<std::size_t> items;
  std::int64_t weight = 0;
};

/// Up to two of a pile's items.
using Handful = Pile;

class Partitioner {
 public:
  Partitioner(const std::vector<std::int64_t>& weights, int count)
      : m_weights(weights),
        m_piles(count),
        m_fair(std::reduce(weights.begin(), weights.end()) / count) {}

  std::vector<int> split() {
    std::vector<std::size_t> heavy;
    std::vector<std::size_t> light;
    for (std::size_t item = 0; item < m_weights.size(); ++item) {
      (m_weights[item] > std::max<std::int64_t>(1, m_fair / k_grains) ? heavy : light)
          .push_back(item);
    }
    std::ranges::stable_sort(heavy, std::greater(),
                             [&](std::size_t item) { return m_weights[item]; });
    for (const std::size_t item : heavy) {
      put(item, *std::ranges::min_element(m_piles, {}, &Pile::weight));
    }
    const std::int64_t best = std::max(m_fair, heavy.empty() ? 0 : m_weights[heavy.front()]);
    while (relieve_heaviest(best + (best / k_grains))) {
    }
    if (heavy.size() <= k_most_searched && m_piles.size() < heavy.size()) {
      std::vector<Pile> trial(m_piles.size());
      search(heavy, trial);
    }
    fill(light);
    std::vector<int> parts(m_weights.size());
    for (std::size_t index = 0; index < m_piles.size(); ++index) {
      for (const std::size_t item : m_piles[index].items) {
        parts[item] = static_cast<int>(index);
      }
    }
    return parts;
  }

 private:
  void put(std::size_t item, Pile& pile) {
    pile.items.push_back(item);
    pile.weight += m_weights[item];
  }

  void move(const Handful& handful, Pile& from, Pile& to) {
    from.weight -= handful.weight;
    for (const std::size_t item : handful.items) {
      std::erase(from.items, item);
      put(item, to);
    }
  }

  [[nodiscard]] std::vector<Handful> handfuls_of(const Pile& pile) const {
    std::vector<Handful> handfuls(1);
    for (auto first = pile.items.begin(); first != pile.items.end(); ++first) {
      handfuls.push_back({{*first}, m_weights[*first]});
      for (auto second = first + 1; second != pile.items.end(); ++second) {
        handfuls.push_back({{*first, *second}, m_weights[*first] + m_weights[*second]});
      }
    }
    return handfuls;
  }

  /// Makes the exchange with the first pile that has one which leaves both lighter than it was.
  bool relieve_heaviest(std::int64_t tolerated) {
    Pile& heaviest = *std::ranges::max_element(m_piles, {}, &Pile::weight);
    if (heaviest.weight <= tolerated) {
      return false;
    }
    const std::vector<Handful> offers = handfuls_of(heaviest);
    for (Pile& other : m_piles) {
      const std::vector<Handful> returns = handfuls_of(other);
      std::pair<const Handful*, const Handful*> exchange;
      std::int64_t lowest = heaviest.weight;
      for (const Handful& given : offers) {
        for (const Handful& taken : returns) {
          const std::int64_t shift = given.weight - taken.weight;
          if (const auto top = std::max(heaviest.weight - shift, other.weight + shift);
              top < lowest) {
            lowest = top;
            exchange = {&given, &taken};
          }
        }
      }
      if (exchange.first != nullptr) {
        move(*exchange.first, heaviest, other);
        move(*exchange.second, other, heaviest);
        return true;
      }
    }
    return false;
  }

  /// Takes over each way to add the items to `trial` that beats the piles so far.
  void search(std::span<const std::size_t> items, std::vector<Pile>& trial) {
    const auto top_of = [](const std::vector<Pile>& piles) {
      return std::ranges::max_element(piles, {}, &Pile::weight)->weight;
    };
    if (--m_steps_left < 0 || top_of(trial) >= top_of(m_piles)) {
      return;
    }
    if (items.empty()) {
      m_piles = trial;
      return;
    }
    for (auto pile = trial.begin(); pile != trial.end(); ++pile) {
      if (std::ranges::find(trial.begin(), pile, pile->weight, &Pile::weight) == pile) {
        put(items.front(), *pile);
        search(items.subspan(1), trial);
        pile->items.pop_back();
        pile->weight -= m_weights[items.front()];
      }
    }
  }

  /// Pours the items, in their order, into one pile after another up to a common level.
  void fill(const std::vector<std::size_t>& items) {
    std::vector<Pile*> open;
    std::ranges::transform(m_piles, std::back_inserter(open), [](Pile& pile) { return &pile; });
    std::ranges::stable_sort(open, std::greater(), &Pile::weight);
    // What the piles that are still open will hold in the end.
    std::int64_t left = std::reduce(m_weights.begin(), m_weights.end());
    auto next = items.begin();
    for (auto pile = open.begin(); pile != open.end(); left -= (*pile++)->weight) {
      const std::int64_t piles = open.end() - pile;
      for (; next != items.end() &&
             (piles == 1 || ((2 * (*pile)->weight) + m_weights[*next]) * piles <= 2 * left);
           ++next) {
        put(*next, **pile);
      }
    }
  }

  const std::vector<std::int64_t>& m_weights;
  std::vector<Pile> m_piles;
  std::int64_t m_fair;
  int m_steps_left = k_search_steps;
};

}  // namespace

std::vector<int> partition(const std::vector<std::int64_t>& weights, int count) {
  return Partitioner(weights, count).split();
}

}  // namespace assay
