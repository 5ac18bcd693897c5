package eval

import (
	"testing"

	"github.com/ssistune/ssistune/internal/vector"
)

// lineItems has the price, discount, tax and ship date of TPC-H query 1, then a line number.
func lineItems(tb testing.TB) table {
	return table{
		columnOf(tb, "DT_NUMERIC,15,2", "21168.23", "9999999999999.99", "901.01"),
		columnOf(tb, "DT_NUMERIC,15,2", "0.04", "0.01", "0.10"),
		columnOf(tb, "DT_NUMERIC,15,2", "0.02", "0.07", "0"),
		columnOf(tb, "DT_DBDATE", "1996-03-13", "1998-09-02", "1998-09-03"),
		columnOf(tb, "DT_I4", "1", "2", "3"),
	}
}

func TestQ1LosesNoDigit(t *testing.T) {
	check(t, lineItems(t), []example{
		{`a * (1 - b)`, "20321.5008|9899999999999.9901|810.9090"},
		{`a * (1 - b) * (1 + c)`, "20727.930816|10592999999999.989407|810.909000"},
	})
}

func BenchmarkQ1(b *testing.B) {
	const size = 10_000
	input := lineItems(b).repeated(size)
	for _, c := range []struct {
		name, text, as string
		operators      int
	}{
		{"filter", `d <= (DT_DBDATE)"1998-09-02"`, "DT_BOOL", 1},
		{"discounted", `a * (1 - b)`, "DT_NUMERIC,31,4", 2},
		{"charge", `a * (1 - b) * (1 + c)`, "DT_NUMERIC,38,6", 4},
		{"integers", `e * 3 + e`, "DT_I4", 2},
	} {
		b.Run(c.name, func(b *testing.B) {
			p, err := CompileAs(c.text, input, typeNamed(b, c.as))
			if err != nil {
				b.Fatal(err)
			}
			out, rows := vector.New(p.Type()), input.all()
			for b.Loop() {
				if faults := p.Eval(input, size, rows, out); len(faults) > 0 {
					b.Fatal(faults[0].Err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size*c.operators), "ns/row/operator")
		})
	}
}
