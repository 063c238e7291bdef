//go:build !linux

package ld

func preferHugePages([]byte) {}
