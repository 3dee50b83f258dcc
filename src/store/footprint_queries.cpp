// The queries for what runs have opened and written.
#include "model/packing.hpp"
#include "store/database.hpp"
#include "store/store.hpp"

namespace assay {

std::optional<Footprint> Store::footprint(Hash key) {
  std::optional<Footprint> footprint;
  const auto take = [&](Database::Row& row) {
    footprint = decode_footprint(row.text());
    if (footprint) {
      footprint->surroundings = decode_surroundings(row.text());
    }
  };
  read([&](Database& database) {
    database.query("SELECT record, surroundings FROM footprints WHERE key = ?", take, key);
  });
  return footprint;
}

Hash Store::latest_footprint(const std::string& project) {
  Hash key = k_no_hash;
  read([&](Database& database) {
    database.query(
        "SELECT key FROM footprints WHERE project = ? ORDER BY number DESC LIMIT 1",
        [&](Database::Row& row) { key = row.number<Hash>(); }, project);
  });
  return key;
}

std::vector<Hash> Store::footprint_keys(const std::string& project) {
  std::vector<Hash> keys;
  read([&](Database& database) {
    database.query(
        "SELECT key FROM footprints WHERE project = ?",
        [&](Database::Row& row) { keys.push_back(row.number<Hash>()); }, project);
  });
  return keys;
}

void Store::put_footprint(const std::string& project, Hash key, const Footprint& footprint) {
  const Surroundings surroundings = footprint.surroundings.value_or(Surroundings());
  // It decides which results are stale, so it is a new revision of them.
  revise(project,
         [project, key, bytes = encode(footprint), around = encode(surroundings),
          files = surroundings.files, variables = surroundings.variables](Database& database) {
           database.execute("INSERT INTO footprints VALUES (NULL, ?, ?, ?, ?, ?, ?)", key, project,
                            Blob{bytes}, Blob{around}, files, variables);
         });
}

std::optional<Strings> Store::list(Hash digest) {
  std::optional<Strings> items;
  const auto take = [&](Database::Row& row) {
    const std::string bytes = row.text();
    items = Unpacker(bytes).texts();
  };
  read([&](Database& database) {
    database.query("SELECT items FROM lists WHERE digest = ?", take, digest);
  });
  return items;
}

void Store::put_list(Hash digest, const Strings& items) {
  write([digest, bytes = Packer().texts(items).bytes()](Database& database) {
    database.execute("INSERT OR IGNORE INTO lists VALUES (?, ?)", digest, Blob{bytes});
    database.execute(
        "DELETE FROM lists WHERE digest NOT IN (SELECT variables FROM footprints) AND digest NOT "
        "IN "
        "(SELECT files FROM footprints GROUP BY files ORDER BY max(number) DESC LIMIT ?)",
        k_lists_kept);
  });
}

WrittenFiles Store::written_files() {
  WrittenFiles files;
  read([&](Database& database) {
    database.query("SELECT file, author, stamp FROM written", [&](Database::Row& row) {
      files.insert({row.text(), {row.number<WrittenFile::Author>(), row.number<Hash>()}});
    });
  });
  return files;
}

void Store::put_written_files(WrittenFiles changed, Strings removed) {
  write([changed = std::move(changed), removed = std::move(removed)](Database& database) {
    for (const std::string& file : removed) {
      database.execute("DELETE FROM written WHERE file = ?", file);
    }
    for (const auto& [file, written] : changed) {
      database.execute("REPLACE INTO written VALUES (?, ?, ?)", file,
                       static_cast<int>(written.author), written.stamp);
    }
  });
}

}  // namespace assay
