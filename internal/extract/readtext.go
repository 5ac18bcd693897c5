package extract

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/ssistune/ssistune/internal/database"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
)

// readText returns some expressions as text, with "" for NULL.
func readText(ctx context.Context, db database.Database, list []string, from string) (rows [][]string, err error) {
	const batchRows = 256
	text := model.Type{Kind: model.WStr, Length: 256}
	items, names, vectors := make([]string, len(list)), make([]string, len(list)), make([]*vector.Vector, len(list))
	for i, item := range list {
		names[i], vectors[i] = fmt.Sprintf("c%d", i), vector.New(text)
		items[i] = dialect{db}.cast(item, text) + " AS " + names[i]
	}
	cursor, err := db.Prepare(database.Select{Query: model.Query{SQL: "SELECT " + strings.Join(items, ", ") + " FROM " + from}, Columns: names})
	if err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, cursor.Close()) }()
	for {
		n, err := cursor.Read(ctx, vectors, batchRows)
		if n == 0 || err != nil {
			return rows, err
		}
		for i := range n {
			row := make([]string, len(vectors))
			for j, v := range vectors {
				if !v.IsNull(i) {
					row[j] = string(v.Bytes(i))
				}
			}
			rows = append(rows, row)
		}
	}
}
