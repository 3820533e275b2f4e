#!/usr/bin/env bash
# Packs the build, unpacks it elsewhere, and uses it as a stranger would, with the system's own
# compiler if there is one.
# Usage: check.sh ENVIRONMENT BUILD_FOLDER
set -euo pipefail
trap 'echo "failed at line $LINENO" >&2' ERR
environment=$1 build=$2
root=$(readlink -f "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
tools=$environment/bin
export PATH=/usr/bin:/bin:$tools IPSE_STORE=people.db IPSE_KEYS=keys
export CFLAGS="-std=c99 -Wall -Wextra -Wpedantic -Werror" CXXFLAGS="-Wall -Wextra -Werror"
export CC=gcc CXX=g++
if ! g++ -std=c++20 -fsyntax-only -x c++ - <<<'#include <span>'; then
  CC=$tools/gcc CXX=$tools/g++
fi

# The README's block in that language that holds the word.
readme_block() {
  awk -v fence="\`\`\`$1" -v word="$2" '
    $0 == fence { inside = 1; block = ""; next }
    inside && $0 == "```" { inside = 0; if (index(block, word)) { printf "%s", block; exit } }
    inside { block = block $0 "\n" }' "$root/README.md"
}

# Whatever its status, the command prints this.
prints() {
  local output
  output=$("${@:2}" || true)
  [[ $output == "$1" ]] || { echo "${*:2} printed \"$output\", not \"$1\"" >&2 && exit 1; }
}

"$tools/cpack" --config "$build/CPackConfig.cmake" -G TZST -B "$scratch/packed"
"$tools/cmake" -E tar xf packed/*.tar.zst
rm -r packed
mv ipse-* prefix
prefix=$scratch/prefix
doc=$prefix/share/doc/ipse
cp -r "$doc/data" .

echo "It needs only glibc, and has nothing of LibTorch or of the place where it was built."
ldd prefix/bin/ipse prefix/lib/ipse/libipse-*.so | awk '/=>/ { print $1, $3 }' >needs.txt
prints "" grep -Ev " $prefix/|^lib(c|m|dl|rt|pthread|resolv|util)\.so|ld-linux" needs.txt
prints "" find prefix -name 'libtorch*' -o -name 'libc10*' -o -name ipse-train
prints "" grep -rlF "$environment" prefix

echo "It exports the API, and nothing else."
nm --dynamic --demangle --defined-only prefix/lib/libipse.so | cut -d ' ' -f 2- >exports.txt
prints "" grep -Ev '^T ipse(_|::)|^V (typeinfo|typeinfo name|vtable) for ipse::Error$' exports.txt
prints "" grep -E 'cv::|Eigen::|onnx::|Ort::|google::|nlohmann::|::State::' exports.txt
diff <(sed -n 's/^T \(ipse_\)/\1/p' exports.txt | sort) \
  <(sed -n 's/^IPSE_API .* \(ipse_[a-z0-9_]*\)(.*/\1/p' prefix/include/ipse/ipse.h | sort)

echo "It carries the licences, and completions."
grep -q "Apache License" "$doc/LICENSE" "$doc/third-party/libopencv/"*
grep -q '^| \[eigen\].*MPL' "$doc/third-party/README.md"
while read -r package; do
  grep -qiF "$package" "$doc/docs/notices.md"
done < <(sed -n '/^## Under the GPL/,/^## Others/ s/^| \[\([^]]*\)\].*/\1/p' "$doc/third-party/README.md")
prefix/bin/ipse completion zsh | cmp - prefix/share/zsh/site-functions/_ipse

echo "The README's commands work."
ln -s prefix/bin/ipse run
readme_block sh "enrol alice --signature-pen" >first.sh
IPSE_STORE=shell.db bash first.sh >answers.txt || true
prints "accept reject accept reject" xargs < <(grep -E '^(accept|reject|retry)' answers.txt)

echo "Fitting loads a module."
for system in 1 2; do
  awk -v seed="$system" 'BEGIN { srand(seed); for (i = 0; i < 30; i++) for (j = 0; j < 90; j++)
    print i, j % 30, j, rand() + (i == j % 30) / 2 }' >"$system.txt"
done
prefix/bin/ipse fuse 1.txt 2.txt --fit fusion.json | grep "fused by gbm"

echo "The README's program and the examples build with CMake, and with pkg-config."
cp -r "$doc/examples" .
readme_block cpp "int main" >examples/readme.cpp
"$tools/cmake" -S examples -B by-cmake -G Ninja -DCMAKE_PREFIX_PATH="$prefix"
"$tools/cmake" --build by-cmake --parallel "$(nproc)"
mkdir by-pkg-config
read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs ipse)
"$CXX" -std=c++20 examples/verify.cpp "${flags[@]}" -o by-pkg-config/verify-cpp
for name in verify identify compare; do
  "$CC" "examples/$name.c" "${flags[@]}" -o "by-pkg-config/$name-c"
done

echo "They give the right answers."
prints accept by-cmake/readme-cpp
for program in by-*/verify-c*; do
  rm people.db
  prints accept "$program" carol fingerprint data/thumb-{1,2}.png
done
read -r width height < <("$tools/ffprobe" -v error -show_entries stream=width,height \
  -of 'csv=p=0:s=\ ' data/thumb-2.png)
"$tools/ffmpeg" -v error -i data/thumb-2.png -f rawvideo -pix_fmt gray frame
for program in by-*/identify-c*; do
  rm people.db
  ./run enrol carol --fingerprint data/thumb-1.png
  prints carol "$program" fingerprint "$width" "$height" <frame
done
for program in by-*/compare-c*; do
  prints accept "$program" fingerprint data/thumb-{1,2}.png
  "$program" fingerprint data/{thumb,index}-1.png && exit 1
done
levels=$(by-cmake/monitor-cpp carol fingerprint data/{thumb-2,index-1,index-1}.png || true)
[[ $levels == low*high ]]
mkdir -p people/{a,b}
cp data/thumb-* people/a
cp data/index-* people/b
by-cmake/evaluate-cpp fingerprint people | grep "^1 genuine and 2 impostor trials"
