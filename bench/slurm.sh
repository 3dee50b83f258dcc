#!/usr/bin/env bash
# Runs ten of Go's own packages as a Slurm array, merges the shards, and holds them against one run.
# It needs root, Go, build/assay, and Debian's slurmctld, slurmd, slurm-client and munge.
# The cluster has its own network and processes, so nothing can reach it or outlive the script.
set -euo pipefail

if [ "${1:-}" != --inside ]; then
  exec unshare --net --uts --pid --mount-proc --kill-child "$0" --inside
fi
hostname localhost
ip link set lo up
# With 127.0.0.1 alone, the C library tells Slurm that there is no IPv4.
ip address add 127.0.0.2/8 dev lo

PATH=$(realpath "$(dirname "$0")/../build"):$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
cd "$work"
mkdir state spool

export SLURM_CONF=$work/slurm.conf
cat >slurm.conf <<TEXT
ClusterName=local
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc)
PartitionName=tests Nodes=localhost Default=YES
TEXT
mungekey --create --keyfile munge.key
munged --force --key-file "$work/munge.key" --socket "$work/munge.socket" \
  --pid-file "$work/munge.pid" --log-file "$work/munge.log" --seed-file "$work/munge.seed"
slurmctld -L "$work/slurmctld.log"
slurmd -L "$work/slurmd.log"
sinfo --version

cat >suite <<'TEXT'
#!/bin/sh
# Each shard has a store of its own, as on a machine of its own.
export ASSAY_STATE_DIR="$PWD/store-${SLURM_ARRAY_TASK_ID:-whole}"
exec assay -C "$(go env GOROOT)/src" run --json "$@" \
  strings bytes strconv bufio container/list encoding/hex unicode/utf8 encoding/csv html text/scanner
TEXT
chmod +x suite
./suite >whole.jsonl
timeout 15m sbatch --wait --array 10-40:10 --output 'shard-%a.jsonl' --error 'errors-%a' \
  suite --shard auto --timings "$work/whole.jsonl" || {
  tail ./*.log errors-*
  exit 1
}

merge() { ASSAY_STATE_DIR=$work/store-merged assay -C "$(go env GOROOT)/src" import "$@"; }
verdicts() { sed -n 's/^{"type":"result","id":"\([^"]*\)".*\("verdict":"[a-z]*"\).*/\1 \2/p' "$@" | sort; }
for report in shard-*.jsonl; do
  echo "$report: $(verdicts "$report" | wc -l) results"
done
diff <(verdicts whole.jsonl) <(verdicts shard-*.jsonl)
echo "Together they are the $(verdicts whole.jsonl | wc -l) results of one run, each once."
merge "$work"/shard-*.jsonl
if merge "$work"/shard-[123]0.jsonl; then
  echo "Merging took three shards for four." && exit 1
fi
