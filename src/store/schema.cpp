#include "store/schema.hpp"

#include <array>

namespace assay {
namespace {

constexpr std::array k_migrations{R"sql(
-- Changes with a project's nodes and results, so that other processes can tell what to read again.
-- It is random, as a count could repeat in a store that was removed and made again.
CREATE TABLE revisions (project TEXT PRIMARY KEY, revision INTEGER NOT NULL);

CREATE TABLE nodes (
  number INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  project TEXT NOT NULL,
  parent TEXT NOT NULL,
  key TEXT NOT NULL,
  occurrence INTEGER NOT NULL,
  label TEXT NOT NULL,
  kind TEXT NOT NULL,
  description TEXT NOT NULL,
  handle TEXT NOT NULL,
  file TEXT NOT NULL,
  line INTEGER NOT NULL,
  confirmed INTEGER NOT NULL,
  declared INTEGER NOT NULL
);
CREATE INDEX nodes_by_project ON nodes (project);

-- Each node's last result. Durations are in nanoseconds.
CREATE TABLE results (
  node INTEGER PRIMARY KEY REFERENCES nodes ON DELETE CASCADE,
  verdict TEXT NOT NULL,
  reason TEXT NOT NULL,
  flaky INTEGER NOT NULL,
  partial INTEGER NOT NULL,
  duration INTEGER NOT NULL,
  inputs INTEGER NOT NULL,
  file TEXT NOT NULL,
  line INTEGER NOT NULL,
  message TEXT NOT NULL,
  output BLOB NOT NULL,
  -- Both are null unless an assertion compared two values.
  expected BLOB,
  actual BLOB,
  -- A JSON array of {"function", "file", "line"}.
  stack TEXT NOT NULL
);

-- Times are in nanoseconds since 1970.
CREATE TABLE history (
  node INTEGER NOT NULL REFERENCES nodes ON DELETE CASCADE,
  run INTEGER NOT NULL,
  time INTEGER NOT NULL,
  verdict TEXT NOT NULL,
  flaky INTEGER NOT NULL,
  duration INTEGER NOT NULL,
  PRIMARY KEY (node, run)
) WITHOUT ROWID;

CREATE TABLE inputs (
  project TEXT NOT NULL,
  digest INTEGER NOT NULL,
  record BLOB NOT NULL,
  PRIMARY KEY (project, digest)
);

-- The last two tables are caches. A migration may empty them.
CREATE TABLE builds (
  project TEXT PRIMARY KEY,
  inputs INTEGER NOT NULL,
  recipe INTEGER NOT NULL,
  notes BLOB NOT NULL
);

CREATE TABLE scans (
  project TEXT NOT NULL,
  file TEXT NOT NULL,
  stamp INTEGER NOT NULL,
  scan BLOB NOT NULL,
  PRIMARY KEY (project, file)
);
)sql",
                                  R"sql(
-- A random key names each footprint and each recording. Rows may name one that is not written yet.
ALTER TABLE results ADD COLUMN footprint INTEGER NOT NULL DEFAULT 0;

CREATE TABLE footprints (
  number INTEGER PRIMARY KEY,
  key INTEGER NOT NULL UNIQUE,
  project TEXT NOT NULL,
  record BLOB NOT NULL
);
CREATE INDEX footprints_by_project ON footprints (project);

-- The version of each source in a run that recorded coverage.
CREATE TABLE sources (
  footprint INTEGER NOT NULL,
  file TEXT NOT NULL,
  content INTEGER NOT NULL,
  project TEXT NOT NULL,
  PRIMARY KEY (footprint, file)
) WITHOUT ROWID;
CREATE INDEX sources_by_content ON sources (content);
CREATE INDEX sources_by_project ON sources (project);

CREATE TABLE outlines (content INTEGER PRIMARY KEY, outline BLOB NOT NULL);

CREATE TABLE recordings (
  number INTEGER PRIMARY KEY,
  key INTEGER NOT NULL,
  project TEXT NOT NULL,
  inputs INTEGER NOT NULL,
  footprint INTEGER NOT NULL,
  per_test INTEGER NOT NULL,
  counts INTEGER NOT NULL,
  starts_programs INTEGER NOT NULL
);
CREATE INDEX recordings_by_project ON recordings (project);

CREATE TABLE recorded (
  node INTEGER NOT NULL REFERENCES nodes ON DELETE CASCADE,
  recording INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
  PRIMARY KEY (node, recording)
) WITHOUT ROWID;
CREATE INDEX recorded_by_recording ON recorded (recording);

-- The regions that ran, in one version of a file.
CREATE TABLE hits (
  recording INTEGER NOT NULL REFERENCES recordings ON DELETE CASCADE,
  file TEXT NOT NULL,
  content INTEGER NOT NULL,
  regions BLOB NOT NULL,
  PRIMARY KEY (recording, file)
);
CREATE INDEX hits_by_file ON hits (file);

-- All the regions of a file's last measured version, and the project that last measured it.
CREATE TABLE measured (
  file TEXT PRIMARY KEY,
  content INTEGER NOT NULL,
  project TEXT NOT NULL,
  regions BLOB NOT NULL
);
)sql",
                                  R"sql(
-- These go by id, so that they outlive a branch that lacks their benchmark.
CREATE TABLE measurements (
  number INTEGER PRIMARY KEY,
  project TEXT NOT NULL,
  -- As "linux/amd64".
  platform TEXT NOT NULL,
  id TEXT NOT NULL,
  time INTEGER NOT NULL,
  inputs INTEGER NOT NULL,
  -- Both are JSON, as a result line has them.
  samples TEXT NOT NULL,
  delta TEXT NOT NULL
);
CREATE INDEX measurements_by_id ON measurements (project, platform, id);
)sql",
                                  R"sql(
