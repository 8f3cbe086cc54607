#!/usr/bin/env bash
# Outside the checkout and in clean environments, a wheel and an install from git each run the main job and the
# example plugin. Both take the last commit. Usage: clean_install.sh PYTHON_WITH_BUILD
set -euo pipefail
checkout=$(pwd)
python="$checkout/$1"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
git clone --quiet "$checkout" "$scratch/source"
cd "$scratch"
"$python" -m build --wheel --outdir dist source >/dev/null

for package in "$(echo "$scratch"/dist/*.whl)" "git+file://$checkout"; do
  echo "== $package"
  mkdir work
  cd work
  export BENCH_CORE_CACHE="$PWD/cache"
  "$python" -m venv environment
  environment/bin/pip install --quiet -c ../source/constraints.txt "$package" ../source/examples/walk_counts
  environment/bin/python -m bench_core suite=vertex_minor 'dataset.nodes=[8]' dataset.pairs=200
  environment/bin/python -m bench_core suite=walk_counts 'dataset.nodes=[8]'
  test -s results/vertex_minor/report.html
  test -s results/walk_counts/report.html
  cd ..
  rm -rf work
done
