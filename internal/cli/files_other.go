//go:build !linux

package cli

import "os"

func reserve(*os.File, int64, int) {}
