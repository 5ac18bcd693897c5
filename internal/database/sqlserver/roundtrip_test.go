package sqlserver

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/vector"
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
			dropWhatNoColumnHolds(v)
			target := into(string(rune('a'+i%26)) + string(rune('a'+i/26)) + "_")
			target.Table.Columns = []model.TableColumn{{Name: "c", Type: typ}}
			check(t, load(t, db, target, v))
			got := must(read(t, db, model.Query{Table: target.Table.Name}, typ))(t)
			if diff := cmp.Diff(vectortest.Values(v), vectortest.Values(got)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func dropWhatNoColumnHolds(v *vector.Vector) {
	least := map[model.Kind]float64{model.R4: 0x1p-126, model.R8: 0x1p-1022}[v.Type.Kind]
	for row := range v.Len() {
		switch {
		case v.IsNull(row):
		case least > 0:
			if f := math.Abs(v.Floats[row]); f < least || f > math.MaxFloat64 || math.IsNaN(f) {
				v.SetNull(row)
			}
		case v.Type.CodePage != 0:
			if _, err := appendInPage(nil, v.Bytes(row), v.Type.CodePage); err != nil {
				v.SetNull(row)
			}
		}
	}
}
