#include "engine/baselines.hpp"

#include "base/json.hpp"
#include "base/paths.hpp"

namespace assay {

std::string Baselines::shown(const std::string& path) const {
  return shorten_path(path, m_workspace.root());
}

Result<std::string> Baselines::path_for(const std::string& given, const std::string& usual,
                                        std::string_view flag) const {
  if (given.empty() && usual.empty()) {
    return fail("{} needs a file: name one, or set bench.baseline in .gotest.yml", flag);
  }
  std::string path = normal_path(join_path(m_workspace.root(), given.empty() ? usual : given));
  if (is_folder(path)) {
    return fail("{}: {} is a folder: give the name of a file", flag, shown(path));
  }
  return path;
}

/// One that only the project's settings name may be missing, or be another platform's.
Result<const Baseline*> Baselines::read(const std::string& path, const Platform& platform,
                                        bool is_needed) {
  const auto [known, is_new] = m_read.try_emplace(path);
  if (is_new && !is_needed && !status_of(path)) {
    m_observer.on_notice(
        fmt::format("There is no baseline {} yet: `assay bench --save` writes it", shown(path)));
  } else if (is_new) {
    const Result<std::string> text = read_file(path);
    if (!text) {
      return fail("{}. To make a baseline, run `assay bench --save`", text.error().message);
    }
    Result<Baseline> baseline = Baseline::parse(*text);
    if (!baseline) {
      return fail("{} is not a baseline that assay can read: {}. Save it again with --save",
                  shown(path), baseline.error().message);
    }
    if (baseline->platform == platform) {
      known->second = std::move(*baseline);
    } else {
      const std::string why =
          fmt::format("the baseline {} is of {}, so it says nothing about {}: save one here",
                      shown(path), baseline->platform.name(), platform.name());
      if (is_needed) {
        return fail("{}", why);
      }
      m_observer.on_warning(why);
    }
  }
  const std::optional<Baseline>& baseline = known->second;
  return baseline ? &*baseline : nullptr;
}

/// In `--save cart_test.go`, the file was meant as the selection. One that is cut short may go.
Result<> Baselines::check_replaceable(const std::string& path, const Platform& platform) const {
  const std::string text = read_file(path).value_or("");
  const Result<Baseline> old = Baseline::parse(text);
  if (old && old->platform != platform) {
    return fail("--save: {} is the baseline of {}: give {} a file of its own", shown(path),
                old->platform.name(), platform.name());
  }
  if (!old && !trim(text).empty() &&
      (!contains(text, "schemaVersion") || Json::parse(without_bom(text)))) {
    return fail("--save: {} is not a baseline that assay can read: name another file, or remove it",
                shown(path));
  }
  return {};
}

Result<> Baselines::prepare(const LoadedProject& project) {
  const Result<BenchDefaults> usual =
      project.adapter->bench_defaults(project.project, m_workspace.root());
  if (!usual) {
    return fail(usual.error());
  }
  Terms& terms = m_terms[&project.tree->root()];
  terms = {project.adapter->platform(m_workspace.environment()),
           m_options.gate ? m_options.gate : usual->gate};
  if (const auto& given = m_options.save) {
    const Result<std::string> path = path_for(*given, usual->baseline, "--save");
    if (!path) {
      return fail(path.error());
    }
    if (m_replaceable.emplace(*path, terms.platform.name()).second) {
      if (Result<> free = check_replaceable(*path, terms.platform); !free) {
        return free;
      }
    }
    terms.save_to = *path;
  }
  const bool is_needed = m_options.against || m_options.gate;
  const bool is_usual = !usual->baseline.empty() && !m_options.save && m_options.profile.empty();
  if (!m_options.against_revision.empty() || !(is_needed || is_usual)) {
    return {};
  }
  if (!m_options.against && usual->baseline.empty()) {
    return fail("--gate needs something to compare with: add --against or --against-ref");
  }
  return path_for(m_options.against.value_or(""), usual->baseline, "--against")
      .and_then([&](const std::string& path) { return read(path, terms.platform, is_needed); })
      .map([&](const Baseline* baseline) { terms.against = baseline; });
}

void Baselines::keep(const Node& benchmark, const Measurement& measurement) {
  if (const std::string& path = terms_of(benchmark).save_to; !path.empty()) {
    m_kept[path].push_back(measurement);
  }
}

Result<> Baselines::save(bool are_all) const {
  for (const auto& [path, measurements] : m_kept) {
    Baseline baseline = read_file(path).and_then(Baseline::parse).value_or(Baseline());
    if (are_all || baseline.platform != measurements.front().platform) {
      baseline = {};
    }
    for (const Measurement& measurement : measurements) {
      baseline.put(measurement);
    }
    // Only a file itself, and no link to it, is replaced in one step.
    const Result<> written = make_folders(std::string(parent_of(path))).and_then([&] {
      return write_file(real_path(path).value_or(path), baseline.text(WallClock::now()));
    });
    if (!written) {
      return fail("--save: {}", written.error().message);
    }
    m_observer.on_notice(
        fmt::format("Saved {} to {}", count_of(measurements.size(), "benchmark"), shown(path)));
  }
  return {};
}

}  // namespace assay
