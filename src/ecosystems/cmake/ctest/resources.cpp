#include "ecosystems/cmake/ctest/resources.hpp"

#include <algorithm>
#include <cctype>
#include <span>

#include "base/fs/files.hpp"
#include "base/text/json.hpp"

namespace assay::cmake {
namespace {

struct Placement {
  ResourceNeed need;
  std::string id;
};

/// Tries the resource with the most free slots first, as CTest does. On success, `free` lacks what
/// was placed.
template <class Slots>
bool place(std::span<Placement> placements, Slots& free) {
  if (placements.empty()) {
    return true;
  }
  auto& [need, id] = placements.front();
  // Resources with as many free slots are alike, so one of them is enough to try.
  std::map<int, std::string, std::greater<>> candidates;
  for (const auto& [name, slots] : free[need.type]) {
    if (slots >= need.slots) {
      candidates.emplace(slots, name);
    }
  }
  for (const auto& [slots, name] : candidates) {
    id = name;
    free[need.type][id] -= need.slots;
    if (place(placements.subspan(1), free)) {
      return true;
    }
    free[need.type][id] += need.slots;
  }
  return false;
}

Environment variables_for(const std::vector<Placement>& placements) {
  std::map<int, std::map<std::string, Strings>> groups;
  for (const auto& [need, id] : placements) {
    groups[need.group][need.type].push_back(fmt::format("id:{},slots:{}", id, need.slots));
  }
  Environment variables{{std::string(k_group_count_variable), std::to_string(groups.size())}};
  for (const auto& [group, types] : groups) {
    Strings names;
    for (const auto& [type, given] : types) {
      std::string upper = names.emplace_back(type);
      std::ranges::transform(upper, upper.begin(), [](unsigned char c) { return std::toupper(c); });
      variables[fmt::format("CTEST_RESOURCE_GROUP_{}_{}", group, upper)] = join(given, ";");
    }
    variables[fmt::format("CTEST_RESOURCE_GROUP_{}", group)] = join(names, ",");
  }
  return variables;
}

}  // namespace

Result<> ResourcePool::read_once() {
  if (m_all) {
    return {};
  }
  const Result<Json> spec = read_text(m_file).and_then(Json::parse);
  if (!spec) {
    return fail("cannot read the resource specification {}: {}", m_file, spec.error().message);
  }
  for (const Json& socket : (*spec)["local"].items()) {
    for (const auto& [type, resources] : socket.members()) {
      for (const Json& each : resources.items()) {
        m_free[type][each["id"].text()] = each["slots"].exists() ? each["slots"].integer() : 1;
      }
    }
  }
  m_all = m_free;
  return {};
}

bool ResourcePool::choose_processors(const Properties& properties, std::vector<int>& chosen) const {
  const int count = properties.has_affinity ? processor_count() : 0;
  const int wanted = std::min(properties.processors, count);
  for (int processor = 0; processor < count && std::ssize(chosen) < wanted; ++processor) {
    if (!m_busy_processors.contains(processor)) {
      chosen.push_back(processor);
    }
  }
  return std::ssize(chosen) >= wanted;
}

Result<std::optional<Grant>> ResourcePool::take(const Properties& properties) {
  Grant grant;
  if (!choose_processors(properties, grant.processors)) {
    return std::nullopt;
  }
  std::vector<Placement> placements;
  if (!m_file.empty() && !properties.resources.empty()) {
    if (const Result<> read = read_once(); !read) {
      return fail(read.error());
    }
    for (const ResourceNeed& need : properties.resources) {
      placements.push_back({need});
    }
    std::ranges::stable_sort(placements, std::greater(),
                             [](const Placement& each) { return each.need.slots; });
    if (Slots all = m_all.value_or(Slots()); !place(placements, all)) {
      return fail("{} has too few resources for its RESOURCE_GROUPS", m_file);
    }
    if (!place(placements, m_free)) {
      return std::nullopt;
    }
    grant.variables = variables_for(placements);
  }
  m_busy_processors.insert(grant.processors.begin(), grant.processors.end());
  grant.held =
      Lease(nullptr, [pool = shared_from_this(), placements, processors = grant.processors](void*) {
        for (const auto& [need, id] : placements) {
          pool->m_free[need.type][id] += need.slots;
        }
        for (const int processor : processors) {
          pool->m_busy_processors.erase(processor);
        }
      });
  return grant;
}

}  // namespace assay::cmake
