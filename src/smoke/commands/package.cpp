#include "smoke/commands/package.hpp"

#include "base/fs/paths.hpp"
#include "base/fs/zip.hpp"
#include "sessions/session_pool.hpp"
#include "smoke/settings.hpp"

namespace assay {
namespace {

/// A .vsix has it in `extension`, and a zipped folder under that folder's name.
std::string package_within(const std::string& folder,
                           const std::vector<smoke::AppProfile>& profiles) {
  Strings candidates{folder};
  for (const FolderEntry& entry : list_folder(folder)) {
    candidates.push_back(join_path(folder, entry.name));
  }
  const auto found = std::ranges::find_if(candidates, [&](const std::string& each) {
    return std::ranges::any_of(profiles, [&](const smoke::AppProfile& profile) {
      return is_file(join_path(each, profile.manifest_file()));
    });
  });
  return found == candidates.end() ? folder : *found;
}

Task<Result<>> lend_session(SessionPool& sessions, const SessionPool::User& user, Session*& lent,
                            SessionPool::Recipe recipe, smoke::SmokeClient::Use use) {
  const auto session = co_await sessions.acquire(recipe, user);
  if (!session) {
    co_return fail(session.error());
  }
  lent = session->get();
  Result<> used;
  if (!user.has_given_up()) {
    used = co_await use(**session);
  }
  lent = nullptr;
  co_await sessions.release(*recipe, *session);
  co_return used;
}

}  // namespace

Result<std::unique_ptr<SmokePackage>> SmokePackage::open(const std::string& workspace,
                                                         const Settings& settings,
                                                         const Environment& environment,
                                                         const std::string& path,
                                                         SmokeOptions options) {
  const Result<> settled = smoke::complete_from(settings, options);
  const Strings names =
      options.profile.empty() ? settings.get<Strings>("profiles") : Strings{options.profile};
  const auto profiles = settled.and_then([&] { return smoke::profiles_named(names, workspace); });
  Result<std::string> folder = real_path(join_path(workspace, path));
  if (!profiles || !folder) {
    return profiles ? fail("there is no {}: give an extension's folder, .zip or .vsix", path)
                    : fail(profiles.error());
  }
  std::string root = workspace;
  Lease files;
  if (!is_folder(*folder)) {
    const auto unpacked =
        make_unique_folder(join_path(temporary_folder(environment), "assay-"))
            .and_then([&](const std::string& made) {
              files = Lease(nullptr, [made](void*) { remove_all(made); });
              return unpack_zip(*folder, made).and_then([&] { return real_path(made); });
            });
    if (!unpacked) {
      return fail("{} cannot be unpacked: {}", path, unpacked.error().message);
    }
    folder = root = package_within(*unpacked, *profiles);
  }
  const auto profile =
      options.profile.empty() ? smoke::profile_for(*folder, *profiles) : profiles->front();
  if (!profile) {
    return fail("{} is no extension that assay knows: {}", path, profile.error().message);
  }
  auto package = std::make_unique<SmokePackage>(
      smoke::Subject{*folder, root, *profile, options, environment}, files);
  for (const smoke::AppProfile& other : smoke::AppProfile::built_in()) {
    if (options.profile.empty() && other.folder() != profile->folder() &&
        other.claims(other.manifest_in(*folder))) {
      package->other_profiles.push_back(other.name());
    }
  }
  return package;
}

Task<Result<SmokeReport>> smoke_once(const smoke::Subject& subject, const SmokeListener& listener,
                                     Cancellation& cancellation) {
  SessionPool sessions(false);
  Session* lent = nullptr;
  const Cancellation::Watch watch(cancellation, [&] {
    if (lent != nullptr) {
      lent->stop("the run was stopped");
    }
  });
  const SessionPool::User user{{listener.notice, listener.warning},
                               [&] { return cancellation.is_requested(); }};
  const smoke::SmokeClient client{
      .lend = std::bind_front(lend_session, std::ref(sessions), std::cref(user), std::ref(lent)),
      .is_stopping = user.has_given_up,
      .choose = [](const Strings& ids, bool) { return ids; },
      .log = [&](const std::string&, std::string_view lines) { listener.log(lines); },
      .warning = listener.warning};
  Result<SmokeReport> report = co_await smoke::run_smoke(subject, client);
  co_await sessions.close_all();
  co_return report;
}

}  // namespace assay
