#include "ecosystems/dotnet/build/builder.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/fs/paths.hpp"
#include "base/git/repository.hpp"
#include "base/text/regex.hpp"
#include "ecosystems/dotnet/build/build_inputs.hpp"
#include "ecosystems/dotnet/build/build_notes.hpp"
#include "ecosystems/dotnet/build/msbuild.hpp"
#include "ecosystems/dotnet/build/plain_build.hpp"
#include "ecosystems/dotnet/build/short_build.hpp"
#include "ecosystems/dotnet/project/finder.hpp"
#include "ecosystems/dotnet/project/target.hpp"
#include "sessions/runtime.hpp"

namespace assay::dotnet {
namespace {

std::string why_absent(const Node& test) {
  return fmt::format(
      "the built project does not have this test of {}: is it behind an #if, does it have no rows, "
      "is its class private or without [TestClass], or does the program not run its list?",
      test.location.file);
}

/// The SDK's own files read hundreds of properties, and the environment can set each.
bool is_named_as_property(std::string_view variable) {
  static const Regex property("^[A-Z][A-Za-z]*[a-z][A-Za-z]*$");
  return property.found_in(variable);
}

/// Anyone can build into these folders, or clean them.
Hash state_of_outputs(const std::string& project, const std::vector<BuildReport>& reports) {
  const auto is_loaded = [](std::string_view name) {
    return name.ends_with(".dll") || name.ends_with(".deps.json") ||
           name.ends_with(".runtimeconfig.json");
  };
  Hasher stamps;
  for (const BuildReport& report : reports) {
    if (report.project == project) {
      for (const auto& [name, status] :
           status_of_files(std::string(parent_of(report.assembly)), is_loaded)) {
        stamps.add(name).add(status.stamp);
      }
    }
  }
  return stamps.value();
}

Hash state_of_declarations(const BuildNotes& notes, const std::vector<BuildReport>& reports) {
  Hasher state;
  state.add(notes.basis).add(notes.survey.frame);
  for (const BuildReport& report : reports) {
    const std::string& outline = report.compilation.declarations;
    state.add(read_file(outline.empty() ? report.assembly : outline).value_or(""));
  }
  return state.value();
}

Strings assemblies_beside(const std::string& assembly) {
  Strings paths;
  const std::string folder(parent_of(assembly));
  for (const FolderEntry& entry :
       assembly.empty() ? std::vector<FolderEntry>() : list_folder(folder)) {
    if (entry.name.ends_with(".dll")) {
      paths.push_back(join_path(folder, entry.name));
    }
  }
  return paths;
}

/// MSBuild goes by modification times. It would miss a file that was put back with an old one, and
/// one that was saved while the compiler ran.
void touch_unnoticed_changes(const BuildNotes& last) {
  for (const BuildReport& report : last.parsed_reports()) {
    const WallTime built = status_of(report.assembly).value_or(FileStatus()).modified;
    for (const std::string& item : report.items) {
      const auto file = status_of(item);
      if (file && file->modified <= built && file->changed > last.started &&
          (file->changed > built || file->changed <= last.ended)) {
        static_cast<void>(touch_file(item));  // What cannot be touched cannot have been edited.
      }
    }
  }
}

std::vector<Target> targets_in(const std::string& project, const std::vector<BuildReport>& reports,
                               const ProjectContext& context) {
  const auto wanted = context.settings().get<Strings>("frameworks");
  std::map<std::string, Target> targets;
  for (const BuildReport& report : reports) {
    if (report.project == project) {
      targets[report.framework].report = report;
      for (const std::string& framework : report.frameworks) {
        targets[framework].report.framework = framework;
      }
    }
  }
  std::vector<Target> list;
  list.reserve(targets.size());
  for (auto& [framework, target] : targets) {
    target.is_wanted =
        targets.size() == 1 || wanted.empty() || std::ranges::count(wanted, framework) > 0;
    list.push_back(std::move(target));
  }
  return list;
}

/// A restore can fail and leave an older one for the build to use, so a report is not enough.
std::optional<TestResult> failure_of(const BuildReport& report, const Strings& projects,
                                     const BuildOutcome& outcome) {
  const bool is_built = !report.assembly.empty();
  std::vector<BuildError> errors = outcome.errors;
  std::erase_if(errors, [&](const BuildError& error) {
    return error.project.empty() ? is_built
                                 : std::ranges::count(projects, error.project) == 0 ||
                                       (is_built && !error.framework.empty());
  });
  std::ranges::stable_partition(
      errors, [&](const BuildError& error) { return error.framework == report.framework; });
  if (errors.empty() && !is_built) {
    errors.push_back({.text = outcome.last_words});
  }
  return errors.empty() ? std::nullopt : std::optional(build_failure(errors));
}

class MsBuilder final : public Builder {
 public:
  MsBuilder(RunServices& services, Installation installation)
      : m_services(services), m_installation(std::move(installation)), m_layout(services.files()) {}