-- A failure's Origin. The declarations are a JSON array of {"file", "line", "endLine"}.
ALTER TABLE results ADD COLUMN line_text INTEGER NOT NULL DEFAULT 0;
ALTER TABLE results ADD COLUMN declarations TEXT NOT NULL DEFAULT '[]';
)sql",
                                  R"sql(
ALTER TABLE builds ADD COLUMN access BLOB NOT NULL DEFAULT '';
-- Earlier builds recorded too few of their inputs to be used again.
UPDATE builds SET recipe = 0;

ALTER TABLE footprints ADD COLUMN surroundings BLOB NOT NULL DEFAULT '';
-- The digests of the two lists that those name.
ALTER TABLE footprints ADD COLUMN files INTEGER NOT NULL DEFAULT 0;
ALTER TABLE footprints ADD COLUMN variables INTEGER NOT NULL DEFAULT 0;

-- Lists of files and of variables, which footprints share. 
CREATE TABLE lists (digest INTEGER PRIMARY KEY, items BLOB NOT NULL);

CREATE TABLE written (file TEXT PRIMARY KEY, author INTEGER NOT NULL, stamp INTEGER NOT NULL);
)sql",
                                  R"sql(
-- A JSON array.
ALTER TABLE nodes ADD COLUMN tags TEXT NOT NULL DEFAULT '';

-- See TestResult::inputs. They only count between an imported result and another.
ALTER TABLE history ADD COLUMN inputs INTEGER NOT NULL DEFAULT 0;
ALTER TABLE history ADD COLUMN imported INTEGER NOT NULL DEFAULT 0;
-- It both passed and failed in this run, or in this and the one before, with nothing changed.
ALTER TABLE history ADD COLUMN flipped INTEGER NOT NULL DEFAULT 0;
)sql"};

std::size_t version_of(Database& database) {
  std::size_t version = 0;
  database.query("PRAGMA user_version",
                 [&](Database::Row& row) { version = row.number<std::size_t>(); });
  return version;
}

}  // namespace

std::span<const char* const> migrations() {
  return k_migrations;
}

Result<> migrate(Database& database, std::span<const char* const> steps) {
  const std::size_t found = version_of(database);
  if (found > steps.size()) {
    return fail("a newer assay wrote it, in format {}, and this one reads up to format {}", found,
                steps.size());
  }
  if (found == steps.size()) {
    return database.take_error();
  }
  return database.transaction([&] {
    // Another process may have got here first.
    for (std::size_t version = version_of(database); version < steps.size(); ++version) {
      database.execute_script(steps[version]);
      database.execute_script(fmt::format("PRAGMA user_version = {}", version + 1));
    }
  });
}

}  // namespace assay
