//go:build race

package search_test

// Under the race detector the simulations only exercise the code: a few seeds prove no rate.
const (
	seeds       = 10
	assertRates = false
)
