//go:build !linux

package obj

func preferHugePages([]byte) {}

func populate([]byte) {}
