package output

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5"
	"crypto/sha1"
	"slices"

	"github.com/cmodelgen/cmodel/linker/internal/obj"
	"github.com/cmodelgen/cmodel/linker/internal/tables"
)

// WriteBuildID fills the note at out. It hashes the hashes of the file's parts, which workers can share.
func WriteBuildID(j *obj.Job, file, out []byte) {
	const partSize = 256 << 10
	ofPart, ofAll := sumSHA1, sumSHA1
	switch {
	case out == nil:
		return
	case j.BuildID == "fast":
		ofPart = newGMAC()
	case j.BuildID == "md5":
		ofPart, ofAll = sumMD5, sumMD5
	case j.BuildID != "sha1":
		return
	}
	parts := slices.Collect(slices.Chunk(file, partSize))
	j.All(len(parts), func(i int) { parts[i] = ofPart(parts[i]) })
	copy(out[tables.BuildIDAt:], ofAll(slices.Concat(parts...)))
}

func sumSHA1(b []byte) []byte { sum := sha1.Sum(b); return sum[:] }

func sumMD5(b []byte) []byte { sum := md5.Sum(b); return sum[:] }

// newGMAC returns a hash of 128 bits that is several times as fast as those. Its key is
// no secret, so files collide only by design, never by accident.
func newGMAC() func([]byte) []byte {
	block, _ := aes.NewCipher([]byte("cmodel build id.")) // It has a valid size.
	gcm, _ := cipher.NewGCM(block)
	nonce := make([]byte, gcm.NonceSize())
	return func(b []byte) []byte { return gcm.Seal(nil, nonce, nil, b) }
}
