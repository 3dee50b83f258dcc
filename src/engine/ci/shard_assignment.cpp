#include "engine/ci/shard_assignment.hpp"

#include "model/run/picking.hpp"
#include "model/tree/matching.hpp"

namespace assay {
namespace {

std::size_t hashed_below(std::string_view text, std::size_t count) {
  return Hasher().add(text).value() % count;
}

}  // namespace

ShardAssignment::Unit ShardAssignment::Unit::of(const Node& test) {
  const Node& top = test.parent == nullptr ? test : top_level_test(test);
  for (const Node* node = &top; node != nullptr; node = node->parent) {
    if (const Declaration* source = node->declaration;
        source != nullptr && source->kind != Kind::group) {
      return {node->location.file, source->line, source->column, source->key};
    }
    // No digest covers a file's listing, and a title may differ between machines, as by a path in
    // it.
    if (node->kind == Kind::group && !node->key.empty() && node->key == node->location.file) {
      return {.file = node->key};
    }
  }
  return {.name = top.id};
}

void ShardAssignment::assign(const Unit& unit, int shard) {
  m_assigned.emplace(unit, shard);
  if (!unit.file.empty()) {
    m_shards_by_file[unit.file].insert(shard);
  }
}

void ShardAssignment::assign_listed(const std::vector<Pick>& tests) {
  m_dealt.clear();
  for (const auto& [test, intent] : tests) {
    if (Unit unit = Unit::of(*test);
        top_level_test(*test).confirmed && !m_assigned.contains(unit)) {
      m_dealt.emplace(std::move(unit), 0);
    }
  }
  // Each project starts elsewhere, so that no shard gets every odd test.
  const auto count = static_cast<std::size_t>(m_mark->shard.count);
  std::size_t turn = hashed_below(m_project, count);
  Hasher digest;
  for (auto& [unit, shard] : m_dealt) {
    shard = static_cast<int>(turn++ % count);
    digest.add(unit.file).add(unit.name);
  }
  m_mark->split[m_project] = to_hex(digest.value());
}

int ShardAssignment::owner_of(const Node& test) const {
  const Unit unit = Unit::of(test);
  for (const auto* owners : {&m_assigned, &m_dealt}) {
    if (const auto known = owners->find(unit); known != owners->end()) {
      return known->second;
    }
  }
  // It has only shown as its file loaded, which just these shards do.
  if (const auto file = m_shards_by_file.find(unit.file); file != m_shards_by_file.end()) {
    const auto turn = static_cast<std::ptrdiff_t>(hashed_below(unit.file, file->second.size()));
    return *std::next(file->second.begin(), turn);
  }
  return static_cast<int>(hashed_below(unit.file + unit.name, m_mark->shard.count));
}

bool ShardAssignment::has(const Node& test) {
  return note(owner_of(test) == m_mark->shard.index - 1);
}

bool ShardAssignment::reaches(const Node& group) {
  const auto file = is_file_node(group) ? m_shards_by_file.find(group.key) : m_shards_by_file.end();
  return note(file == m_shards_by_file.end() || file->second.contains(m_mark->shard.index - 1));
}

bool ShardAssignment::note(bool is_own) {
  m_has_left_any = m_has_left_any || !is_own;
  return is_own;
}

}  // namespace assay
