#!/bin/sh
# seeds.sh BUILD ATREST: fills BUILD/seeds, from the import tests of the fuzz build and from a fit.
set -eu
build=$(realpath "$1")
atrest=$(realpath "$2")
released=$(realpath "$(dirname "$0")/../released/0.1")
seeds=$build/seeds

rm -rf "$seeds" "$build/result"
export ATREST_SEEDS="$seeds"
ctest --test-dir "$build/tests/scene_import" --output-on-failure --exclude-regex '^fuzz$'
"$build/tests/scene_import/test_fuzz" 0 >/dev/null  # its clean files, without the damaged ones

"$atrest" batch "$released/input" -o "$build/result" --no-texture --quiet
mkdir "$seeds/stored"
cd "$released/result"
tail -v -n +1 scene.xml report.json assets/* >"$seeds/stored/released"
tail -v -n +1 assets/*visual*.obj >"$seeds/stored/assets"
cd "$(dirname "$(find "$build/result" -name report.json)")"
tail -v -n +1 scene.xml report.json seen.ply assets/* >"$seeds/stored/result"
tail -v -n +1 seen.ply >"$seeds/stored/seen"
tail -v -n +1 .atrest-record >"$seeds/stored/record"
