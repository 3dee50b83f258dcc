#include "ecosystems/cmake/project/preset_files.hpp"

#include <algorithm>
#include <set>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"

namespace assay::cmake {
namespace {

/// CMake refuses variables that refer to each other in a circle. Here they only have to end.
constexpr int k_max_macro_depth = 8;

class PresetReader {
 public:
  PresetReader(const std::string& folder, const Environment& environment)
      : m_folder(folder), m_environment(environment) {}

  Result<> read(const std::string& file) {
    if (!m_seen.insert(file).second) {
      return {};
    }
    const Result<std::string> text = read_text(file);
    const Result<Json> content = text.and_then(Json::parse);
    if (!content) {
      return fail("cannot read the presets of {}: {}", file, content.error().message);
    }
    m_text.add(*text);
    const std::string folder(parent_of(file));
    for (const char* kind : {"configurePresets", "buildPresets", "testPresets"}) {
      for (const Json& preset : (*content)[kind].items()) {
        m_presets[kind].push_back({preset, folder});
      }
    }
    const PresetView outside_any({Json()}, {m_folder, folder, &m_environment});
    for (const std::string& included : outside_any.expand_all((*content)["include"])) {
      if (Result<> done = read(normal_path(join_path(folder, included))); !done) {
        return done;
      }
    }
    return {};
  }

  PresetFiles finish() {
    PresetFiles files{.configure = views_of("configurePresets"), .text = m_text.value()};
    std::erase_if(files.configure, std::not_fn(&PresetView::is_usable));
    for (const auto& [kind, usable] :
         {std::pair{"buildPresets", &files.build}, {"testPresets", &files.test}}) {
      for (PresetView& view : views_of(kind)) {
        const auto configure =
            std::ranges::find(files.configure, view["configurePreset"].text(), &PresetView::name);
        if (configure == files.configure.end()) {
          continue;
        }
        view.inherit_from(*configure);
        if (view.is_usable()) {
          usable->push_back(std::move(view));
        }
      }
    }
    return files;
  }

 private:
  struct Definition {
    Json json;
    std::string folder;
  };

  static void add_lineage(const Json& preset, const std::vector<Definition>& all,
                          std::set<std::string>& seen, std::vector<Json>& lineage) {
    if (!seen.insert(preset["name"].text()).second) {
      return;
    }
    lineage.push_back(preset);
    for (const std::string& parent : preset["inherits"].texts()) {
      for (const Definition& each : all) {
        if (each.json["name"].text() == parent) {
          add_lineage(each.json, all, seen, lineage);
        }
      }
    }
  }

  std::vector<PresetView> views_of(const std::string& kind) {
    std::vector<PresetView> views;
    for (const auto& [json, folder] : m_presets[kind]) {
      std::set<std::string> seen;
      std::vector<Json> lineage;
      add_lineage(json, m_presets[kind], seen, lineage);
      views.emplace_back(std::move(lineage), PresetView::Place{m_folder, folder, &m_environment});
    }
    return views;
  }

  const std::string& m_folder;
  const Environment& m_environment;
  std::set<std::string> m_seen;
  std::map<std::string, std::vector<Definition>> m_presets;
  Hasher m_text;
};

}  // namespace

PresetView::PresetView(std::vector<Json> lineage, Place place)
    : m_lineage(std::move(lineage)),
      m_place(std::move(place)),
      m_variables(members("environment")),
      m_generator((*this)["generator"].text()) {}

void PresetView::inherit_from(const PresetView& configure) {
  m_generator = configure.m_generator;
  if (!(*this)["inheritConfigureEnvironment"].is_false()) {
    m_variables.insert(configure.m_variables.begin(), configure.m_variables.end());
  }
}

Json PresetView::operator[](std::string_view field) const {
  const auto owner =
      std::ranges::find_if(m_lineage, [&](const Json& each) { return each[field].exists(); });
  return owner == m_lineage.end() ? Json() : (*owner)[field];
}

JsonMembers PresetView::members(std::string_view field) const {
  JsonMembers found;
  for (const Json& each : m_lineage) {
    std::ranges::move(each[field].members(), std::inserter(found, found.end()));
  }
  return found;
}

Strings PresetView::expand_all(const Json& texts) const {
  Strings expanded = texts.texts();
  for (std::string& text : expanded) {
    text = expand(text, 0);
  }
  return expanded;
}

std::string PresetView::expand(std::string_view text, int depth) const {
  static const Regex use(R"(\$(env|penv|)\{([^}]*)\})");
  std::string expanded;
  for (auto match = use.find(text); match && depth < k_max_macro_depth; match = use.find(text)) {
    const std::size_t start = match->front().data() - text.data();
    expanded.append(text.substr(0, start))
        .append(macro(match->at(1), std::string(match->at(2)), depth));
    text.remove_prefix(start + match->front().size());
  }
  return expanded.append(text);
}

std::string PresetView::macro(std::string_view kind, const std::string& key, int depth) const {
  if (const auto own = m_variables.find(key);
      kind == "env" && own != m_variables.end() && own->second.is_text()) {
    return expand(own->second.text(), depth + 1);
  }
  const std::string& source = m_place.source_folder;
  const Environment plain{{"sourceDir", source},
                          {"sourceParentDir", std::string(parent_of(source))},
                          {"sourceDirName", std::string(name_of(source))},
                          {"fileDir", m_place.file_folder},
                          {"presetName", name()},
                          {"generator", m_generator},
                          {"hostSystemName", "Linux"},
                          {"dollar", "$"},
                          {"pathListSep", ":"}};
  return value_of(kind.empty() ? plain : *m_place.environment, key);
}

Environment PresetView::environment() const {
  Environment variables;
  for (const auto& [key, value] : m_variables) {
    if (value.is_text()) {
      variables[key] = expand(value);
    }
  }
  return variables;
}

bool PresetView::is_usable() const {
  return !m_lineage.front()["hidden"].is_true() && holds((*this)["condition"]);
}

bool PresetView::holds(const Json& condition) const {
  if (!condition.is_object()) {
    return !condition.is_false();
  }
  const std::string type = condition["type"].text();
  const auto is_true = std::bind_front(&PresetView::holds, this);
  if (is_one_of(type, {"equals", "notEquals"})) {
    return (expand(condition["lhs"]) == expand(condition["rhs"])) == (type == "equals");
  }
  if (is_one_of(type, {"inList", "notInList"})) {
    return (std::ranges::count(expand_all(condition["list"]), expand(condition["string"])) > 0) ==
           (type == "inList");
  }
  if (is_one_of(type, {"matches", "notMatches"})) {
    const Result<Regex> regex = Regex::compile(expand(condition["regex"]));
    return regex && regex->found_in(expand(condition["string"])) == (type == "matches");
  }
  if (type == "anyOf") {
    return std::ranges::any_of(condition["conditions"].items(), is_true);
  }
  if (type == "allOf") {
    return std::ranges::all_of(condition["conditions"].items(), is_true);
  }
  return type == "not" ? !holds(condition["condition"]) : condition["value"].is_true();
}

Result<PresetFiles> read_preset_files(const std::string& folder, const Environment& environment) {
  PresetReader reader(folder, environment);
  for (const char* name : {"CMakeUserPresets.json", "CMakePresets.json"}) {
    const std::string file = join_path(folder, name);
    if (const Result<> done = is_file(file) ? reader.read(file) : Result<>(); !done) {
      return fail(done.error());
    }
  }
  return reader.finish();
}

}  // namespace assay::cmake
