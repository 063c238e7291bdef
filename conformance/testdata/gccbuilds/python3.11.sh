# The interpreter exports its symbols to the modules that it loads.
set -eu
./configure OPT=-O0 --without-ensurepip --disable-test-modules
make -j"$(nproc)"

./python - <<'END'
import decimal, hashlib, json, math, struct, threading, zlib

assert math.__file__.endswith(".so") and math.factorial(10) == 3628800
assert json.loads("[1, 2.5]") == [1, 2.5]
assert str(decimal.Decimal(1) / 8) == "0.125"
assert zlib.decompress(zlib.compress(struct.pack(">I", 7))) == b"\0\0\0\7"
assert hashlib.md5(b"").hexdigest().startswith("d41d8cd9")
results = []
thread = threading.Thread(target=results.append, args=[1])
thread.start()
thread.join()
assert results == [1]
END
