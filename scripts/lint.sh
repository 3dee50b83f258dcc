#!/usr/bin/env bash
# Run by `./dev lint`, from the root of a configured checkout. Every warning is an error.
set -euo pipefail

cache=${XDG_CACHE_HOME:-$HOME/.cache}/assay-dev/clang-tidy

# Skips a file that has passed with the same text, project headers, settings and tool.
tidy_one() {
  local file=$1 inputs stamp
  mapfile -t inputs < <(g++ -std=c++20 -MM -MG -nostdinc -Isrc -Itests "$file" 2>/dev/null |
    grep -oE '(src|tests)/[^ ]+pp')
  stamp=$cache/$({ echo "$settings $file" && cat "$file" "${inputs[@]}"; } | sha256sum | cut -c-32)
  [ -e "$stamp" ] && return
  echo "clang-tidy $file"
  clang-tidy-19 -p build --quiet "$file" 2>&1 | { grep -v 'warnings\? generated' || true; } &&
    touch "$stamp"
}

if [ "${1:-}" = --tidy-one ]; then
  tidy_one "$2"
  exit
fi

# Fixtures are test data: many are wrong on purpose, and tests depend on their lines.
files() {
  git ls-files --cached --others --exclude-standard -- "$@" ':!tests/fixtures' |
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
shellcheck --external-sources dev .ci/run scripts/*.sh
prettier --log-level warn --print-width 100 --check "${scripts[@]}"
eslint --max-warnings 0 .
tsc -p .
tsc -p runtime/spec
tsc -p editors/vscode
tsc -p examples/vscode-extension --noEmit

if command -v go >/dev/null; then
  unformatted=$(gofmt -l "${go[@]}")
  [ -z "$unformatted" ] || { echo "not formatted by gofmt: $unformatted" && exit 1; }
  for module in $(files '*go.mod'); do
    go vet -C "$(dirname "$module")" ./...
  done
else
  echo "lint: Go is missing, so the Go files were not checked"
fi

mkdir -p "$cache"
settings=$({ clang-tidy-19 --version && cat .clang-tidy tests/.clang-tidy CMakeLists.txt; } | sha256sum)
export settings
files 'src/*.cpp' 'tests/*.cpp' | xargs -P "$(nproc)" -n 1 "$0" --tidy-one
clang-tidy-19 --quiet examples/cmake/*.cpp -- -std=c++17 2>&1 | { grep -v 'warnings\? generated' || true; }
echo "lint: clean"
