#!/usr/bin/env bash
# Run by `./dev lint`, from the root of a configured checkout. Every warning is an error.
set -euo pipefail

cache=${XDG_CACHE_HOME:-$HOME/.cache}/assay-dev/clang-tidy

# Exists once a file has passed with the same text, project headers, settings and tool.
stamp_of() {
  local inputs
  mapfile -t inputs < <(g++ -std=c++20 -MM -MG -nostdinc -Isrc -Itests "$1" 2>/dev/null |
    grep -oE '(src|tests)/[^ ]+pp')
  echo "$cache/$({ echo "$settings $1" && cat "$1" "${inputs[@]}"; } | sha256sum | cut -c-32)"
}

# Most of clang-tidy's time goes to the standard headers, so a folder's changed files are checked as
# one. Their private names must therefore differ. The analyzer enters included sources only from a
# file named UnifiedSource.
tidy_folder() {
  local work=$PWD/build/tidy/$1 file stamp changed=() stamps=()
  for file in "$1"/*.cpp; do
    stamp=$(stamp_of "$file")
    [ -e "$stamp" ] || changed+=("$PWD/$file") stamps+=("$stamp")
  done
  [ ${#changed[@]} -gt 0 ] || return 0
  echo "clang-tidy $1 (${#changed[@]})"
  local unit=$work/UnifiedSource.cpp commands
  mkdir -p "$work"
  printf '#include "%s"  // NOLINT(bugprone-suspicious-include)\n' "${changed[@]}" >"$unit"
  commands=$(<build/lint/compile_commands.json)
  echo "${commands//"${changed[0]}"/"$unit"}" >"$work/compile_commands.json"
  # Clang needs these for dtl: see src/CMakeLists.txt.
  local flags=()
  [ "$1" != src/report/run ] ||
    flags=(--extra-arg=-fdelayed-template-parsing --extra-arg=-Wno-delayed-template-parsing-in-cxx20)
  clang-tidy-19 -p "$work" --quiet "${flags[@]}" "$unit" 2>&1 | { grep -v 'warnings\? generated' || true; } &&
    touch "${stamps[@]}"
}

if [ "${1:-}" = --tidy-folder ]; then
  tidy_folder "$2"
  exit
fi

# Fixtures are test data: many are wrong on purpose, and tests depend on their lines.
files() {
  git ls-files --cached --others --exclude-standard -- "$@" ':!tests/fixtures' ':!tests/conformance/cases' ':!tests/conformance/mutations' |
    while read -r file; do [ ! -e "$file" ] || echo "$file"; done
}

mapfile -t cpp < <(files '*.cpp' '*.hpp')
mapfile -t go < <(files '*.go')
mapfile -t scripts < <(files '*.js' '*.cjs' '*.mjs' '*.ts' '*.mts')
PATH=$PWD/node_modules/.bin:$PATH
if [ "${1:-}" = --fix ]; then
  clang-format-19 -i "${cpp[@]}"
  prettier --log-level warn --print-width 100 --write "${scripts[@]}"
  ! command -v gofmt >/dev/null || gofmt -w "${go[@]}"
fi
clang-format-19 --dry-run --Werror "${cpp[@]}"
shellcheck --external-sources dev .ci/run scripts/*.sh bench/*.sh tests/packages/*.sh
prettier --log-level warn --print-width 100 --check "${scripts[@]}"
eslint --max-warnings 0 .
tsc -p .
tsc -p runtime/spec
tsc -p runtime/coverage
tsc -p runtime/dev
tsc -p editors/vscode
tsc -p examples/vscode-extension --noEmit

if command -v actionlint >/dev/null; then
  actionlint examples/ci/github-actions.yml
else
  echo "lint: actionlint is missing, so the example workflow was not checked"
fi

if command -v go >/dev/null; then
  unformatted=$(gofmt -l "${go[@]}")
  [ -z "$unformatted" ] || { echo "not formatted by gofmt: $unformatted" && exit 1; }
  for module in $(files '*go.mod'); do
    go vet -C "$(dirname "$module")" ./...
  done
else
  echo "lint: Go is missing, so the Go files were not checked"
fi

if command -v dotnet >/dev/null; then
  # The compiler checks the types, and runs the SDK's analyzers and its formatter's rules.
  for project in runtime/dotnet/lint/ExpectoHook.csproj examples/dotnet/Shop.slnx; do
    dotnet build "$project" --nologo --verbosity quiet --disable-build-servers -warnaserror \
      --artifacts-path build/dotnet -consoleLoggerParameters:NoSummary
  done
else
  echo "lint: .NET is missing, so the C# and F# files were not checked"
fi

mkdir -p "$cache" build/tidy/tests
cp tests/.clang-tidy build/tidy/tests
settings=$({ clang-tidy-19 --version && cat .clang-tidy tests/.clang-tidy CMakeLists.txt; } | sha256sum)
export settings
files 'src/*.cpp' 'tests/*.cpp' | xargs dirname | sort -u |
  xargs -P "$(nproc)" -n 1 "$0" --tidy-folder
clang-tidy-19 --quiet examples/cmake/*.cpp -- -std=c++17 2>&1 | { grep -v 'warnings\? generated' || true; }
echo "lint: clean"
