package speed

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/ssistune/ssistune/internal/flatfile"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
)

// sampleRows make a quarter of a megabyte, which stays in the cache, so that memory plays no part.
const sampleRows = 2000

// lineItemTypes are those of TPC-H's LINEITEM.
var lineItemTypes = func() []model.Type {
	integer, money, date := model.Type{Kind: model.I4}, model.NumericType(15, 2), model.Type{Kind: model.DBDate}
	text := func(length int) model.Type { return model.Type{Kind: model.Str, Length: length, CodePage: 1252} }
	return []model.Type{
		{Kind: model.I8}, integer, integer, integer, money, money, money, money,
		text(1), text(1), date, date, date, text(25), text(10), text(44),
	}
}()

// sample is the same on every machine. Its rows have the shape and the mean length of LINEITEM's.
var sample = sync.OnceValue(func() (text []byte) {
	const words = "pending deposits sleep beside the final ideas"
	random := rand.New(rand.NewPCG(1, 1))
	date := func() string {
		return time.Date(1992, 1, random.IntN(2500)+1, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	}
	for range sampleRows {
		text = fmt.Appendf(text, "%d|%d|%d|%d|%d|%.2f|0.0%d|0.0%d|N|O|%s|%s|%s|%s|%s|%s\n",
			random.IntN(6_000_000), random.IntN(200_000), random.IntN(10_000), random.IntN(7)+1, random.IntN(50)+1,
			random.Float64()*100_000, random.IntN(10), random.IntN(9), date(), date(), date(),
			words[:4+random.IntN(17)], words[:3+random.IntN(4)], words[:10+random.IntN(35)])
	}
	return text
})

// newParsing returns the task of turning the sample into typed columns, as a flat file source does.
func newParsing() (task, error) {
	layout := &model.FlatFile{CodePage: model.UTF8, Delimiter: "|", RowDelimiter: "\n"}
	var fields []flatfile.Field
	var columns []*vector.Vector
	for i, t := range lineItemTypes {
		name := fmt.Sprint(i)
		layout.Columns, fields, columns = append(layout.Columns, name), append(fields, flatfile.Field{Name: name}), append(columns, vector.New(t))
	}
	parser, err := flatfile.NewParser(layout, fields, false)
	block := &flatfile.Block{Data: slices.Clone(sample()), Rows: sampleRows, Line: 1}
	return func() (int, error) {
		_, faults, err := parser.Parse(block, columns)
		if len(faults) > 0 {
			err = parser.Explain(faults[0], lineItemTypes[faults[0].Field])
		}
		return len(block.Data), err
	}, err
}
