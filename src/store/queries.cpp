#include "base/text/excerpt.hpp"
#include "base/text/json.hpp"
#include "base/text/json_object.hpp"
#include "model/run/repeats.hpp"
#include "store/database.hpp"
#include "store/store.hpp"

namespace assay {
namespace {

using Row = Database::Row;

Strings tags_in(const std::string& json) {
  return json.empty() ? Strings() : Json::parse(json).value_or(Json()).texts();
}

std::string tags_as_json(const Strings& tags) {
  JsonArray array;
  for (const std::string& tag : tags) {
    array.text(tag);
  }
  return tags.empty() ? "" : array.json();
}

NodeRecord read_node(Row& row) {
  NodeRecord node{.id = row.text(),
                  .parent = row.text(),
                  .report = {.key = row.text(),
                             .occurrence = row.number<int>(),
                             .label = row.text(),
                             .kind = kind_named(row.text()),
                             .description = row.text(),
                             .handle = row.text(),
                             .location = {.file = row.text(), .line = row.number<int>()},
                             .tags = tags_in(row.text())},
                  .confirmed = row.number<bool>(),
                  .declared = row.number<bool>()};
  if (const auto verdict = verdict_named(row.text())) {
    node.last = {.verdict = *verdict,
                 .reason = reason_named(row.text()),
                 .flaky = row.number<bool>(),
                 .partial = row.number<bool>(),
                 .duration = row.number<Duration>(),
                 .inputs = row.number<Hash>(),
                 .footprint = row.number<Hash>()};
  }
  return node;
}

std::string stack_as_json(const std::vector<StackFrame>& stack) {
  JsonArray frames;
  for (const auto& [function, location] : stack) {
    frames.add(JsonObject()
                   .text("function", function)
                   .text("file", location.file)
                   .number("line", location.line));
  }
  return frames.json();
}

std::string places_as_json(const std::vector<Location>& places) {
  JsonArray array;
  for (const auto& [file, line, end_line] : places) {
    array.add(JsonObject().text("file", file).number("line", line).number("endLine", end_line));
  }
  return array.json();
}

TestResult read_failure(Row& row) {
  TestResult result{.verdict = verdict_named(row.text()).value_or(Verdict::errored),
                    .reason = reason_named(row.text()),
                    .duration = row.number<Duration>(),
                    .message = row.text(),
                    .location = {.file = row.text(), .line = row.number<int>()},
                    .output = row.text()};
  for (const Json& frame : Json::parse(row.text()).value_or(Json()).items()) {
    result.stack.push_back(
        {frame["function"].text(), {frame["file"].text(), frame["line"].integer()}});
  }
  result.origin.line_text = row.number<Hash>();
  for (const Json& place : Json::parse(row.text()).value_or(Json()).items()) {
    result.origin.declarations.push_back(
        {place["file"].text(), place["line"].integer(), place["endLine"].integer()});
  }
  if (row.number<bool>()) {
    result.comparison = {row.text(), row.text()};
  }
  return result;
}

std::string_view project_part(std::string_view id) {
  return id.substr(0, id.find("::"));
}

void write_node(Database& database, const std::string& project, const NodeRecord& node) {
  const NodeInfo& report = node.report;
  database.execute(
      "INSERT INTO nodes VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, "
      "?14) "
      "ON CONFLICT (id) DO UPDATE SET label = ?6, kind = ?7, description = ?8, handle = ?9, "
      "file = ?10, line = ?11, confirmed = ?12, declared = ?13, tags = ?14",
      node.id, project, node.parent, report.key, report.occurrence, report.label,
      name_of(report.kind), report.description, report.handle, report.location.file,
      report.location.line, node.confirmed, node.declared, tags_as_json(report.tags));
}

}  // namespace

std::unordered_map<std::string, std::int64_t> Store::revisions() {
  std::unordered_map<std::string, std::int64_t> revisions;
  const auto take = [&](Row& row) {
    std::string project = row.text();
    revisions.emplace(std::move(project), row.number());
  };
  read(
      [&](Database& database) { database.query("SELECT project, revision FROM revisions", take); });
  return revisions;
}

Strings Store::projects() {
  Strings projects;
  read([&](Database& database) {
    database.query("SELECT DISTINCT project FROM scans",
                   [&](Row& row) { projects.push_back(row.text()); });
  });
  return projects;
}

std::unordered_map<std::string, CachedScan> Store::scans(const std::string& project) {
  std::unordered_map<std::string, CachedScan> scans;
  const auto take = [&](Row& row) {
    std::string file = row.text();
    scans.emplace(std::move(file), CachedScan{.stamp = row.number<Hash>(), .scan = row.text()});
  };
  read([&](Database& database) {
    database.query("SELECT file, stamp, scan FROM scans WHERE project = ?", take, project);
  });
  return scans;
}

std::vector<NodeRecord> Store::nodes(const std::string& project) {
  std::vector<NodeRecord> nodes;
  read([&](Database& database) {
    database.query(
        "SELECT id, parent, key, occurrence, label, kind, description, handle, nodes.file, "
        "nodes.line, tags, confirmed, declared, verdict, reason, flaky, partial, duration, inputs, "
        "footprint "
        "FROM nodes LEFT JOIN results ON node = number WHERE project = ? ORDER BY number",
        [&](Row& row) { nodes.push_back(read_node(row)); }, project);
  });
  return nodes;
}

Failures Store::failures(const std::string& project) {
  Failures failures;
  const auto take = [&](Row& row) {
    std::string id = row.text();
    failures.emplace(std::move(id), read_failure(row));
  };
  read([&](Database& database) {
    database.query(
        "SELECT id, verdict, reason, duration, message, results.file, results.line, output, stack, "
        "line_text, declarations, expected NOT NULL, expected, actual FROM nodes JOIN results ON "
        "node = number "
        "WHERE project = ? AND verdict IN ('failed', 'errored')",
        take, project);
  });
  return failures;
}

std::optional<InputRecord> Store::inputs(const std::string& project, Hash digest) {
  std::optional<InputRecord> record;
  read([&](Database& database) {
    database.query(
        "SELECT record FROM inputs WHERE project = ? AND digest = ?",
        [&](Row& row) { record = decode_inputs(row.text()); }, project, digest);
  });
  return record;
}

std::optional<BuildRecord> Store::build(const std::string& project) {
  std::optional<BuildRecord> build;
  const auto take = [&](Row& row) {
    if (auto inputs = decode_inputs(row.text())) {
      build = {.inputs = std::move(*inputs),
               .recipe = row.number<Hash>(),
               .notes = row.text(),
               .access = decode_build_access(row.text())};
    }
  };
  read([&](Database& database) {
    database.query(
        "SELECT record, recipe, notes, access FROM builds JOIN inputs USING (project) "
        "WHERE project = ? AND digest = builds.inputs",
        take, project);
  });
  return build;
}

std::vector<HistoryEntry> Store::history(const std::string& id) {
  std::vector<HistoryEntry> history;
  const auto take = [&](Row& row) {
    history.push_back({.time = WallTime(row.number<Duration>()),
                       .verdict = verdict_named(row.text()).value_or(Verdict::errored),
                       .flaky = row.number<bool>(),
                       .duration = row.number<Duration>()});
  };
  read([&](Database& database) {
    database.query(
        "SELECT time, verdict, flaky, duration FROM history JOIN nodes ON node = number "
        "WHERE id = ? ORDER BY run",
        take, id);
  });
  return history;
}

void Store::put_scan(std::string project, std::string file, CachedScan scan) {
  write([project = std::move(project), file = std::move(file),
         scan = std::move(scan)](Database& database) {
    database.execute("REPLACE INTO scans VALUES (?, ?, ?, ?)", project, file, scan.stamp,
                     Blob{scan.scan});
  });
}

void Store::remove_scan(std::string project, std::string file) {
  write([project = std::move(project), file = std::move(file)](Database& database) {
    database.execute("DELETE FROM scans WHERE project = ? AND file = ?", project, file);
  });
}

void Store::put_changes(const std::string& project, TreeChanges changes) {
  if (changes.removed.empty() && changes.written.empty()) {
    return;
  }
  revise(project, [project, changes = std::move(changes)](Database& database) {
    for (const std::string& id : changes.removed) {
      database.execute("DELETE FROM nodes WHERE id = ?", id);
    }
    for (const NodeRecord& node : changes.written) {
      write_node(database, project, node);
    }
  });
}

void Store::put_result(const std::string& id, const TestResult& result, Hash inputs, Hash footprint,
                       Origin origin) {
  TestResult kept{.verdict = result.verdict,
                  .reason = result.reason,
                  .flaky = result.flaky,
                  .partial = result.partial,
                  .duration = result.duration,
                  .message = excerpt_of(result.message, k_output_limit),
                  .stack = result.stack,
                  .location = result.location,
                  .output = excerpt_of(result.output, k_output_limit),
                  .origin = std::move(origin),
                  .inputs = result.inputs};
  const bool is_mixed = result.repeats && result.repeats->rate.is_mixed();
  if (const auto& comparison = result.comparison) {
    kept.comparison = {excerpt_of(comparison->expected, k_output_limit),
                       excerpt_of(comparison->actual, k_output_limit)};
  }
  revise(project_part(id), [id, result = std::move(kept), inputs, footprint, is_mixed,
                            time = WallClock::now()](Database& database) {
    std::int64_t node = 0;
    std::int64_t run = 0;
    const auto take = [&](Row& row) {
      node = row.number();
      run = row.number() + 1;
    };
    database.query(
        "SELECT number, (SELECT max(run) FROM history WHERE node = number) FROM nodes WHERE id = ?",
        take, id);
    if (run == 0) {
      return;  // Another process has removed the node.
    }
    database.execute(
        "REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL, ?, ?, ?, ?)",
        node, name_of(result.verdict), name_of(result.reason), result.flaky, result.partial,
        result.duration.count(), inputs, result.location.file, result.location.line, result.message,
        Blob{result.output}, stack_as_json(result.stack), footprint, result.origin.line_text,
        places_as_json(result.origin.declarations));
    if (const auto& comparison = result.comparison) {
      database.execute("UPDATE results SET expected = ?, actual = ? WHERE node = ?",
                       Blob{comparison->expected}, Blob{comparison->actual}, node);
    }
    database.execute("INSERT INTO history VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", node, run,
                     time.time_since_epoch().count(), name_of(result.verdict), result.flaky,
                     result.duration.count(), result.inputs, inputs == k_no_hash, is_mixed);
    if (run > k_history_length) {
      database.execute("DELETE FROM history WHERE node = ? AND run <= ?", node,
                       run - k_history_length);
    }
  });
}

void Store::remove_results(const std::string& project) {
  revise(project, [project](Database& database) {
    database.execute(
        "DELETE FROM results WHERE node IN (SELECT number FROM nodes WHERE project = ?)", project);
  });
}

void Store::remove_result(const std::string& id) {
  revise(project_part(id), [id](Database& database) {
    database.execute("DELETE FROM results WHERE node = (SELECT number FROM nodes WHERE id = ?)",
                     id);
  });
}

void Store::put_inputs(std::string project, const InputRecord& record) {
  write([project = std::move(project), digest = record.digest(),
         bytes = encode(record)](Database& database) {
    database.execute(
        "INSERT INTO inputs VALUES (?1, ?2, ?3) "
        "ON CONFLICT DO UPDATE SET record = ?3 WHERE record != ?3",
        project, digest, Blob{bytes});
  });
}

void Store::put_build(std::string project, const BuildRecord& build) {
  put_inputs(project, build.inputs);
  write([project = std::move(project), digest = build.inputs.digest(), recipe = build.recipe,
         notes = build.notes,
         access = build.access ? encode(*build.access) : ""](Database& database) {
    database.execute("REPLACE INTO builds VALUES (?, ?, ?, ?, ?)", project, digest, recipe,
                     Blob{notes}, Blob{access});
  });
}

void Store::remove_project(std::string project) {
  write([project = std::move(project)](Database& database) {
    database.execute("DELETE FROM nodes WHERE project = ?", project);
    database.execute("DELETE FROM inputs WHERE project = ?", project);
    database.execute("DELETE FROM builds WHERE project = ?", project);
    database.execute("DELETE FROM scans WHERE project = ?", project);
    database.execute("DELETE FROM footprints WHERE project = ?", project);
    database.execute("DELETE FROM sources WHERE project = ?", project);
    database.execute("DELETE FROM recordings WHERE project = ?", project);
    database.execute("DELETE FROM measured WHERE project = ?", project);
    database.execute("DELETE FROM measurements WHERE project = ?", project);
    database.execute("DELETE FROM revisions WHERE project = ?", project);
  });
}

}  // namespace assay
