package sqlserver

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector/vectortest"
)

func TestEveryTypeMakesTheRoundTrip(t *testing.T) {
	_, db := start(t)
	types := vectortest.Types
	for scale := range 8 {
		types = append(types[:len(types):len(types)], model.Type{Kind: model.DBTime2, Scale: scale})
	}
	for i, typ := range types {
		t.Run(typ.String(), func(t *testing.T) {
			v := vectortest.Random(rand.New(rand.NewPCG(1, uint64(i))), typ, 300)
			target := into(fmt.Sprint("t", i))
			target.Table.Columns = []model.TableColumn{{Name: "c", Type: typ}}
			check(t, load(t, db, target, v))
			got := must(read(t, db, model.Query{Table: target.Table.Name}, typ))(t)
			if diff := cmp.Diff(vectortest.Values(v), vectortest.Values(got)); diff != "" {
				t.Error(diff)
			}
		})
	}
}