  Task<Result<BuildKey>> key(ProjectContext& context, const BuildRecord& last) override {
    co_return check_presence(context.project(), m_services.files()).map([&] {
      const Pending pending = pending_of(context, last);
      const bool is_untouched = pending.notes.outputs ==
                                state_of_outputs(pending.project, pending.notes.parsed_reports());
      return BuildKey{is_untouched ? recipe_of(pending, pending.notes.properties) : k_no_hash};
    });
  }

  Task<std::optional<Built>> reuse(ProjectContext& context, const BuildRecord& last) override {
    const std::string project = join_path(m_services.root(), context.project().manifest);
    co_return built_of(
        context, last,
        targets_in(project, BuildNotes::decode(last.notes).parsed_reports(), context));
  }

  Task<> build(std::vector<BuildOrder> orders) override {
    std::map<std::pair<std::string, Strings>, std::vector<Pending>> groups;
    for (const BuildOrder& order : orders) {
      Pending pending = pending_of(*order.context, order.last);
      pending.order = &order;
      pending.shown = order.context->show("building");
      groups[{nearest_file(pending.project, "global.json"), pending.arguments}].push_back(
          std::move(pending));
    }
    for (auto& [key, group] : groups) {
      co_await build_together(group);
    }
  }

 private:
  struct Pending {
    ProjectContext* context;
    std::string project;
    BuildRecord last;
    BuildNotes notes;
    Strings arguments;
    const BuildOrder* order = nullptr;
    Lease shown;
  };

  Pending pending_of(ProjectContext& context, const BuildRecord& last) {
    Pending pending{&context, join_path(m_services.root(), context.project().manifest), last,
                    BuildNotes::decode(last.notes)};
    pending.arguments = arguments_for(pending);
    return pending;
  }

  Strings arguments_for(const Pending& pending) {
    const Settings& settings = pending.context->settings();
    Strings arguments{m_installation.program, "msbuild"};
    const std::string solution = m_layout.solution_of(pending.project);
    // MSBuild would look for it above assay's own project file.
    if (const std::string options =
            nearest_file(solution.empty() ? pending.project : solution, "Directory.Build.rsp");
        !options.empty()) {
      append(arguments, {"-noAutoResponse", "@" + options});
    }
    if (const auto configuration = settings.get<std::string>("configuration");
        !configuration.empty()) {
      arguments.push_back("-p:Configuration=" + msbuild_escaped(configuration));
    }
    if (!solution.empty()) {
      arguments.push_back(fmt::format("-p:SolutionDir={}/", msbuild_escaped(parent_of(solution))));
    }
    if (const auto frameworks = settings.get<Strings>("frameworks"); !frameworks.empty()) {
      arguments.push_back("-p:AssayFrameworks=" + msbuild_escaped(join(frameworks, " ")));
    }
    append(arguments, settings.get<Strings>("build_flags"));
    if (m_services.run_options().debugging) {
      append(arguments, settings.get<Strings>("debug_build_flags"));
    }
    return arguments;
  }

  [[nodiscard]] Hash recipe_of(const Pending& pending, const Strings& properties) const {
    Hasher recipe;
    recipe.add(ASSAY_VERSION).add(pending.project).add(join(pending.arguments, "\n"));
    recipe.add(runtime_text("dotnet/Report.targets"));
    recipe.add(m_installation.sdks)
        .add(pending.context->settings().get<std::string>("run_settings"));
    std::set<std::string> names{"configuration", "platform", "defineconstants", "nuget_packages",
                                "version"};
    std::ranges::transform(properties, std::inserter(names, names.end()), lowercase);
    // Code that the build runs can also ask git for a version.
    if (const auto repository =
            names.contains("*") ? Repository::around(pending.project) : std::nullopt) {
      recipe.add(repository->state_of_references());
    }
    for (const auto& [name, value] : m_services.environment()) {
      if (names.contains(lowercase(name)) ||
          (names.contains("*") && !is_incidental_variable(name)) || is_named_as_property(name)) {
        recipe.add(name).add(value);
      }
    }
    return recipe.value();
  }

