#!/usr/bin/env bash
# try.sh KIND: installs one of build/packages as a user would, and has it do its main job while the
# checkout is hidden. `clone` builds from git instead, as a user who is not root.
set -euo pipefail

checkout=$(realpath "$(dirname "$0")/../..")

# expect PATTERN COMMAND...: it must succeed, and print a line that matches.
expect() {
  local output status=0
  output=$("${@:2}" 2>&1) || status=$?
  echo "$output"
  [ "$status" -eq 0 ] && grep -qE -- "$1" <<<"$output" && return
  echo "expected '$1' and exit code 0 from: ${*:2}"
  exit 1
}

# needs PROGRAM...
needs() {
  local program
  for program; do
    command -v "$program" >/dev/null || { echo "needs $program on PATH: see ./dev env" && exit 77; }
  done
}

# expect_working PREFIX: a build, and a smoke test, which takes the embedded files.
expect_working() {
  expect '^[1-9][0-9]* passed' "$1/bin/assay" -C examples/cmake run
  expect '^[1-9][0-9]* passed' "$1/bin/assay" smoke examples/bible-extension
  expect 'assay fuzz triage' env MANPATH="$1/share/man" man assay
  # shellcheck disable=SC2016 # Those shells expand it.
  expect '^complete -F _assay assay' bash -c '. "$0" && complete -p assay' \
    "$1/share/bash-completion/completions/assay"
  expect '^--retries' env XDG_DATA_DIRS="$1/share" PATH="$1/bin:$PATH" \
    XDG_DATA_HOME="$PWD/fish" XDG_CONFIG_HOME="$PWD/fish" fish -c 'complete -C "assay run --retr"'
  expect '^#compdef assay' cat "$1"/share/zsh/*/_assay
}

unpack_tarball() {
  mkdir --mode=700 prefix prefix/share
  tar -xf packages/assay-*.tar.gz -C prefix --strip-components=1
}

try_tarball() {
  unpack_tarball
  expect '^700$' stat --format=%a prefix/share
  expect_working "$PWD/prefix"
  # In a root with no C library at all, the system's version of it cannot matter.
  expect '^assay [0-9]' chroot prefix /bin/assay --version
}

# dpkg gets a root of its own, and the system's list of packages to check the dependencies against.
try_deb() {
  needs dpkg-deb
  mkdir -p root/var/lib/dpkg
  cp /var/lib/dpkg/status root/var/lib/dpkg
  local dpkg=(dpkg --root "$PWD/root" --log /dev/null --path-include '*' --force-bad-path)
  "${dpkg[@]}" --install packages/assay_*.deb 2> >(grep -v 'files list file' >&2)
  expect_working "$PWD/root/usr"
}

try_vsix() {
  needs code-server chromium go
  expect '^[1-9][0-9]*.*passed' node browser/run_installed.mjs packages/assay-*.vsix "$PWD/examples/go"
}

# add_package EXAMPLE NAME: in place of the example's link into the checkout.
add_package() {
  cd "examples/$1"
  npm pkg delete "devDependencies.@assay/$2"
  npm install --no-audit --no-fund --save-dev "$OLDPWD"/packages/assay-"$2"-*.tgz
}

try_vitest_vscode() {
  needs code-server chromium
  unpack_tarball
  export PATH=$PWD/prefix/bin:$PATH ASSAY_VSCODE_HOST=server NO_COLOR=1
  add_package vscode-extension vitest-vscode
  npm run compile
  expect 'Tests +2 passed' npx vitest run
}

try_mock_host() {
  add_package bible-extension mock-host
  NO_COLOR=1 expect 'Tests +[1-9][0-9]* passed' npm test
}

# The user has an empty home, but for a copy of the compiler's cache.
try_clone() {
  local home=$PWD/home as_user=()
  mkdir -p home/.cache
  cp -r "$(ccache --get-config cache_dir)" home/.cache/ccache
  if [ "$(id -u)" -eq 0 ]; then
    chown -R nobody: .
    as_user=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
  fi
  as_user+=(env -u XDG_CACHE_HOME -u QUICKJS_ROOT -u CCACHE_DIR HOME="$home"
    npm_config_registry="$(npm config get registry)")
  "${as_user[@]}" git clone --quiet "file://$PWD/origin.git" home/assay
  "${as_user[@]}" home/assay/dev install
  rm -rf home/assay
  expect '^[1-9][0-9]* passed' "${as_user[@]}" home/.local/bin/assay -C examples/cmake run
}

# Copies what a user would have.
prepare() {
  mkdir examples
  git -C "$checkout" archive HEAD:examples | tar -x -C examples
  case $1 in
    clone) git clone --quiet --bare --no-local "$checkout" origin.git ;;
    *) cp -r "$checkout/build/packages" . ;;
  esac
  if [ "$1" = vsix ]; then
    cp -r "$checkout/editors/vscode/browser" .
    mkdir node_modules && cp -rL "$checkout/node_modules/playwright-core" node_modules
  fi
}

if [ "$1" = --hidden ]; then
  mount -t tmpfs hidden "$checkout"
  [ ! -e "$checkout/dev" ]
  "try_$2"
  exit
fi

place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT
cd "$place"
prepare "$1"
if [ "$1" = clone ] && [ "$(id -u)" -ne 0 ]; then
  # In a namespace of its own, the user would look like root.
  try_clone
else
  as_root=()
  [ "$(id -u)" -eq 0 ] || as_root=(--map-root-user)
  unshare --mount "${as_root[@]}" "$checkout/tests/packages/try.sh" --hidden "$1"
fi
