// Shares out a resource specification's slots, and the processors: see ctest(1).
#pragma once

#include <map>
#include <memory>
#include <set>

#include "ecosystems/cmake/ctest/entry.hpp"
#include "interfaces/plan.hpp"

namespace assay::cmake {

class ResourcePool : public std::enable_shared_from_this<ResourcePool> {
 public:
  /// The file is read when it is first needed, since a test may write it. Without one, tests get
  /// only processors.
  explicit ResourcePool(std::string file) : m_file(std::move(file)) {}

  /// Nothing while other tests have too much of it. An error if there can never be enough.
  Result<std::optional<Grant>> take(const Properties& properties);

 private:
  /// By type, and then by id.
  using Slots = std::map<std::string, std::map<std::string, int>>;

  Result<> read_once();
  /// False if too few are free.
  bool choose_processors(const Properties& properties, std::vector<int>& chosen) const;

  std::string m_file;
  std::optional<Slots> m_all;
  Slots m_free;
  std::set<int> m_busy_processors;
};

}  // namespace assay::cmake
