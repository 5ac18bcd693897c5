//go:build !race

package search_test

const (
	seeds       = 1000
	assertRates = true
)
