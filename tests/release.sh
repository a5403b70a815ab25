#!/bin/sh
# Installs the last commit as a user would, by pip from a git URL and from a CPack archive, each
# into a conda environment of its own. Then it deletes the checkout, and fits the demo with both.
# CONDA is micromamba, mamba or conda.
set -eu
source=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

git clone --quiet "$source" "$work/checkout"
for way in pip archive; do
  "$CONDA" env create --yes --quiet --prefix "$work/$way" --file "$work/checkout/environment.yml"
done
"$CONDA" run --prefix "$work/pip" \
  python -m pip install --no-build-isolation --no-index "git+file://$work/checkout"
make -C "$work/checkout" package CONDA="$(realpath "$(command -v "$CONDA")")"
tar -xzf "$work"/checkout/build/atrest-*.tar.gz --strip-components 1 -C "$work/archive"
rm -rf "$work/checkout"

cd "$work"
unset PYTHONPATH LD_LIBRARY_PATH
export ATREST_CACHE="$work/cache"
for way in pip archive; do
  "$way/bin/atrest-example" demo -o "$way-demo"
  "$way/bin/atrest" fit "$way-demo/scene.json" -o "$way-result"
done
pip/bin/python -c 'import atrest; assert atrest.fit("pip-demo/scene.json").spec.compile().nq == 49'
archive/bin/python -c \
  'import mujoco; assert mujoco.MjSpec.from_file("archive-demo/scene.json").compile().nq == 49'
echo "Both installs fit the demo."
