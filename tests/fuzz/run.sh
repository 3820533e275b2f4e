#!/usr/bin/env bash
# Run by ./run fuzz, which puts Clang on the path. Builds the parsers with libFuzzer,
# AddressSanitizer and UBSan, and fuzzes them for SECONDS. Findings land in build/fuzz.
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=$1 prefix=$PWD/.deps/build out=build/fuzz
mkdir -p "$out/corpus"

clang=(clang++-22 -std=c++23 -O1 -g1 -D_GLIBCXX_ASSERTIONS -fno-sanitize-recover=all
  "-fsanitize=fuzzer,address,undefined"
  --gcc-install-dir="$(dirname "$("$prefix/bin/g++" -print-libgcc-file-name)")"
  --sysroot="$("$prefix/bin/g++" -print-sysroot)")
sources=(tests/fuzz/parsers.cpp src/core/{bytes,digest,fail,files,table,text,types}.cpp
  src/evaluation/{figures/trial_log,lists/trial_list,score_rows}.cpp
  src/protection/{elgamal,envelope,key,keyring,payload,pem,renewal,symmetric}.cpp
  src/media/{event_table,fpg,image_header,key_events,motion_events,number_audit}.cpp
  src/media/{pen_trace,sample}.cpp
  src/media/wsq/*.cpp src/signal/{planes,vectors}.cpp
  src/modalities/fingerprint/{consolidation,cylinders,layout,matching,pairing}.cpp
  src/modalities/fingerprint/{print,records,texture,warp}.cpp
  src/modalities/iris/{code,matching,unwrapping}.cpp
  src/modalities/retina/{chart,registration,vessels,voting}.cpp)

for source in "${sources[@]}"; do
  echo "$source" -o "$out/${source//\//-}.o"
done | xargs -n 3 -P "$(nproc)" "$prefix/bin/ccache" "${clang[@]}" -c -DIPSE_VERSION='""' \
  -I include -I src -isystem "$prefix/include" -isystem "$prefix/include/eigen3" \
  -isystem "$prefix/include/opencv5"
"${clang[@]}" "$out"/*.o -o "$out/parsers" -L "$prefix/lib" -Wl,-rpath,"$prefix/lib" \
  -lcrypto -lopencv_core -lopencv_imgproc

build/bin/ipse-fuzz-seeds "$out/corpus"
# The sanitizers cannot live with the widest address randomisation of recent kernels.
setarch --addr-no-randomize "$out/parsers" "$out/corpus" -artifact_prefix="$out/" -seed=1 \
  -max_total_time="$seconds" -max_len=4096 -timeout=30 -verbosity=0 -print_final_stats=1 2>&1 |
  sed '/^###### Recommended/,/^###### End/d'
