#include "unit/engine/scripted.hpp"

namespace assay::test {
namespace {

constexpr std::string_view k_scripted_program = R"sh(
status=0
report() { echo "$1 $2"; [ "$1" != failed ] || status=1; }
for name in "$@"; do
  case $name in omit*) continue ;; esac
  echo "start $name"
  case $name in
    pass*) report passed "$name" ;;
    fail*) report failed "$name" ;;
    crash*) kill -SEGV $$ ;;
    exit*) exit 0 ;;
    hang*) exec tail -f /dev/null ;;
    flaky*) if [ -e "$name" ]; then report passed "$name"; else : >"$name"; report failed "$name"; fi ;;
    twice*) report passed "$name"; echo "start $name"; report failed "$name" ;;
    stranger*) report passed "$name"; echo "start unknown"; report failed unknown ;;
  esac
done
)sh";

class ScriptedDecoder final : public Decoder {
 public:
  ScriptedDecoder(EventSink& events, bool is_buffered)
      : m_events(events), m_is_buffered(is_buffered) {}

  void feed(std::string_view bytes) override {
    m_unread += bytes;
    if (m_is_buffered && !contains(m_unread, "done\n")) {
      return;
    }
    for (auto end = m_unread.find('\n'); end != std::string::npos; end = m_unread.find('\n')) {
      take(split(std::string_view(m_unread).substr(0, end), ' '));
      m_unread.erase(0, end + 1);
    }
  }

  Conclusion finish(const Exit& /*exit*/) override {
    return m_is_done ? Conclusion(assay::Finished{}) : Vanished{};
  }

 private:
  void take(const std::vector<std::string_view>& words) {
    if (words[0] == "done") {
      m_is_done = true;
    } else if (words[0] == "start") {
      m_current = m_events.test(words[1], TestRef::none);
      m_events.emit(event::Started{m_current});
    } else if (const auto verdict = verdict_named(words[0])) {
      m_events.emit(event::Ended{m_current, {*verdict}});
    }
  }

  EventSink& m_events;
  bool m_is_buffered;
  std::string m_unread;
  TestRef m_current = TestRef::none;
  bool m_is_done = false;
};

class ScriptedDriver final : public SimpleDriver {
 public:
  ScriptedDriver(Script& script, RunServices& services) : m_script(script), m_services(services) {}

  Task<> prepare() override {
    for (const SessionQuery& query : m_script.queries) {
      static_cast<void>(co_await m_services.query_session(query.recipe, query.limit, query.ask));
    }
  }

  ListingStep list() override {
    std::vector<ListedNode> tests;
    tests.reserve(m_script.tests.size());
    for (const std::string& name : m_script.tests) {
      tests.push_back({{.key = name, .handle = name}});
    }
    return Listing{tests};
  }

  [[nodiscard]] std::vector<Marking> markings(const Nodes& selected) const override {
    std::vector<Marking> found;
    for (const Node* test : selected) {
      if (const auto own = m_script.markings.find(test->key); own != m_script.markings.end()) {
        found.emplace_back(own->second).test = test;
      }
    }
    return found;
  }

  [[nodiscard]] Traits traits() const override { return m_script.traits; }

  Result<Launch> launch(const Batch& batch, EventSink& events) override {
    Strings names;
    std::ranges::transform(batch.tests, std::back_inserter(names), &Node::handle);
    m_script.batches.push_back(batch);
    m_script.launches.push_back(join(names, " "));
    ProcessLaunch launch{batch.command,
                         std::make_shared<ScriptedDecoder>(events, m_script.is_buffered)};
    append(launch.command.arguments, names);
    return launch;
  }

 private:
  Script& m_script;
  RunServices& m_services;
};

class ScriptedFramework final : public Framework {
 public:
  explicit ScriptedFramework(Script& script) : m_script(script) {}

  void scan(FileScan& /*found*/, std::string_view /*text*/,
            syntax::Memory* /*memory*/) const override {}
  [[nodiscard]] std::shared_ptr<Driver> open(const Program& /*program*/,
                                             ProjectContext& context) const override {
    return std::make_shared<ScriptedDriver>(m_script, context.services());
  }

 private:
  Script& m_script;
};

/// Its one input is the file `source`, and its recipe is the variable FLAGS.
class ScriptedBuilder final : public Builder {
 public:
  explicit ScriptedBuilder(Script& script) : m_script(script) {}