  static Hash identity_of(const BuildRecord& record) {
    return record.inputs.is_known()
               ? Hasher().add(record.inputs.digest()).add(record.recipe).add(record.notes).value()
               : k_no_hash;
  }

  [[nodiscard]] Built built_of(const ProjectContext& context, const BuildRecord& record,
                               std::vector<Target> targets) const {
    Built built{.record = record, .reads_anything = true, .why_absent = why_absent};
    const Hash declarations = BuildNotes::decode(record.notes).declarations;
    for (Target& target : targets) {
      // Each of several target frameworks is a node of its own.
      if (targets.size() > 1) {
        target.node.key = target.report.framework;
      }
      target.installation = m_installation;
      target.build = identity_of(record);
      target.declarations = declarations;
      if (target.is_wanted) {
        append(built.outputs, assemblies_beside(target.report.assembly));
        built.programs.push_back(std::make_shared<Target>(std::move(target)));
      }
    }
    if (built.programs.empty()) {
      built.problem =
          Refusal{fmt::format("{} has none of the target frameworks that `frameworks` names",
                              context.project().manifest)};
    }
    return built;
  }

  BuildInputs gather_inputs(const Pending& pending) {
    BuildInputs inputs = inputs_of(pending.project, m_layout, pending.notes.parsed_reports());
    if (const auto file = pending.context->settings().get<std::string>("run_settings");
        !file.empty()) {
      inputs.all.push_back({normal_path(join_path(m_services.root(), file))});
    }
    return inputs;
  }

  [[nodiscard]] Hash restore_key(const Pending& pending, const BuildInputs& inputs) const {
    Hasher key;
    key.add(recipe_of(pending, inputs.properties));
    Strings files = inputs.definitions;
    for (const BuildReport& report : pending.notes.parsed_reports()) {
      files.push_back(report.assets);
    }
    for (const std::string& file : files) {
      key.add(file).add(stamp_of(file));
    }
    return key.value();
  }

  Task<> build_together(std::vector<Pending>& group) {
    const Lease slot = co_await m_services.build_slot();
    // Projects can share what they refer to, and MSBuild takes no locks.
    const Lease lock = co_await m_services.lock(m_services.root());
    MsBuildOrder order{{group.front().arguments, std::string(parent_of(group.front().project)),
                        m_installation.environment}};
    for (const Pending& pending : group) {
      touch_unnoticed_changes(pending.notes);
    }
    for (Pending& pending : group) {
      const BuildInputs inputs = gather_inputs(pending);
      order.projects.push_back(pending.project);
      order.restores = order.restores || pending.notes.restored != restore_key(pending, inputs);
      // The build changes folders, so only a fingerprint from before it can vouch for their files.
      pending.last.inputs =
          co_await m_services.fingerprint(inputs.all, WallTime::max(), pending.last.inputs);
    }
    const WallTime started = WallClock::now();
    std::optional<BuildOutcome> outcome;
    if (!order.restores) {
      outcome = co_await try_short_build(group);
    }
    if (!outcome) {
      outcome = co_await run_msbuild(m_services, order);
    }
    for (Pending& pending : group) {
      pending.shown.reset();
      if (!m_services.is_stopping()) {
        co_await conclude(pending, *outcome, started);
      }
    }
  }

  [[nodiscard]] Hash basis_of(const Pending& pending, const std::vector<BuildReport>& reports,
                              const InputRecord& inputs) const {
    return Hasher()
        .add(recipe_of(pending, pending.notes.properties))
        .add(state_beyond_survey(reports, inputs, m_services.root()))
        .value();
  }

  Task<std::optional<BuildOutcome>> try_short_build(const std::vector<Pending>& group) {
    ShortBuild build(m_services, m_installation);
    BuildOutcome outcome;
    for (const Pending& pending : group) {
      const BuildNotes& notes = pending.notes;
      const auto reports = notes.parsed_reports();
      if (notes.basis != basis_of(pending, reports, pending.last.inputs) ||
          notes.outputs != state_of_outputs(pending.project, reports) ||
          !build.add(reports, notes.survey)) {
        co_return std::nullopt;
      }
      append(outcome.reports, notes.reports);
    }
    const bool is_built = co_await build.run();
    co_return is_built ? std::optional(outcome) : std::nullopt;
  }

