# Its build joins each folder's objects with "$LD -r", and links with --gc-sections.
set -eu
make defconfig
# tc needs queueing disciplines that later kernels' headers lack.
sed -i 's/^CONFIG_TC=y/# CONFIG_TC is not set/' .config
make -j"$(nproc)" CC="$CC" LD="$LD" EXTRA_CFLAGS="-O1 -g0"

test "$(./busybox sh -c 'echo $((6 * 7))')" = 42
test "$(./busybox seq 100 | ./busybox awk '{ sum += $1 } END { print sum }')" = 5050
test "$(echo hello | ./busybox sed 's/l*o/p/')" = hep
./busybox gzip <busybox | gunzip | cmp - busybox
test "$(./busybox sha256sum busybox)" = "$(sha256sum busybox)"
./busybox tar -c libbb | tar -d
