package sqlserver

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/database/sqlserver/tdstest"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
)

// lineItems returns the same rows as vectors, and as values that the driver takes without more work:
// boxed, and with text already encoded.
func lineItems(b *testing.B, rows int) (target database.Target, vectors []*vector.Vector, ready [][]any) {
	r := rand.New(rand.NewPCG(1, 2))
	type maker func() (string, any)
	number := func(most int64) maker {
		return func() (string, any) { n := 1 + r.Int64N(most); return fmt.Sprint(n), n }
	}
	amount := func(most, step int) maker {
		return func() (string, any) {
			cents := r.IntN(most) * step
			text := fmt.Sprintf("%d.%02d", cents/100, cents%100)
			return text, text
		}
	}
	date := func() (string, any) {
		day := time.Date(1992, 1, 1+r.IntN(2526), 0, 0, 0, 0, time.UTC)
		return day.Format(time.DateOnly), day
	}
	text := func(least, most int) maker {
		return func() (string, any) {
			words := strings.Repeat("slyly final ", 4)[:least+r.IntN(most-least+1)]
			return words, []byte(words)
		}
	}
	const money = "NUMERIC(15,2)"
	target.Table.Name, ready = "t", make([][]any, rows)
	for i, c := range []struct {
		typeName string
		next     maker
	}{
		{"I8", number(6_000_000)}, {"I4", number(200_000)}, {"I4", number(10_000)}, {"I4", number(7)},
		{money, amount(50, 100)}, {money, amount(10_000_000, 1)}, {money, amount(11, 1)}, {money, amount(9, 1)},
		{"STR(1,1252)", text(1, 1)}, {"STR(1,1252)", text(1, 1)}, {"DBDATE", date}, {"DBDATE", date}, {"DBDATE", date},
		{"STR(25,1252)", text(4, 17)}, {"STR(10,1252)", text(3, 7)}, {"STR(44,1252)", text(10, 43)},
	} {
		texts := make([]string, rows)
		for row := range rows {
			var value any
			texts[row], value = c.next()
			ready[row] = append(ready[row], value)
		}
		vectors, target.Columns = append(vectors, vectorOf(b, c.typeName, texts...)), append(target.Columns, fmt.Sprint("c", i))
		target.Table.Columns = append(target.Table.Columns, model.TableColumn{Name: target.Columns[i], Type: vectors[i].Type})
	}
	return target, vectors, ready
}

// BenchmarkConversion loads one batch through a loader, and the same through the driver alone, in turn.
func BenchmarkConversion(b *testing.B) {
	const rows, repeats = 10_000, 3
	server := tdstest.Start(b, tdstest.Config{CountOnly: true})
	db := open(b, server.DSN())
	target, vectors, ready := lineItems(b, rows)
	l, c := begin(b, db, target), must(db.connect(b.Context(), 0))(b)
	defer c.close()
	loads := [2]func(){
		func() {
			transaction := must(c.driver.BeginTx(b.Context(), driver.TxOptions{}))(b)
			bulk := c.driver.CreateBulkContext(b.Context(), "t", target.Columns)
			for _, row := range slices.Repeat(ready, repeats) {
				if err := bulk.AddRow(row); err != nil {
					b.Fatal(err)
				}
			}
			_, err := bulk.Done()
			check(b, errors.Join(err, transaction.Commit()))
		},
		func() {
			for range repeats {
				check(b, insert(b, l, vectors...))
			}
			check(b, l.Commit())
		},
	}
	var times [2][]float64
	var added []float64
	for pair := 0; b.Loop(); pair++ {
		for _, side := range []int{pair % 2, 1 - pair%2} {
			runtime.GC()
			start := time.Now()
			loads[side]()
			times[side] = append(times[side], float64(time.Since(start))/(rows*repeats))
		}
		added = append(added, 100*(times[1][pair]/times[0][pair]-1))
	}
	if _, count := server.Rows("t"); count != 2*len(added)*rows*repeats {
		b.Fatalf("%d rows arrived in %d pairs", count, len(added))
	}
	for unit, values := range map[string][]float64{"driver-ns/row": times[0], "ours-ns/row": times[1], "added-%": added} {
		b.ReportMetric(slices.Sorted(slices.Values(values))[len(values)/2], unit)
	}
}
