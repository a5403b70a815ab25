#!/bin/sh
# run.sh BUILD SECONDS TARGET: runs one fuzzer. Its corpus, log and findings go to BUILD/runs/TARGET.
set -eu
build=$(realpath "$1")
words=$(realpath "$(dirname "$0")/words.dict")
run=$build/runs/$3
# A target that reads one file starts from the files of all tests.
seeds=$build/seeds/$3
[ -d "$seeds" ] || seeds=$build/seeds/file

mkdir -p "$run/corpus"
cd "$run"
export UBSAN_OPTIONS=print_stacktrace=1
if "$build/bin/fuzz_$3" -max_total_time="$2" -timeout=60 -rss_limit_mb=3000 -dict="$words" \
  -entropic_scale_per_exec_time=1 -print_final_stats=1 -artifact_prefix="$run/" \
  "$run/corpus" "$seeds" >log 2>&1; then
  echo "$3: no finding. $(grep '^Done' log)"
else
  tail -n 60 log
  echo "$3: a finding; see $run/log"
  exit 1
fi
