package eval

import (
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/internal/sharedtest"
)

func TestReferenceCases(t *testing.T) {
	data, err := os.ReadFile(sharedtest.Path(t, "reference", "expression-cases.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(string(data)), "\n")[1:]
	if len(lines) == 0 {
		t.Fatal("the file holds no cases")
	}
	for _, line := range lines {
		fields := strings.Split(line, "\t")
		if got := outcome(t, fields[0]); !sameOutcome(got, fields[1]) {
			t.Errorf("%s = %s, want %s", fields[0], got, fields[1])
		}
	}
}

func outcome(t *testing.T, text string) string {
	p, err := Compile(text, table{})
	if err != nil {
		return "ERROR"
	}
	switch got := results(t, p, nil, table{}.all()); {
	case got == "error" || got == "overflow":
		return "ERROR"
	case got != "NULL" && p.Type().Kind.IsText():
		return `"` + got + `"`
	default:
		return strings.ToUpper(got)
	}
}

func sameOutcome(got, want string) bool {
	x, errX := strconv.ParseFloat(got, 64)
	y, errY := strconv.ParseFloat(want, 64)
	return got == want || errX == nil && errY == nil && math.Abs(x-y) <= 1e-12
}
