#!/usr/bin/env bash
# Run by `./dev fuzz [--for SECONDS] [TARGET...]`, from the root of a checkout that has the fuzzer.
# Corpora grow in build/fuzz/corpus. An input that breaks a parser is kept in build/fuzz/findings.
set -euo pipefail

folder=build/fuzz

# Only the scanners' seeds are longer than 4 KiB, and short inputs are tried far more quickly.
fuzz_one() {
  local seconds=$1 target=$2 log=$folder/$2.log
  mkdir -p "$folder/corpus/$target" "$folder/findings"
  if ASAN_OPTIONS=handle_abort=1 "$folder/fuzzer" "--target=$target" "$folder/corpus/$target" \
    "-max_total_time=$seconds" -max_len=4096 -timeout=20 \
    "-artifact_prefix=$folder/findings/$target-" >"$log" 2>&1; then
    echo "$target: $(tail -n 1 "$log")"
  else
    echo "$target: FAILED, see $log"
    sed -n "s|.*Test unit written to |  replay: $folder/fuzzer --target=$target |p" "$log"
    return 1
  fi
}

if [ "${1:-}" = --one ]; then
  fuzz_one "$2" "$3"
  exit
fi

seconds=600
if [ "${1:-}" = --for ]; then
  seconds=${2:-}
  [[ $seconds =~ ^[1-9][0-9]*$ ]] || { echo "fuzz: --for takes a number of seconds" >&2 && exit 2; }
  shift 2
fi
mapfile -t known < <("$folder/fuzzer")
[ $# -gt 0 ] || set -- "${known[@]}"
for target in "$@"; do
  [[ " ${known[*]} " == *" $target "* ]] ||
    { echo "fuzz: there is no target $target: use one of ${known[*]}" >&2 && exit 2; }
done
printf '%s\n' "$@" | xargs -P "$(nproc)" -n 1 "$0" --one "$seconds" || exit 1
