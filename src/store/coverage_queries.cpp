// The queries for what `--affected` and `coverage` go by.
#include "store/database.hpp"
#include "store/store.hpp"

namespace assay {

Versions Store::sources(Hash footprint) {
  Versions sources;
  read([&](Database& database) {
    database.query(
        "SELECT file, content FROM sources WHERE footprint = ?",
        [&](Database::Row& row) { sources.insert({row.text(), row.number<Hash>()}); }, footprint);
  });
  return sources;
}

std::optional<CodeOutline> Store::outline(Hash content) {
  std::optional<CodeOutline> outline;
  read([&](Database& database) {
    database.query(
        "SELECT outline FROM outlines WHERE content = ?",
        [&](Database::Row& row) { outline = decode_outline(row.text()); }, content);
  });
  return outline;
}

std::vector<CoverageRecord> Store::recordings(const std::string& project) {
  std::vector<CoverageRecord> recordings;
  const auto take = [&](Database::Row& row) {
    CoverageRecord recording{.key = row.number<Hash>(),
                             .inputs = row.number<Hash>(),
                             .footprint = row.number<Hash>(),
                             .is_per_test = row.number<bool>(),
                             .counts = row.number<bool>(),
                             .starts_programs = row.number<bool>()};
    if (recordings.empty() || recordings.back().key != recording.key) {
      recordings.push_back(std::move(recording));
    }
    recordings.back().tests.push_back(row.text());
  };
  read([&](Database& database) {
    database.query(
        "SELECT recordings.key, inputs, footprint, per_test, counts, starts_programs, id "
        "FROM recordings JOIN recorded ON recording = recordings.number "
        "JOIN nodes ON node = nodes.number WHERE recordings.project = ? ORDER BY recording",
        take, project);
  });
  return recordings;
}

bool Store::has_per_test_recordings(const std::string& project) {
  bool has_any = false;
  read([&](Database& database) {
    database.query(
        "SELECT 1 FROM recordings WHERE project = ? AND per_test LIMIT 1",
        [&](Database::Row&) { has_any = true; }, project);
  });
  return has_any;
}

Strings Store::recorded_projects() {
  Strings projects;
  read([&](Database& database) {
    database.query("SELECT DISTINCT project FROM recordings",
                   [&](Database::Row& row) { projects.push_back(row.text()); });
  });
  return projects;
}

std::vector<Hash> Store::recordings_in(const std::string& file) {
  std::vector<Hash> keys;
  read([&](Database& database) {
    database.query(
        "SELECT key FROM hits JOIN recordings ON recording = number WHERE file = ? ORDER BY number",
        [&](Database::Row& row) { keys.push_back(row.number<Hash>()); }, file);
  });
  return keys;
}

std::vector<StoredHits> Store::hits(const std::string& project, const std::string& file) {
  std::vector<StoredHits> hits;
  const auto take = [&](Database::Row& row) {
    hits.push_back({row.number<Hash>(), row.number<Hash>(), row.text()});
  };
  read([&](Database& database) {
    database.query(
        "SELECT key, content, regions FROM hits JOIN recordings ON recording = number "
        "WHERE file = ? AND project = ?",
        take, file, project);
  });
  return hits;
}

std::vector<MeasuredFile> Store::measured_files() {
  std::vector<MeasuredFile> files;
  const auto take = [&](Database::Row& row) {
    files.push_back({row.text(), row.number<Hash>(), row.text(), row.text() == k_imported});
  };
  read([&](Database& database) {
    database.query("SELECT file, content, regions, project FROM measured ORDER BY file", take);
  });
  return files;
}

Hash Store::measured_content(const std::string& file) {
  Hash content = k_no_hash;
  const auto take = [&](Database::Row& row) { content = row.number<Hash>(); };
  read([&](Database& database) {
    database.query("SELECT content FROM measured WHERE file = ?", take, file);
  });
  return content;
}

void Store::put_sources(std::string project, Hash footprint, Versions sources) {
  write(
      [project = std::move(project), footprint, sources = std::move(sources)](Database& database) {
        for (const auto& [file, content] : sources) {
          database.execute("REPLACE INTO sources VALUES (?, ?, ?, ?)", footprint, file, content,
                           project);
        }
      });
}

void Store::put_outline(Hash content, const CodeOutline& outline) {
  write([content, bytes = encode(outline)](Database& database) {
    database.execute("INSERT OR IGNORE INTO outlines VALUES (?, ?)", content, Blob{bytes});
  });
}

void Store::put_recording(const std::string& project, CoverageRecord recording,
                          std::vector<MeasuredFile> hits) {
  write([project, recording = std::move(recording), hits = std::move(hits)](Database& database) {
    std::int64_t number = 0;
    database.query(
        "INSERT INTO recordings VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING number",
        [&](Database::Row& row) { number = row.number(); }, recording.key, project,
        recording.inputs, recording.footprint, recording.is_per_test, recording.counts,
        recording.starts_programs);
    for (const std::string& test : recording.tests) {
      database.execute("INSERT OR IGNORE INTO recorded SELECT number, ? FROM nodes WHERE id = ?",
                       number, test);
    }
    for (const MeasuredFile& each : hits) {
      database.execute("REPLACE INTO hits VALUES (?, ?, ?, ?)", number, each.file, each.content,
                       Blob{each.regions});
    }
  });
}

void Store::retire_recordings(std::string id, Hash footprint) {
  write([id = std::move(id), footprint](Database& database) {
    database.execute(
        "DELETE FROM recorded WHERE node = (SELECT number FROM nodes WHERE id = ?) "
        "AND (SELECT footprint FROM recordings WHERE number = recording) != ?",
        id, footprint);
  });
}

void Store::put_measured(const std::string& project, std::vector<MeasuredFile> files,
                         bool are_all) {
  revise(project, [project, files = std::move(files), are_all](Database& database) {
    if (are_all) {
      database.execute("DELETE FROM measured WHERE project = ?", project);
    }
    for (const MeasuredFile& measured : files) {
      Regions regions = decode_regions(measured.regions);
      database.query(
          "SELECT regions FROM measured WHERE file = ? AND content = ? AND project != ?",
          [&](Database::Row& row) { add_places(regions, decode_regions(row.text())); },
          measured.file, measured.content, k_imported);
      const std::string bytes = encode(regions);
      database.execute("REPLACE INTO measured VALUES (?, ?, ?, ?)", measured.file, measured.content,
                       project, Blob{bytes});
    }
  });
}

void Store::put_imported(MeasuredFile file) {
  revise(k_imported, [file = std::move(file)](Database& database) {
    database.execute("REPLACE INTO measured VALUES (?, ?, ?, ?)", file.file, file.content,
                     k_imported, Blob{file.regions});
  });
}

void Store::drop_unused_records(std::string project) {
  write([project = std::move(project)](Database& database) {
    database.execute(
        "DELETE FROM recordings WHERE project = ? "
        "AND NOT EXISTS (SELECT 1 FROM recorded WHERE recording = number)",
        project);
    database.execute(
        "DELETE FROM footprints WHERE project = ?1 "
        "AND number != (SELECT max(number) FROM footprints WHERE project = ?1) "
        "AND key NOT IN (SELECT footprint FROM recordings WHERE project = ?1) "
        "AND key NOT IN (SELECT footprint FROM results JOIN nodes ON node = nodes.number "
        "WHERE project = ?1)",
        project);
    bool has_dropped_sources = false;
    database.query(
        "DELETE FROM sources WHERE project = ?1 "
        "AND footprint NOT IN (SELECT key FROM footprints WHERE project = ?1) RETURNING 1",
        [&](Database::Row&) { has_dropped_sources = true; }, project);
    if (has_dropped_sources) {
      database.execute(
          "DELETE FROM outlines "
          "WHERE NOT EXISTS (SELECT 1 FROM sources WHERE content = outlines.content)");
    }
    database.execute(
        "DELETE FROM inputs WHERE project = ?1 "
        "AND digest NOT IN (SELECT inputs FROM builds WHERE project = ?1) "
        "AND digest NOT IN (SELECT inputs FROM recordings WHERE project = ?1) "
        "AND digest NOT IN (SELECT inputs FROM results JOIN nodes ON node = number "
        "WHERE project = ?1)",
        project);
  });
}

void Store::remove_coverage(const std::string& project) {
  revise(project, [project](Database& database) {
    database.execute("DELETE FROM recordings WHERE project = ?", project);
    database.execute("DELETE FROM measured WHERE project = ?", project);
  });
  drop_unused_records(project);
}

}  // namespace assay
