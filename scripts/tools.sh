# shellcheck shell=bash
# Finds or installs what ./dev needs. It lives outside the checkout, so that all checkouts share it.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/assay-dev
# Debian packages are unpacked here for a user who cannot install them.
unpacked=$tools/debian
how_to_get_go="Put Go 1.24 or later and Delve on PATH, or install micromamba and ./dev will fetch them."
how_to_get_dotnet="Put the .NET 10 SDK on PATH, or install micromamba and ./dev will fetch it."
how_to_get_node="Put Node 20.19 or later on PATH, or install micromamba and ./dev will fetch it."
how_to_get_a_host="Put code-server on PATH with its Node 22 beside it, or install micromamba and ./dev will fetch it."

die() {
  echo "dev: $*" >&2
  exit 2
}

use_unpacked() {
  [ -d "$unpacked/usr" ] || return 0
  case :$PATH: in *:"$unpacked/usr/bin":*) return 0 ;; esac
  export PATH=$PATH:$unpacked/usr/bin
  export CMAKE_PREFIX_PATH=$unpacked/usr${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
  local libraries
  libraries=$unpacked/usr/lib/$(uname -m)-linux-gnu
  export LD_LIBRARY_PATH=$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

# Uses a private apt state, which needs no privileges.
unpack_packages() {
  local apt=(apt-get -qq -o "Dir::State::lists=$tools/apt/lists" -o "Dir::Cache=$tools/apt"
    -o Debug::NoLocking=1)
  mkdir -p "$tools/apt/lists/partial" "$tools/apt/archives/partial" "$unpacked/done"
  "${apt[@]}" update
  "${apt[@]}" install --download-only --no-install-recommends "$@"
  local archive package
  for archive in "$tools"/apt/archives/*.deb; do
    dpkg -x "$archive" "$unpacked" && rm "$archive"
  done
  for package in "$@"; do
    touch "$unpacked/done/$package"
  done
  use_unpacked
}

# need PACKAGE[:PROGRAM]...: a package with a program is only needed if that is not on PATH.
need() {
  local item missing=() as_root=()
  for item in "$@"; do
    if [[ $item == *:* ]]; then
      command -v "${item#*:}" >/dev/null || missing+=("${item%:*}")
    elif command -v dpkg-query >/dev/null && [ ! -e "$unpacked/done/$item" ]; then
      [ "$(dpkg-query -W -f '${db:Status-Status}' "$item" 2>/dev/null)" = installed ] ||
        missing+=("$item")
    fi
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  command -v apt-get >/dev/null || die "install these, or your system's equivalents: ${missing[*]}"
  if [ "$(id -u)" -ne 0 ]; then
    echo "dev: these Debian packages are missing: ${missing[*]}" >&2
    if command -v sudo >/dev/null && { sudo -n true 2>/dev/null || { [ -t 0 ] && sudo -v; }; }; then
      as_root=(sudo)
    else
      case " ${missing[*]} " in *" g++ "* | *" npm "*)
        die "g++ and npm cannot be installed without root. Ask for: apt-get install ${missing[*]}" ;;
      esac
      echo "dev: unpacking them into $unpacked, as there is no root access" >&2
      unpack_packages "${missing[@]}" >&2
      return
    fi
  fi
  echo "dev: installing with apt-get: ${missing[*]}" >&2
  "${as_root[@]}" apt-get -qq update >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}

# from_debian RELEASE FOLDER deb|deb-src ARGUMENTS...: runs apt-get in an empty FOLDER, with a state of
# its own that knows only that release.
from_debian() (
  release=$1 work=$2 type=$3
  shift 3
  rm -rf "$work" && mkdir -p "$work"/{lists/partial,cache,none} && cd "$work" || exit
  apt=(apt-get -qq -o "Dir::State::lists=$work/lists" -o "Dir::Cache=$work/cache" -o Debug::NoLocking=1)
  # shellcheck disable=SC2016 # apt fills these in.
  mirror=$("${apt[@]}" indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' |
    awk '$2 !~ /[-\/]/ && $1 ~ /debian/ { print $1; exit }')
  [ -n "$mirror" ] || die "apt knows no Debian mirror"
  echo "$type [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $release main" >sources.list
  apt+=(-o "Dir::Etc::sourcelist=$work/sources.list" -o "Dir::Etc::sourceparts=$work/none")
  "${apt[@]}" update && "${apt[@]}" "$@"
)

# Debian 12 has no QuickJS.
need_quickjs() {
  local version=2025.04.26 sum=ec81da5b3249ed648dbc7df4a1654988910e66a118d9b71cb63534216efcfbbe
  [ -z "${QUICKJS_ROOT:-}" ] || return 0
  export QUICKJS_ROOT=$tools/quickjs-$version
  [ ! -d "$QUICKJS_ROOT" ] || return 0
  echo "dev: fetching QuickJS's source from Debian 13 into $QUICKJS_ROOT" >&2
  need xz-utils:xz
  local work=$tools/quickjs-apt
  local archive=$work/quickjs_$version.orig.tar.xz
  {
    from_debian trixie "$work" deb-src source --tar-only quickjs &&
      echo "$sum  $archive" | sha256sum --check --quiet && mkdir "$work/source" &&
      tar -xf "$archive" -C "$work/source" --strip-components=1
  } >&2 || die "QuickJS could not be fetched: set QUICKJS_ROOT to its source, $version or later"
  mv "$work/source" "$QUICKJS_ROOT"
  rm -rf "$work"
}

# unpack_from_debian RELEASE PACKAGE NAME: unpacks it into $tools/NAME, unless it is there.
unpack_from_debian() {
  [ ! -d "$tools/$3" ] || return 0
  echo "dev: unpacking $2 from Debian's release $1 into $tools/$3" >&2
  local work=$tools/$3-apt
  {
    from_debian "$1" "$work" deb download "$2" && dpkg -x "$work/$2"_*.deb "$work/root" &&
      mv "$work/root" "$tools/$3" && rm -rf "$work"
  } >&2
}

# Debian 12 has only version 2, and Debian 13 only version 3. Tests get version 2 unless they ask.
need_catch2() {
  unpack_from_debian bookworm catch2 catch2-2 || die "Catch2 2 could not be fetched"
  export CMAKE_PREFIX_PATH=$tools/catch2-2/usr${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
  [ -n "${ASSAY_TEST_CATCH2_3:-}" ] ||
    { unpack_from_debian trixie libcatch2-dev catch2-3 && export ASSAY_TEST_CATCH2_3=$tools/catch2-3/usr; }
}

need_build_tools() {
  need g++:g++ cmake:cmake ninja-build:ninja ccache:ccache npm:npm ca-certificates \
    libcli11-dev libexpected-dev libfmt-dev libgmock-dev libgtest-dev \
    libpugixml-dev libre2-dev libsqlite3-dev libtomlplusplus-dev libuv1-dev libxxhash-dev \
    libdtl-dev libutf8proc-dev libminizip-dev libyaml-cpp-dev nlohmann-json3-dev zlib1g-dev
  # Any version will do, and Debian's packages of two versions conflict.
  [ -e /usr/include/boost/version.hpp ] || need libboost-dev
  need_quickjs
  # npm leaves out the native packages that are meant for a newer Node than its own.
  find_node || true
  need_npm_packages . "tree-sitter's sources and the JavaScript tools"
}

# need_npm_packages FOLDER WHAT
need_npm_packages() {
  local stamp=$1/node_modules/.installed-lock.json
  has_usable_node || stamp=$1/node_modules/.installed-lock-old-node.json
  ! cmp -s "$1/package-lock.json" "$stamp" || return 0
  echo "dev: installing $2 with npm" >&2
  (cd "$1" && npm ci --silent >&2)
  cp "$1/package-lock.json" "$stamp"
}

# from_conda NAME PACKAGE: installs it into $tools/NAME, unless it is there. Fails without micromamba.
from_conda() {
  [ ! -s "$tools/$1/conda-meta/history" ] || return 0
  command -v micromamba >/dev/null || return
  echo "dev: installing $2 from conda-forge into $tools/$1" >&2
  micromamba create --quiet --yes --prefix "$tools/$1" --override-channels --channel conda-forge "$2" >&2
}

has_usable_go() {
  [[ $(go env GOVERSION 2>/dev/null) =~ go1\.([0-9]+) ]] && [ "${BASH_REMATCH[1]}" -ge 24 ]
}

# Debian 12's Go is too old, so it comes from conda-forge.
find_go() {
  has_usable_go && return
  from_conda go 'go-nocgo>=1.24' || return
  export PATH=$tools/go/bin:$PATH
  hash -r
  has_usable_go
}

# Debian 12's Delve is too old for that Go.
find_delve() {
  export PATH=$PATH:$tools/delve/bin
  command -v dlv >/dev/null || from_conda delve delve
}

has_usable_node() {
  [[ $(node --version 2>/dev/null) =~ ^v([0-9]+)\.([0-9]+) ]] &&
    [ $((BASH_REMATCH[1] * 100 + BASH_REMATCH[2])) -ge 2019 ]
}

# Debian 12's Node can install the packages, but is too old to run Vitest or the linters.
find_node() {
  has_usable_node && return
  from_conda node-20 'nodejs>=20.19,<21' || return
  export PATH=$tools/node-20/bin:$PATH
  hash -r
  has_usable_node
}

has_usable_dotnet() {
  [[ $(dotnet --version 2>/dev/null) =~ ^([0-9]+)\. ]] && [ "${BASH_REMATCH[1]}" -ge 10 ]
}

# Debian has no .NET.
find_dotnet() {
  has_usable_dotnet && return
  from_conda dotnet dotnet-sdk=10 || return
  export PATH=$tools/dotnet/lib/dotnet:$PATH DOTNET_ROOT=$tools/dotnet/lib/dotnet
  hash -r
  has_usable_dotnet
}

# Its folder goes last on PATH, so that the system's Node stays the first.
find_code_server() {
  export PATH=$PATH:$tools/code-server/bin
  command -v code-server >/dev/null
}

need_code_server() {
  find_code_server || from_conda code-server code-server=4.114.0 || return
  need chromium:chromium fonts-dejavu-core
}

# node:test is a part of Node, so its newest version needs one of its own.
find_newest_node() {
  [ -n "${ASSAY_TEST_NODE_24:-}" ] || { from_conda node-24 nodejs=24 && export ASSAY_TEST_NODE_24=$tools/node-24/bin; }
}

# That of VS Code 1.66, the oldest that assay runs tests in.
find_oldest_hosts_node() {
  [ -n "${ASSAY_TEST_NODE_16:-}" ] || { from_conda node-16 nodejs=16.13 && export ASSAY_TEST_NODE_16=$tools/node-16/bin; }
}

# Debian's CMake lacks the newer test properties.
find_newest_cmake() {
  [ -n "${ASSAY_TEST_CMAKE_4:-}" ] || { from_conda cmake-4 cmake=4 && export ASSAY_TEST_CMAKE_4=$tools/cmake-4/bin; }
}

need_test_tools() {
  need_build_tools
  has_usable_node || die "the tests need a newer Node. $how_to_get_node"
  need make:make libxml2-utils:xmllint curl:curl xvfb:Xvfb gdb:gdb neovim:nvim \
    golang-github-stretchr-testify-dev golang-github-google-go-cmp-dev \
    libbenchmark-dev doctest-dev gotestsum:gotestsum \
    zsh:zsh fish:fish man-db:man groff-base:groff
  export ASSAY_TEST_GOCODE=/usr/share/gocode
  [ -d "$ASSAY_TEST_GOCODE" ] || ASSAY_TEST_GOCODE=$unpacked/usr/share/gocode
  need_catch2 || echo "dev: Catch2 3 will not be tested. Set ASSAY_TEST_CATCH2_3 to its prefix." >&2
  need_npm_packages tests/versions/oldest "the oldest JavaScript frameworks"
  need_npm_packages tests/versions/older "older JavaScript frameworks"
  find_newest_node || echo "dev: Node 24 will not be tested. Set ASSAY_TEST_NODE_24 to its bin folder." >&2
  find_oldest_hosts_node || echo "dev: Node 16 will not be tested. Set ASSAY_TEST_NODE_16 to its bin folder." >&2
  find_newest_cmake || echo "dev: CMake 4 will not be tested. Set ASSAY_TEST_CMAKE_4 to its bin folder." >&2
  need_code_server || echo "dev: the Extension Host suites will be skipped. $how_to_get_a_host" >&2
  find_go || echo "dev: the Go suites will be skipped. $how_to_get_go" >&2
  find_delve || echo "dev: debugging Go will not be tested. $how_to_get_go" >&2
  find_dotnet || echo "dev: the .NET suites will be skipped. $how_to_get_dotnet" >&2
}

need_lint_tools() {
  need_build_tools
  has_usable_node || die "linting needs a newer Node. $how_to_get_node"
  need clang-format-19:clang-format-19 clang-tidy-19:clang-tidy-19 shellcheck:shellcheck git:git
  export PATH=$PATH:$tools/actionlint/bin
  command -v actionlint >/dev/null || from_conda actionlint actionlint || [ "${CI:-}" != true ] ||
    die "linting needs actionlint. Put it on PATH, or install micromamba and ./dev will fetch it."
  find_go || [ "${CI:-}" != true ] || die "linting needs Go. $how_to_get_go"
  find_dotnet || [ "${CI:-}" != true ] || die "linting needs .NET. $how_to_get_dotnet"
}

print_exports() {
  local name
  for name in PATH QUICKJS_ROOT ASSAY_TEST_GOCODE ASSAY_TEST_CATCH2_3 ASSAY_TEST_NODE_16 ASSAY_TEST_NODE_24 ASSAY_TEST_CMAKE_4 DOTNET_ROOT CMAKE_PREFIX_PATH LD_LIBRARY_PATH; do
    [ -z "${!name:-}" ] || printf 'export %s=%q\n' "$name" "${!name}"
  done
}

use_unpacked
