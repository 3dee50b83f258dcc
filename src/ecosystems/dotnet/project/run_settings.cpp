#include "ecosystems/dotnet/project/run_settings.hpp"

#include <climits>
#include <pugixml.hpp>
#include <sstream>

#include "base/fs/manifest_file.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"

namespace assay::dotnet {
namespace {

std::string text_of(const pugi::xml_document& document) {
  std::ostringstream xml;
  document.save(xml, "", pugi::format_raw | pugi::format_no_declaration);
  return xml.str();
}

pugi::xml_node child_or_new(pugi::xml_node parent, const char* name) {
  const pugi::xml_node child = parent.child(name);
  return child.empty() ? parent.append_child(name) : child;
}

/// VSTest gets the settings as text, so it cannot know where their paths start.
void anchor_paths(pugi::xml_node element, std::string_view folder) {
  Strings paths;
  for (const std::string_view written : split(element.child_value(), ';')) {
    const std::string path = with_slashes(trim(written));
    paths.push_back(path.starts_with('%') ? path : join_path(folder, path));
  }
  element.text().set(join(paths, ";").c_str());
}

void add_adapter_folder(pugi::xml_node run, const std::string& folder) {
  const pugi::xml_node paths = child_or_new(run, "TestAdaptersPaths");
  const std::string known = paths.child_value();
  paths.text().set((known.empty() ? folder : known + ";" + folder).c_str());
}

Result<> load_document(const std::string& file, pugi::xml_document& document) {
  return read_manifest_file(file).and_then([&](const std::string& text) -> Result<> {
    if (const auto parsed = document.load_buffer(text.data(), text.size()); !parsed) {
      return fail("{} is not XML: {} at byte {}", file, parsed.description(), parsed.offset);
    }
    if (document.child("RunSettings").empty()) {
      return fail("{} has no <RunSettings> element at its top", file);
    }
    return {};
  });
}

/// As after the `--` of `dotnet test`.
void apply_override(pugi::xml_node top, std::string_view entry) {
  static const Regex parameter(
      R"re(^TestRunParameters\.Parameter\(name\s*=\s*"([^"]+)"\s*,\s*value\s*=\s*"(.*)"\)$)re");
  if (const auto groups = parameter.find(entry)) {
    const std::string name(groups->at(1));
    pugi::xml_node all = child_or_new(top, "TestRunParameters");
    all.remove_child(all.find_child_by_attribute("name", name.c_str()));
    pugi::xml_node own = all.append_child("Parameter");
    own.append_attribute("name") = name.c_str();
    own.append_attribute("value") = std::string(groups->at(2)).c_str();
  } else if (const std::size_t sign = entry.find('='); sign > 0 && sign < entry.size() - 1) {
    for (const std::string_view name : split(trim(entry.substr(0, sign)), '.')) {
      top = child_or_new(top, std::string(name).c_str());
    }
    top.text().set(std::string(entry.substr(sign + 1)).c_str());
  }
}

void apply_properties(pugi::xml_node top, const VsTestProperties& properties) {
  for (const std::string& entry : properties.overrides) {
    apply_override(top, entry);
  }
  const pugi::xml_node run = top.child("RunConfiguration");
  if (!properties.filter.empty()) {
    const pugi::xml_node filter = child_or_new(run, "TestCaseFilter");
    filter.text().set(both_filters(trim(filter.child_value()), properties.filter).c_str());
  }
  for (const std::string& folder : properties.adapter_folders) {
    add_adapter_folder(run, folder);
  }
  if (!properties.results_folder.empty()) {
    child_or_new(run, "ResultsDirectory").text().set(properties.results_folder.c_str());
  }
}

void replace_filters(pugi::xml_node top, const std::string& where) {
  top.child("RunConfiguration").remove_child("TestCaseFilter");
  top.child("NUnit").remove_child("Where");
  if (!where.empty()) {
    top.child("NUnit").append_child("Where").text().set(where.c_str());
  }
}

}  // namespace

std::string both_filters(std::string_view one, std::string_view other) {
  return one.empty() || other.empty() ? fmt::format("{}{}", one, other)
                                      : fmt::format("({})&({})", one, other);
}

Result<RunSettings> load_run_settings(const VsTestProperties& properties,
                                      const std::string& results) {
  const std::string& file = properties.run_settings;
  pugi::xml_document document;
  if (const Result<> loaded = file.empty() ? Result<>() : load_document(file, document); !loaded) {
    return fail(loaded.error());
  }
  const pugi::xml_node top = child_or_new(document, "RunSettings");
  const pugi::xml_node run = child_or_new(top, "RunConfiguration");
  anchor_paths(run.child("TestAdaptersPaths"), parent_of(file));
  anchor_paths(run.child("ResultsDirectory"), parent_of(file));
  apply_properties(top, properties);
  RunSettings settings{
      .file = file,
      .filter = std::string(trim(run.child_value("TestCaseFilter"))),
      .where = std::string(trim(top.child("NUnit").child_value("Where"))),
      .names_adapters = !run.child("TestAdaptersPaths").empty(),
      .is_customised = properties.shape_a_run() || !properties.adapter_folders.empty(),
      .needs_tests = lowercase(trim(run.child_value("TreatNoTestsAsError"))) == "true"};
  for (const pugi::xml_node variable : run.child("EnvironmentVariables").children()) {
    settings.variables[variable.name()] = variable.child_value();
  }
  if (run.child("ResultsDirectory").empty()) {
    child_or_new(run, "ResultsDirectory").text().set(results.c_str());
  }
  // Past this limit, NUnit runs the whole assembly.
  child_or_new(child_or_new(top, "NUnit"), "AssemblySelectLimit").text().set(INT_MAX);
  settings.xml = text_of(document);
  return settings;
}

void RunSettings::collect_coverage(const std::string& collector, const std::string& results) {
  pugi::xml_document document;
  document.load_string(xml.c_str());
  const pugi::xml_node top = document.child("RunSettings");
  const pugi::xml_node run = top.child("RunConfiguration");
  add_adapter_folder(run, collector);
  child_or_new(run, "ResultsDirectory").text().set(results.c_str());

  constexpr const char* k_name = "XPlat code coverage";
  pugi::xml_node collectors =
      child_or_new(child_or_new(top, "DataCollectionRunSettings"), "DataCollectors");
  // The user's entry keeps its filters.
  pugi::xml_node entry = collectors.find_child([&](const pugi::xml_node& each) {
    return lowercase(each.attribute("friendlyName").value()) == lowercase(k_name);
  });
  if (entry.empty()) {
    entry = collectors.append_child("DataCollector");
    entry.append_attribute("friendlyName") = k_name;
  }
  entry.remove_attribute("enabled");
  child_or_new(child_or_new(entry, "Configuration"), "Format").text().set("cobertura");

  // Without this half, which `dotnet test` adds too, a test host that is slow to end loses its
  // counts.
  pugi::xml_node inner =
      child_or_new(child_or_new(top, "InProcDataCollectionRunSettings"), "InProcDataCollectors");
  if (inner.first_child().empty()) {
    inner = inner.append_child("InProcDataCollector");
    inner.append_attribute("friendlyName") = k_name;
    inner.append_attribute("assemblyQualifiedName") =
        "Coverlet.Collector.DataCollection.CoverletInProcDataCollector, coverlet.collector, "
        "Version=1.0.0.0, Culture=neutral, PublicKeyToken=null";
    inner.append_attribute("codebase") = join_path(collector, "coverlet.collector.dll").c_str();
  }
  xml = text_of(document);
}

std::string RunSettings::xml_for(const Purpose& purpose) const {
  pugi::xml_document document;
  document.load_string(xml.c_str());
  const pugi::xml_node run = document.child("RunSettings").child("RunConfiguration");
  child_or_new(run, "BatchSize").text().set(purpose.batches ? k_batch_size : 1);
  // In design mode, NUnit ignores a filter.
  child_or_new(run, "DesignMode").text().set(!purpose.applies_filter);
  if (!purpose.applies_filter) {
    replace_filters(run.parent(), purpose.where);
  }
  return text_of(document);
}

std::string RunSettings::xml_with_only(const std::string& own_where) const {
  pugi::xml_document document;
  document.load_string(xml.c_str());
  replace_filters(document.child("RunSettings"), own_where);
  return text_of(document);
}

}  // namespace assay::dotnet
