//go:build !linux

package cli

import "os"

func reserve(*os.File, int64, int) {}

func mapNew(*os.File, int) []byte { return nil }

func unmap([]byte) {}