  /// Notes for what the reported arguments of the compiler hold. MSBuild tells them only where it
  /// has called the compiler, so the others are taken from the build before.
  void note_basis(Pending& pending, const BuildNotes& earlier,
                  const std::vector<BuildReport>& reports, const BuildInputs& inputs,
                  const InputRecord& state) const {
    BuildNotes& notes = pending.notes;
    // Any other flag could name a target or a logger.
    const auto is_property = [](const std::string& flag) { return flag.starts_with("-p:"); };
    const bool is_plain =
        std::all_of(pending.arguments.begin() + 2, pending.arguments.end(), is_property) &&
        is_plain_build(pending.project, reports, inputs);
    const Hash basis = basis_of(pending, reports, state);
    const bool is_same = basis == earlier.basis && notes.survey.frame == earlier.survey.frame &&
                         notes.reports.size() == earlier.reports.size();
    // After a failure, some reports are old ones.
    notes.basis = is_plain && (is_same || notes.outputs != k_no_hash) ? basis : k_no_hash;
    if (is_same) {
      std::ranges::transform(earlier.reports, notes.reports, notes.reports.begin(),
                             with_arguments_of);
    }
  }

  /// A project that has failed keeps its earlier reports, which still tell of its inputs.
  std::vector<Target> take_reports(Pending& pending, const BuildOutcome& outcome) {
    const std::vector<BuildReport> fresh = BuildNotes{outcome.reports}.parsed_reports();
    const Strings projects = inputs_of(pending.project, m_layout, fresh).projects;
    std::map<std::pair<std::string, std::string>, std::string> texts;
    std::vector<Target> targets = targets_in(pending.project, fresh, *pending.context);
    for (const Strings& reports :
         {targets.empty() ? pending.notes.reports : Strings(), outcome.reports}) {
      for (const std::string& text : reports) {
        const BuildReport report = parse_build_report(text);
        if (std::ranges::count(projects, report.project) > 0) {
          texts[{report.project, report.framework}] = text;
        }
      }
    }
    pending.notes.reports.clear();
    for (auto& [key, text] : texts) {
      pending.notes.reports.push_back(std::move(text));
    }
    targets.resize(std::max<std::size_t>(targets.size(), 1));
    for (Target& target : targets) {
      target.failure =
          target.is_wanted ? failure_of(target.report, projects, outcome) : std::nullopt;
    }
    return targets;
  }

  Task<> conclude(Pending& pending, const BuildOutcome& outcome, WallTime started) {
    const BuildNotes earlier = pending.notes;
    std::vector<Target> targets = take_reports(pending, outcome);
    const std::vector<BuildReport> reports = pending.notes.parsed_reports();
    // The fingerprint below vouches for the survey, so this has to come first.
    pending.notes.survey = survey_of(reports);
    const auto failures = std::ranges::count_if(
        targets, [](const Target& target) { return target.failure.has_value(); });
    const BuildInputs inputs = gather_inputs(pending);
    BuildRecord record{.recipe = recipe_of(pending, inputs.properties)};
    record.inputs = co_await m_services.fingerprint(inputs.all, started, pending.last.inputs);

    BuildNotes& notes = pending.notes;
    const bool is_sound = failures == 0 && record.inputs.is_known();
    notes.properties = inputs.properties;
    notes.restored = is_sound ? restore_key(pending, inputs) : k_no_hash;
    notes.outputs = is_sound ? state_of_outputs(pending.project, reports) : k_no_hash;
    note_basis(pending, earlier, reports, inputs, record.inputs);
    notes.declarations =
        is_sound && notes.basis != k_no_hash ? state_of_declarations(notes, reports) : k_no_hash;
    notes.started = started;
    notes.ended = WallClock::now();
    record.notes = notes.encode();
    const BuildOrder& order = *pending.order;
    if (failures == std::ssize(targets)) {
      order.deliver({.record = record,
                     .problem = targets.front().failure.value_or(TestResult()),
                     .reads_anything = true});
      co_return;
    }
    // Only MSBuild knows all of a project's inputs.
    co_await order.is_needed(record.inputs);
    order.deliver(built_of(*pending.context, record, std::move(targets)));
  }

  RunServices& m_services;
  Installation m_installation;
  Layout m_layout;
};

}  // namespace

Result<std::unique_ptr<Builder>> make_builder(RunServices& services) {
  Result<Installation> found = find_installation(services.environment());
  if (!found) {
    return fail(found.error());
  }
  return std::make_unique<MsBuilder>(services, std::move(*found));
}

}  // namespace assay::dotnet
