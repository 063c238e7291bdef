// Package conformance holds the end-to-end tests: cmodel's commands build
// outside programs, which must then behave as gcc's builds do.
//
// Plain go test runs a sample, and make conformance runs everything.
// docs/testing.md says how to choose CPUs, variants and programs.
package conformance
