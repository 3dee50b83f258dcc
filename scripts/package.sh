#!/usr/bin/env bash
# Makes every package in build/packages, and prints their paths.
# Run by `./dev package`, from the root of a built checkout.
set -euo pipefail
umask 022

out=$PWD/build/packages
work=$PWD/build/packaging
version=$(build/static/assay --version | cut -d' ' -f2)
name=assay-$version-linux-$(uname -m)
maintainer="${DEBFULLNAME:-The assay authors} <${DEBEMAIL:-assay@example.org}>"
SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct 2>/dev/null || date +%s)}
export SOURCE_DATE_EPOCH

# It has no entries for folders, so that unpacking it leaves the modes of a prefix's own alone.
make_tarball() {
  scripts/install.sh "$work/$name"
  (cd "$work" && find "$name" -type f | LC_ALL=C sort |
    tar --create --gzip --file "$out/$name.tar.gz" --files-from - \
      --owner 0 --group 0 --numeric-owner --mtime "@$SOURCE_DATE_EPOCH")
}

# arrange_for_debian PREFIX
arrange_for_debian() {
  local share=$1/share doc=$1/share/doc/assay
  mv "$share/zsh/site-functions" "$share/zsh/vendor-completions"
  strip --remove-section=.comment "$1/bin/assay"
  cat LICENSE <(echo) NOTICES.md >"$doc/copyright"
  printf '\nOn Debian, the GPL and the LGPL are in /usr/share/common-licenses.\n' >>"$doc/copyright"
  printf 'assay (%s) stable; urgency=medium\n\n  * Version %s.\n\n -- %s  %s\n' "$version" \
    "$version" "$maintainer" "$(date --rfc-email --date "@$SOURCE_DATE_EPOCH")" >"$doc/changelog"
  gzip --best --no-name "$doc/changelog" "$share/man/man1/assay.1"
  mkdir -p "$share/lintian/overrides"
  cat >"$share/lintian/overrides/assay" <<'TEXT'
# The same binary goes into the tarball and the .vsix, so it needs no library.
assay: embedded-library
assay: statically-linked-binary
TEXT
}

make_deb() {
  local root=$work/deb
  scripts/install.sh "$root/usr"
  arrange_for_debian "$root/usr"
  mkdir "$root/DEBIAN"
  (cd "$root" && find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum >DEBIAN/md5sums)
  cat >"$root/DEBIAN/control" <<TEXT
Package: assay
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: $maintainer
Installed-Size: $(du --summarize --apparent-size --block-size 1K "$root/usr" | cut -f1)
Suggests: curl, git
Section: devel
Priority: optional
Description: test runner for Go, .NET, JavaScript and C++
 assay finds and runs a workspace's tests with no configuration, in the
 terminal, in CI and behind an editor. It also records coverage, compares
 benchmarks and fuzzes. It uses the toolchains that the projects already have.
TEXT
  dpkg-deb --root-owner-group -Zxz --build "$root" "$out" >&2
}

make_vsix() {
  if [ "$(node -p 'require("./editors/vscode/package.json").version')" != "$version" ]; then
    echo "dev: editors/vscode/package.json must have the version of its binary, $version" >&2
    exit 2
  fi
  node editors/vscode/bundle.mjs --package "$out/$name.vsix" >&2
}

make_npm_packages() {
  local folder
  for folder in ./packages/*/; do
    npm pack --silent --ignore-scripts=false --pack-destination "$out" "$folder" >/dev/null
  done
}

rm -rf "$out" "$work" && mkdir -p "$out" "$work"
make_tarball
if command -v dpkg-deb >/dev/null; then
  make_deb
else
  echo "dev: making no .deb, as this system has no dpkg-deb" >&2
fi
make_vsix
make_npm_packages
rm -rf "$work"
(cd "$out" && sha256sum -- assay* >SHA256SUMS)
printf '%s\n' build/packages/*
