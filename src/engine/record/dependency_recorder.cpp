#include "engine/record/dependency_recorder.hpp"

#include <algorithm>
#include <numeric>

#include "base/fs/paths.hpp"
#include "engine/affected/input_hasher.hpp"

namespace assay {
namespace {

Hash random_key() {
  return Hasher().add(random_token()).value();
}

}  // namespace

DependencyRecorder::DependencyRecorder(FileSurvey& survey, RunAccess& access,
                                       const LoadedProject& project, RunEvidence evidence)
    : m_survey(survey),
      m_workspace(survey.workspace()),
      m_access(access),
      m_project(project),
      m_evidence(std::move(evidence)),
      m_key(random_key()) {
  for_each_node(project.tree->root(), [&](const Node& node) {
    if (node.last) {
      m_evidence.earlier.insert(node.last->footprint);
    }
  });
}

void DependencyRecorder::use_build(const BuildRecord& build, const Strings& outputs) {
  m_evidence.build = build;
  m_evidence.outputs = outputs;
}

Task<> DependencyRecorder::prepare() {
  if (!std::exchange(m_is_preparing, true)) {
    if (records_coverage()) {
      co_await offload([this] { read_sources(); });
    }
    m_prepared.open();
  }
  co_await m_prepared.wait();
}

Task<> DependencyRecorder::prepare_again() {
  if (records_coverage()) {
    m_sources.clear();
    m_outdated.reset();
    co_await offload([this] { read_sources(); });
  }
}

void DependencyRecorder::read_sources() {
  const SourceRules& source_rules = *m_project.ecosystem->source_rules;
  InputHasher hasher(m_workspace.root(), m_workspace.state_folder());
  for (const HashedInput& recorded : m_evidence.build.inputs.inputs) {
    const Input& input = recorded.input;
    if (is_absolute(input.path) || input.shape == Input::Shape::pattern ||
        (input.shape == Input::Shape::path && !source_rules.is_source(input.path))) {
      continue;
    }
    for (const std::string& file : hasher.files_of(input)) {
      const bool is_built = source_rules.is_built(m_workspace.root(), file);
      m_sources[file] = m_workspace.sources().of(file, is_built ? nullptr : &source_rules);
    }
    if (!hasher.is_current(recorded)) {
      m_outdated = input.path;
    }
  }
}

void DependencyRecorder::take(ProcessTrace trace) {
  Strings tests;
  std::ranges::transform(trace.tests, std::back_inserter(tests), &Node::id);
  m_evidence.reported.insert(trace.reads.begin(), trace.reads.end());
  m_evidence.variables.insert(trace.variables.begin(), trace.variables.end());
  if (!trace.coverage) {
    return;
  }
  for (const Node* test : trace.tests) {
    for_each_node(*test, [&](const Node& below) { m_replaced.insert(below.id); });
    for (const Node* above = test->parent; above != nullptr; above = above->parent) {
      m_replaced.insert(above->id);
    }
  }
  Taken taken{{.key = random_key(),
               .footprint = m_key,
               .tests = std::move(tests),
               .is_per_test = trace.is_per_test,
               .counts = trace.counts,
               .starts_programs = trace.starts_programs}};
  for (auto& [file, regions] : *trace.coverage) {
    normalise(regions);
    add_places(m_places[file], regions);
    if (!trace.tests.empty()) {
      m_seen.insert(file);
    }
    std::erase_if(regions, [](const Region& region) { return region.count == 0; });
    if (!regions.empty()) {
      add_regions(taken.hits[file], std::move(regions));
    }
  }
  if (!trace.tests.empty()) {
    m_taken.push_back(std::move(taken));
  }
}

void DependencyRecorder::note_result(const Node& node, const TestResult& result) {
  if (!records_coverage()) {
    return;
  }
  if (is_bad(result.verdict)) {
    m_unsound.insert(node.id);
  }
  if (result.verdict == Verdict::skipped) {
    m_replaced.insert(node.id);
  }
  if (!result.partial && result.reason != Reason::build && result.reason != Reason::not_run) {
    m_concluded.push_back(node.id);
  }
}

std::optional<std::string> DependencyRecorder::changed_source() const {
  for (const auto& [file, version] : m_sources) {
    if (m_access.author_of(file) != WrittenFile::Author::tests &&
        m_workspace.sources().of(file).content != version.content) {
      return file;
    }
  }
  return std::nullopt;
}

/// Tests that meet in the state of a file each depend on all that any of them ran.
void DependencyRecorder::share_state() {
  std::vector<std::size_t> leaders(m_taken.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader_of = [&](std::size_t index) {
    while (leaders[index] != index) {
      index = leaders[index] = leaders[leaders[index]];
    }
    return index;
  };
  std::map<std::string, std::size_t> first_users;
  for (std::size_t index = 0; index < m_taken.size(); ++index) {
    for (const auto& [file, hits] : m_taken[index].hits) {
      const auto source = m_sources.find(file);
      if (!m_taken[index].recording.is_per_test || source == m_sources.end() ||
          !source->second.outline) {
        continue;
      }
      for (const CodeFunction& function : source->second.outline->functions) {
        if (function.keeps_state && was_run(function, hits)) {
          leaders[leader_of(index)] = leader_of(first_users.emplace(file, index).first->second);
        }
      }
    }
  }
  std::map<std::size_t, std::vector<std::size_t>> circles;
  for (std::size_t index = 0; index < leaders.size(); ++index) {
    circles[leader_of(index)].push_back(index);
  }
  for (const auto& [leader, members] : circles) {
    if (members.size() == 1) {
      continue;
    }
    Taken shared{{.key = random_key(), .footprint = m_key, .is_per_test = true, .counts = false}};
    for (const std::size_t member : members) {
      append(shared.recording.tests, m_taken[member].recording.tests);
      for (const auto& [file, hits] : m_taken[member].hits) {
        add_regions(shared.hits[file], hits);
      }
    }
    m_taken.push_back(std::move(shared));
  }
}

void DependencyRecorder::store_coverage(bool is_whole) {
  Store& store = m_workspace.store();
  share_state();
  std::vector<MeasuredFile> places;
  for (const auto& [file, regions] : m_places) {
    const auto [source, is_new] = m_sources.try_emplace(file);
    if (is_new) {
      source->second = m_workspace.sources().of(file);
    }
    places.push_back({file, source->second.content, encode(regions)});
    m_measured.push_back(file);
  }
  Versions versions;
  for (const auto& [file, version] : m_sources) {
    versions[file] = version.content;
  }
  store.put_sources(m_project.id(), m_key, std::move(versions));
  for (const auto& [file, version] : m_sources) {
    if (version.outline) {
      store.put_outline(version.content, *version.outline);
    }
  }
  const Hash inputs = m_evidence.build.inputs.digest();
  for (auto& [recording, hits] : m_taken) {
    std::vector<MeasuredFile> encoded;
    encoded.reserve(hits.size());
    for (const auto& [file, regions] : hits) {
      encoded.push_back({file, m_sources[file].content, encode(regions)});
    }
    recording.inputs = inputs;
    store.put_recording(m_project.id(), std::move(recording), std::move(encoded));
  }
  // Where this run's coverage is lost, the old recording stays, to say which counts are too low.
  for (std::string& test : m_concluded) {
    if (m_replaced.contains(test)) {
      store.retire_recordings(std::move(test), m_key);
    }
  }
  store.put_measured(m_project.id(), std::move(places), is_whole && !m_taken.empty());
}

std::optional<std::string> DependencyRecorder::save(InputHasher& hasher) {
  if (!m_is_whole) {
    return std::nullopt;
  }
  Footprint footprint = make_footprint(m_evidence, m_access, m_survey, hasher);
  footprint.products = std::move(m_products);
  footprint.measured = std::move(m_seen);
  footprint.unsound = std::move(m_unsound);
  Store& store = m_workspace.store();
  store.put_footprint(m_project.id(), m_key, footprint);
  if (!m_outdated && m_evidence.rules->loads_sources_late()) {
    m_outdated = changed_source();
  }
  if (!m_outdated && (!m_places.empty() || !m_concluded.empty())) {
    store_coverage(*m_is_whole);
  }
  store.drop_unused_records(m_project.id());
  if (!m_outdated || m_taken.empty()) {
    return std::nullopt;
  }
  return fmt::format("the coverage of {} is not kept, as {} changed during the run: run it again",
                     m_project.project.label, *m_outdated);
}

}  // namespace assay
