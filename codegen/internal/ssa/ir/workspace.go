package ir

// Short names for what nearly every pass takes from package workspace.

import "github.com/cmodelgen/cmodel/internal/workspace"

// Zeroed is [workspace.Zeroed].
func Zeroed[T any](s []T, n int) []T { return workspace.Zeroed(s, n) }

// Emptied is [workspace.Emptied].
func Emptied[T any](s []T, n int) []T { return workspace.Emptied(s, n) }

// Reserved is [workspace.Reserved].
func Reserved[T any](s []T, n int) []T { return workspace.Reserved(s, n) }

// Push is [workspace.Push].
func Push[T any](s []T, item T) []T { return workspace.Push(s, item) }
