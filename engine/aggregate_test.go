package engine_test

import (
	"strings"
	"testing"

	"github.com/ssistune/ssistune/internal/design"
	"github.com/ssistune/ssistune/internal/model"
)

func computed(name, t string, how model.Aggregation, from string) design.Computed {
	return design.Computed{Name: name, Type: typeOf(t), How: how, From: from}
}

func everyAggregation(keys ...design.Computed) []design.Computed {
	return append(keys,
		computed("rows", "ui8", model.CountAll, ""), computed("count", "ui4", model.Count, "n"), computed("distinct", "ui4", model.CountDistinct, "n"),
		computed("sum", "i8", model.Sum, "n"), computed("average", "r8", model.Average, "n"),
		computed("least", "i4", model.Minimum, "n"), computed("greatest", "i4", model.Maximum, "n"))
}

func TestGroupsLeaveInTheOrderInWhichTheyCame(t *testing.T) {
	r := newRig(t)
	rows := r.read("k:wstr(3) n:i4", "b,4", ",1", "a,", "b,", "B,0", "b,-3", ",2", "b,4", "b,1")
	r.write(rows.Aggregate("Total", everyAggregation(rows.Same("k")...)...), "out")
	r.run()
	r.wantFile("out", "b,5,4,3,6,1.5,-3,4", ",2,2,2,3,1.5,1,2", "a,1,0,0,,,,", "B,1,1,1,0,0,0,0")
}

func TestWithoutInputOnlyAGrandTotalHasARow(t *testing.T) {
	r := newRig(t)
	split := r.read("n:i4").Split("Split", design.Case{Name: "Positive", Condition: "n > 0"})
	r.write(split[0].Aggregate("Groups", everyAggregation(split[0].Same("n")...)...), "groups")
	r.write(split[1].Aggregate("Total", everyAggregation()...), "total")
	r.run()
	r.wantFile("groups")
	r.wantFile("total", "0,0,0,,,,")
}

func TestAggregationsByType(t *testing.T) {
	const nines, tooLarge = "99999999999999999999999999999999999999", "the result is too large for its type"
	for _, c := range []struct {
		how                    model.Aggregation
		from, values, to, want string
	}{
		{model.Sum, "numeric(20,2)", "123456789012345678.91 0.10", "numeric(38,2)", "123456789012345679.01"},
		{model.Sum, "i8", "9223372036854775807 1 -2", "i8", "9223372036854775806"},
		{model.Sum, "ui8", "9223372036854775808 1", "ui8", "9223372036854775809"},
		{model.Sum, "r4", "0.5 0.25", "r8", "0.75"},
		{model.Average, "numeric(5,2)", "1.00 2.00 2.00", "numeric(9,4)", "1.6666"},
		{model.Average, "cy", "-1.2345 -2", "numeric(9,2)", "-1.61"},
		{model.Minimum, "ui8", "18446744073709551615 2", "ui8", "2"},
		{model.Minimum, "r8", "-1.5 -2.5 3", "r8", "-2.5"},
		{model.Maximum, "numeric(30,1)", "-99999999999999999999.5 -2.5", "numeric(30,1)", "-2.5"},
		{model.Maximum, "dbdate", "2024-02-29 1999-12-31", "dbdate", "2024-02-29"},
		{model.CountDistinct, "wstr(3)", "e é E e", "i4", "3"},
		{model.CountDistinct, "r8", "0 -0", "i4", "1"},
		{model.Sum, "i4", "2147483647 1", "i4", tooLarge},
		{model.Sum, "i4", "1 -2", "ui4", tooLarge},
		{model.Sum, "numeric(38,0)", nines + " 1", "numeric(38,0)", tooLarge},
		{model.Sum, "numeric(38,0)", nines + " " + nines, "numeric(38,0)", tooLarge},
		{model.Sum, "r8", "1E308 1E308", "r8", tooLarge},
		{model.Sum, "r4", "3E38 3E38", "r4", tooLarge},
		{model.Count, "i4", strings.Repeat("1 ", 128), "i1", tooLarge},
	} {
		r := newRig(t)
		r.write(r.read("v:"+c.from, strings.Fields(c.values)...).Aggregate("Total", computed("result", c.to, c.how, "v")), "out")
		if c.want == tooLarge {
			r.fails(`Total: column "result": ` + tooLarge)
			continue
		}
		r.run()
		r.wantFile("out", c.want)
	}
}

func TestAnAggregateCanHaveSeveralOutputs(t *testing.T) {
	r := newRig(t)
	split := r.read("k:i4", "1", "2", "1").Split("Split", design.Case{Name: "All", Condition: "TRUE"})
	r.write(split[0].Aggregate("Groups", split[0].Same("k")...), "groups")
	r.write(split[1].Aggregate("Total", computed("sum", "i4", model.Sum, "k")), "total")
	// Hand the second Aggregate's output to the first.
	groups, total := r.component("Groups"), r.component("Total")
	groups.Outputs, total.Outputs = append(groups.Outputs, total.Outputs...), nil
	r.run()
	r.wantFile("groups", "1", "2")
	r.wantFile("total", "4")
}
