#include "engine/bench/baselines.hpp"

#include "base/fs/paths.hpp"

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

Result<> Baselines::prepare(const LoadedProject& project) {
  const auto& rules = project.ecosystem->benchmarks;
  const Result<BenchDefaults> usual =
      rules ? rules->defaults(project.project, m_workspace.root()) : BenchDefaults();
  if (!usual) {
    return fail(usual.error());
  }
  m_usual.insert(usual->baseline);
  Terms& terms = m_terms[&project.tree->root()];
  terms = {project.ecosystem->platform(m_workspace.environment())};
  return prepare_comparison(*usual, terms)
      .and_then([&] { return check_samples(terms); })
      .and_then([&] {
        return m_options.save ? prepare_saving(*m_options.save, *usual, terms) : Result<>();
      });
}

Result<> Baselines::prepare_comparison(const BenchDefaults& usual, Terms& terms) {
  const bool is_asked = m_options.against || m_options.gate;
  const bool is_usual = !usual.baseline.empty() && !m_options.save && m_options.profile.empty();
  if (!is_asked && !is_usual && m_options.against_revision.empty()) {
    return {};
  }
  terms.gate = m_options.gate ? m_options.gate : usual.gate;
  if (!m_options.against_revision.empty()) {
    return {};
  }
  if (!m_options.against && usual.baseline.empty()) {
    return fail("--gate needs something to compare with: add --against or --against-ref");
  }
  return path_for(m_options.against.value_or(""), usual.baseline, "--against")
      .and_then([&](const std::string& path) { return read(path, terms.platform, is_asked); })
      .map([&](const Baseline* baseline) { terms.against = baseline; });
}

/// With too few, no slowdown is significant, and the gate would let everything through.
Result<> Baselines::check_samples(const Terms& terms) const {
  const auto is_too_few = [](const Baseline::Entry& entry) {
    return entry.samples.size() < k_least_samples;
  };
  if (!terms.gate) {
    return {};
  }
  if (m_options.count && std::cmp_less(*m_options.count, k_least_samples)) {
    return fail("too few samples for a gate, which takes {0}: use --count {0} or more",
                k_least_samples);
  }
  if (terms.against != nullptr && !terms.against->entries.empty() &&
      std::ranges::all_of(terms.against->entries, is_too_few)) {
    return fail(
        "the baseline has too few samples for a gate, which takes {0}: save it again with --count "
        "{0} or more",
        k_least_samples);
  }
  return {};
}

Result<> Baselines::prepare_saving(const std::string& given, const BenchDefaults& usual,
                                   Terms& terms) {
  const Result<std::string> path = path_for(given, usual.baseline, "--save");
  if (!path) {
    return fail(path.error());
  }
  Strings inputs;
  for (const auto& [input, baseline] : m_read) {
    inputs.push_back(input);
  }
  const Result<OutputFile> file = OutputFile::claim("--save", m_workspace.root(), shown(*path),
                                                    {"a baseline", Baseline::is_one}, inputs);
  if (!file) {
    return fail(file.error());
  }
  if (const Result<Baseline> old = Baseline::parse(file->content());
      old && old->platform != terms.platform) {
    return fail("--save: {} is the baseline of {}: give {} a file of its own", file->name(),
                old->platform.name(), terms.platform.name());
  }
  m_outputs.emplace(*path, *file);
  terms.save_to = *path;
  return {};
}

void Baselines::keep(const Node& benchmark, const Measurement& measurement) {
  if (const std::string& path = terms_of(benchmark).save_to; !path.empty()) {
    m_kept[path].push_back(measurement);
  }
}

Result<> Baselines::save(bool are_all, bool is_breached) const {
  for (const auto& [path, measurements] : m_kept) {
    const OutputFile& file = m_outputs.at(path);
    if (is_breached && std::ranges::any_of(m_usual, std::bind_front(is_same_file, path))) {
      m_observer.on_warning(
          fmt::format("{} is left as it is, as the gate is breached", file.name()));
      continue;
    }
    Baseline baseline = Baseline::parse(file.content()).value_or(Baseline());
    if (are_all || baseline.platform != measurements.front().platform) {
      baseline = {};
    }
    for (const Measurement& measurement : measurements) {
      baseline.put(measurement);
    }
    if (Result<> written = file.write(baseline.text(WallClock::now())); !written) {
      return written;
    }
    m_observer.on_notice(
        fmt::format("Saved {} to {}", count_of(measurements.size(), "benchmark"), shown(path)));
  }
  return {};
}

}  // namespace assay
