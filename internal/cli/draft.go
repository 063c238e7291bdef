package cli

import (
	"io/fs"
	"os"
)

// A Draft is an output that is filled in place through memory, which spares a large one a copy.
// As with [WriteOutput], an earlier file stays whole until it is published.
type Draft struct {
	Bytes []byte
	*replacement
}

// NewDraft returns one of zeros, or nil if the file or its system does not suit. [WriteOutput] then serves.
func NewDraft(name string, perm fs.FileMode, size int) *Draft {
	if isStream(name) {
		return nil
	}
	r, err := newReplacement(name, perm)
	if err != nil {
		return nil
	}
	d := &Draft{mapNew(r.file, size), r}
	if d.Bytes == nil {
		d.Discard()
		return nil
	}
	return d
}

// Publish gives the draft its name. Bytes may not be used afterwards.
func (d *Draft) Publish() error {
	unmap(d.Bytes)
	d.Bytes = nil
	if err := d.file.Close(); err != nil {
		return FileError("write", d.name, err)
	}
	return d.publish()
}

// Discard removes a draft, unless it has been published.
func (d *Draft) Discard() {
	unmap(d.Bytes)
	d.Bytes = nil
	d.file.Close()
	d.remove()
}

func isStream(name string) bool {
	info, err := os.Stat(name)
	return isStandardOutput(name) || err == nil && !info.Mode().IsRegular()
}
