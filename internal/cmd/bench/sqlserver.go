//go:build linux

package main

import (
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
)

const mostAddedPercent = 25

var conversionFigures = regexp.MustCompile(`(\S+) added-%\s+(\S+) driver-ns/row\s+(\S+) ours-ns/row`)

// timeConversion runs a Go benchmark, since its endpoint is made for tests.
func (b *bench) timeConversion(rounds int) error {
	// Many short pairs see more nearly the same machine than a few long ones.
	const pairsPerRound = 8
	output, err := exec.Command("go", "test", "-run=^$", "-bench=^BenchmarkConversion$", fmt.Sprintf("-benchtime=%dx", pairsPerRound*rounds),
		"github.com/ssistune/ssistune/internal/database/sqlserver").CombinedOutput()
	if err != nil {
		return fmt.Errorf("BenchmarkConversion: %w\n%s", err, output)
	}
	figures := conversionFigures.FindStringSubmatch(string(output))
	if figures == nil {
		return fmt.Errorf("BenchmarkConversion gave no figures:\n%s", output)
	}
	added, err := strconv.ParseFloat(figures[1], 64)
	if err != nil {
		return err
	}
	fmt.Printf("Bulk copy of LINEITEM-like rows into the test endpoint, medians of %d pairs: the driver alone %s ns a row, "+
		"with our checks and conversion %s ns, %+.0f%%\n\n", pairsPerRound*rounds, figures[2], figures[3], added)
	b.require(added <= mostAddedPercent, "conversion adds more than %d%% to the SQL Server driver's time", mostAddedPercent)
	return nil
}
