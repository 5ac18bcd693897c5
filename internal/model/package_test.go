package model_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ssistune/ssistune/internal/model"
)

func samplePackage() *model.Package {
	return &model.Package{
		Name:        "Sample",
		Connections: []model.Connection{{Name: "Warehouse", DSN: "sqlite:a.db"}},
		Variables:   []model.Variable{{Name: "User::Rows", Value: "0"}},
		Tasks: []model.Task{
			{Name: "Empty", ExecuteSQL: &model.ExecuteSQL{Connection: "Warehouse", SQL: "DELETE FROM t"}},
			{Name: "Load", DataFlow: &model.DataFlow{
				Settings: model.DefaultSettings(),
				Paths:    []model.Path{{From: "out", To: "in"}},
				Components: []model.Component{{
					Spec:    model.Sort{},
					Inputs:  []model.Input{{Columns: []model.InputColumn{{Lineage: "a", SortKey: 1}}}},
					Outputs: []model.Output{{Columns: []model.Column{{Lineage: "b", From: []model.LineageID{"a"}}}}},
				}},
			}},
		},
	}
}

func TestChangingACloneLeavesTheOriginal(t *testing.T) {
	original := samplePackage()
	clone := original.Clone()
	if diff := cmp.Diff(original, clone); diff != "" {
		t.Fatalf("the clone differs (-original +clone):\n%s", diff)
	}

	clone.Connection("Warehouse").DSN = "changed"
	clone.Variables[0].Value = "changed"
	clone.Tasks[0].Name, clone.Tasks[0].ExecuteSQL.SQL = "changed", "changed"
	for task := range clone.DataFlows() {
		flow, c := task.DataFlow, &task.DataFlow.Components[0]
		flow.EngineThreads, flow.Paths[0].To, c.Spec = 1, "changed", model.Discard{}
		c.Inputs[0].Name, c.Inputs[0].Columns[0].SortKey = "changed", -1
		c.Outputs[0].Name, c.Outputs[0].Columns[0].FastParse, c.Outputs[0].Columns[0].From[0] = "changed", true, "changed"
	}
	if diff := cmp.Diff(samplePackage(), original); diff != "" {
		t.Errorf("the original changed (-want +got):\n%s", diff)
	}
}

func TestUnseal(t *testing.T) {
	if pkg := samplePackage(); model.Unseal(model.Seal(pkg)) != pkg {
		t.Error("another package came out than went in")
	}
	if diff := cmp.Diff(&model.Package{}, model.Unseal(model.Sealed{})); diff != "" {
		t.Errorf("the zero Sealed is not an empty package:\n%s", diff)
	}
}