  Task<Result<BuildKey>> key(ProjectContext& context, const BuildRecord& /*last*/) override {
    m_recipe = Hasher().add(value_of(context.services().environment(), "FLAGS")).value();
    BuildKey key{m_recipe};
    key.inputs.emplace().push_back({"source"});
    co_return key;
  }

  Task<std::optional<Built>> reuse(ProjectContext& context, const BuildRecord& /*last*/) override {
    co_return built_for(context);
  }

  Task<> build(std::vector<BuildOrder> orders) override {
    for (const BuildOrder& order : orders) {
      ++m_script.builds;
      Built built = built_for(*order.context);
      built.record = {order.inputs, m_recipe};
      built.problem = m_script.build_problem;
      order.deliver(std::move(built));
    }
    co_return;
  }

 private:
  static Built built_for(const ProjectContext& context) {
    const auto program = std::make_shared<Program>();
    program->command = {
        {"sh", "program.sh"}, context.services().root(), context.services().environment()};
    return {.programs = {program}};
  }

  Script& m_script;
  Hash m_recipe = k_no_hash;
};

class ScriptedBuildSystem final : public BuildSystem {
 public:
  explicit ScriptedBuildSystem(Script& script) : m_script(script) {}

  [[nodiscard]] bool is_manifest(std::string_view /*name*/) const override { return false; }
  [[nodiscard]] std::vector<Project> detect(FileIndex& /*files*/, const Selection& /*selection*/,
                                            const Settings& /*settings*/) const override {
    return {{.name = {"script", "."}, .label = "project", .manifest = "source"}};
  }
  [[nodiscard]] Result<std::vector<Tool>> tools(const Environment& /*environment*/) const override {
    return {};
  }
  [[nodiscard]] std::string describe(const Project& /*project*/, FileIndex& /*files*/,
                                     const Settings& /*settings*/) const override {
    return "";
  }
  [[nodiscard]] Task<Result<std::unique_ptr<Builder>>> builder(
      std::vector<ProjectContext*> /*group*/) const override {
    co_return std::make_unique<ScriptedBuilder>(m_script);
  }

 private:
  Script& m_script;
};

class ScriptedRules final : public SourceRules {
 public:
  [[nodiscard]] bool is_source(std::string_view file) const override { return file == "source"; }
};

Task<> run_and_close(const RunScope& scope, Result<RunOutcome>& outcome) {
  WarmState warm_state(false);
  outcome = co_await run_tests(warm_state, scope);
  co_await warm_state.sessions.close_all();
}

}  // namespace

ScriptedTest::ScriptedTest() {
  box.write("source", "1");
}

ScriptedTest::Verdicts ScriptedTest::run() {
  box.write("program.sh", fmt::format("{}{}\nexit $status\n", k_scripted_program, script.ending));
  const Ecosystem ecosystem{.name = "script",
                            .build_system = std::make_shared<ScriptedBuildSystem>(script),
                            .frameworks = {std::make_shared<ScriptedFramework>(script)},
                            .source_rules = std::make_shared<ScriptedRules>()};
  Environment environment = own_environment();
  environment.erase("ASSAY_STATE_DIR");
  const auto workspace = Workspace::open(box.path(), {}, environment).value();
  std::vector<LoadedProject> projects{
      {&ecosystem, ecosystem.build_system->detect(workspace->files(), selection, {}).front()}};
  workspace->build_trees(projects);
  results.clear();
  script.launches.clear();
  Cancellation cancellation;
  m_cancellation = &cancellation;
  const RunScope scope{*workspace, projects, selection, options, *this, cancellation};
  run_loop(run_and_close(scope, outcome));
  m_cancellation = nullptr;
  Verdicts verdicts;
  for (const auto& [label, result] : results) {
    std::string& verdict = verdicts[label] = result.flaky ? "flaky" : name_of(result.verdict);
    if (result.reason != Reason::none) {
      verdict += fmt::format(":{}", name_of(result.reason));
    }
  }
  return verdicts;
}

void ScriptedTest::on_busy(const Node& node, std::string_view step) {
  if (step.empty() && node.label == cancels_at) {
    m_cancellation->request();
  }
}

void ScriptedTest::on_result(const Node& node, const TestResult& result, bool /*counted*/) {
  EXPECT_TRUE(results.emplace(node.label, result).second) << node.label << " has two results";
}

}  // namespace assay::test
