#!/usr/bin/env bash
# Takes Ipse into a user's project, and checks that nothing of its build leaks into theirs. With
# "build", it clones the last commit, builds it, enrols and verifies, which takes minutes.
# Usage: subproject.sh ENVIRONMENT [build]
set -euo pipefail
trap 'echo "failed at line $LINENO" >&2' ERR
environment=$1
root=$(readlink -f "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export PATH=$environment/bin:$PATH

if [[ ${2:-} == build ]]; then
  origin=(-DREPOSITORY="file://$root" -DCOMMIT="$(git -C "$root" rev-parse HEAD)")
else
  origin=(-DREPOSITORY=unused -DCOMMIT=unused -DFETCHCONTENT_SOURCE_DIR_IPSE="$root")
fi
cmake -S "$root/tests/package" -B build -G Ninja "${origin[@]}" -DCMAKE_BUILD_TYPE=Release \
  -DCMAKE_PREFIX_PATH="$environment" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON

# The user's flags, tests, installation, packaging and default targets stay their own.
ninja -C build -t commands >commands.txt
flags=$(grep -e '-o CMakeFiles/door.dir' commands.txt)
[[ $flags =~ -std=gnu\+\+20 && ! $flags =~ -W|-fvisibility|-fstack|-fPIC|opencv|/src\  ]]
[[ $(ctest --test-dir build --show-only) == *"Total Tests: 0"* ]]
cmake --install build --prefix "$scratch/prefix"
[[ ! -e prefix && ! -e build/CPackConfig.cmake ]]
[[ $(<commands.txt) != *ipse_commands* ]]

[[ ${2:-} == build ]] || exit 0
cmake --build build --parallel "$(nproc)"
cp "$root"/data/*.png .
export IPSE_STORE=people.db IPSE_KEYS=keys
[[ $(build/door carol fingerprint thumb-1.png thumb-2.png) == accept ]]
[[ $(build/door dave fingerprint thumb-1.png index-1.png || true) == reject ]]
echo "enrolled and verified"
