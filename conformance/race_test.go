//go:build race

package conformance_test

const raced = true
