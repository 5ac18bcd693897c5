package footprint

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/sharedtest"
)

func sql(connection, text string) model.Task {
	return model.Task{ExecuteSQL: &model.ExecuteSQL{Connection: connection, SQL: text}}
}

func flow(spec model.Spec) model.Task {
	return model.Task{DataFlow: &model.DataFlow{Components: []model.Component{{Spec: spec}}}}
}

func assign(text string) model.Task {
	return model.Task{Expression: &model.ExpressionTask{Assignment: text}}
}

func setBy(property model.PropertyName, expression string) model.Saved {
	return model.Saved{Overrides: []model.Override{{Property: property, Source: expression}}}
}

func with(task model.Task, e model.Executable) model.Task {
	task.Executable = e
	return task
}

func packageOf(tasks ...model.Task) *model.Scope {
	return &model.Scope{Package: &model.Package{
		FormatVersion: 8, Tasks: tasks,
		Connections: []model.Connection{
			{Name: "Sales", Server: "a", Database: "Sales"},
			{Name: "Alias", Server: "b", Database: "sales"},
			{Name: "Stock", Server: "a", Database: "Stock"},
			{Name: "Dynamic", Server: "a", Database: "Other", Saved: setBy(model.ConnectionString, "@[User::Derived]")},
			{Name: "Retained", Database: "Sales", RetainSameConnection: true},
			{Name: "Book", Kind: model.ExcelConnection, Server: `C:\book.xlsx`},
			{Name: "In", File: &model.FlatFile{Path: `C:\data\in.csv`}},
			{Name: "Out", File: &model.FlatFile{Path: `C:\data\out.csv`}},
			{Name: "Folder", Kind: model.FileConnection, ConnectionString: `c:\DATA\`},
			{Name: "Cache", Kind: model.CacheConnection},
		},
		Variables: []model.Variable{
			{Name: "User::A"}, {Name: "User::B"},
			{Name: "User::Derived", Expression: "@A + @Circle"}, {Name: "User::Circle", Expression: "@Derived"},
		},
	}}
}

func TestDependency(t *testing.T) {
	load, readFile := sql("Sales", "insert t values (1)"), flow(model.FlatFileSource{Connection: "In"})
	local := assign("@A = 1")
	local.Variables = []model.Variable{{Name: "User::A"}}
	for name, c := range map[string]struct {
		a, b model.Task
		want string
	}{
		"other tables":          {load, sql("Sales", "delete u"), ""},
		"two readers":           {sql("Sales", "select * from t"), flow(model.Lookup{Query: model.Query{Connection: "Sales", Table: "t"}}), ""},
		"one table":             {load, flow(model.DatabaseSource{Query: model.Query{Connection: "Sales", Table: "[dbo].[T]"}}), "loads t"},
		"another database":      {load, sql("Stock", "delete t"), ""},
		"a three-part name":     {load, sql("Stock", "delete Sales..t"), "loads t"},
		"a server's alias":      {load, sql("Alias", "delete t"), "loads t"},
		"any database":          {load, sql("Dynamic", "delete t"), "loads t"},
		"a procedure":           {load, sql("Stock", "exec p"), "calls a procedure"},
		"SQL by expression":     {load, with(sql("Stock", "delete u"), model.Executable{Saved: setBy(model.SQLStatementSource, "@B")}), "at run time"},
		"a script":              {load, flow(model.ScriptComponent{}), "script"},
		"an unknown task":       {load, model.Task{Kind: "FtpTask"}, "not known"},
		"a disabled task":       {load, with(sql("Sales", "delete t"), model.Executable{Disabled: true}), ""},
		"an event handler":      {load, with(assign("@B = 1"), model.Executable{EventHandlers: []model.Task{{Container: &model.Container{Tasks: []model.Task{load}}}}}), "loads t"},
		"one session":           {sql("Retained", "delete t"), sql("Retained", "delete u"), "one session"},
		"one workbook":          {sql("Book", "insert [a$] values (1)"), sql("Book", "select * from [b$]"), "file"},
		"other files":           {readFile, flow(model.FlatFileDestination{Connection: "Out"}), ""},
		"a file's folder":       {readFile, model.Task{FileSystem: &model.FileSystem{Operation: "DeleteDirectory", Source: model.FileOperand{Connection: "Folder"}}}, "file"},
		"a cache":               {flow(model.CacheTransform{Connection: "Cache"}), flow(model.Lookup{FromCache: true, Query: model.Query{Connection: "Cache"}}), "cache"},
		"a cache and a file":    {flow(model.CacheTransform{Connection: "Cache"}), readFile, ""},
		"other variables":       {assign("@A = 1"), assign("@[User::B] = 2"), ""},
		"one variable":          {flow(model.RowCount{Variable: "User::A"}), assign("@B = @A"), "User::A"},
		"through expressions":   {assign("@A = 1"), sql("Dynamic", "delete t"), "User::A"},
		"a colon before equals": {assign("@[User::A]:= 1"), assign("@B = @A"), "User::A"},
		"a local variable":      {local, assign("@B = @A"), ""},
	} {
		tasks := Children(packageOf(c.a, c.b))
		a, b := Of(tasks[0]), Of(tasks[1])
		if got := Dependency(a, b); !strings.Contains(got, c.want) || Independent(a, b) != (c.want == "") || Independent(b, a) != (c.want == "") {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTablesAreSurelyOneOnlyOnOneDatabase(t *testing.T) {
	for other, want := range map[string]bool{"Sales": true, "Alias": false, "Dynamic": false, "Missing": false} {
		tasks := Children(packageOf(sql("Sales", "delete t"), sql(other, "delete dbo.T")))
		if got := Of(tasks[0]).Tables[0].Is(Of(tasks[1]).Tables[0]); got != want {
			t.Errorf("on %s: got %v", other, got)
		}
	}
}

func spell(groups [][]*model.Scope) string {
	var words []string
	for _, group := range groups {
		word := ""
		for _, scope := range group {
			word += scope.Task.Name
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestOrder(t *testing.T) {
	root := packageOf()
	for _, name := range strings.Split("abcdefxy", "") {
		root.Package.Tasks = append(root.Package.Tasks, model.Task{RefID: model.RefID(name), Name: name, Executable: model.Executable{Disabled: name == "b"}})
	}
	for link := range strings.FieldsSeq("ab bc cd ce xy yx") {
		root.Package.Constraints = append(root.Package.Constraints, model.Constraint{From: model.RefID(link[:1]), To: model.RefID(link[1:]), Outcome: model.Success})
	}
	order := OrderOf(root)
	if got := spell(order.Stages()); got != "af c de" {
		t.Errorf("stages: %s", got)
	}
	if got := spell(order.Chains()); got != "abc" {
		t.Errorf("chains: %s", got)
	}
	if got := order.Ordered(3); !slices.Equal(got, []bool{true, true, true, true, false, false, false, false}) {
		t.Errorf("ordered with d: %v", got)
	}
}

func TestAMisnamedTaskIsJudgedByItsSQL(t *testing.T) {
	path := filepath.Join(sharedtest.Corpus(t), "microsoft__sql-server-samples/samples/databases/wide-world-importers/wwi-ssis/wwi-ssis/DailyETLMain.dtsx")
	collection, err := dtsx.Read(t.Context(), []string{path}, dtsx.Options{})
	if err != nil || len(collection.Packages) != 1 {
		t.Fatal(err, collection)
	}
	byName := map[string]Footprint{}
	for scope := range collection.Packages[0].Walk() {
		byName[scope.Task.Name] = Of(scope)
	}
	if got := Dependency(byName["Truncate Purchase_Staging"], byName["Truncate Order_Staging"]); !strings.Contains(got, "Order_Staging") {
		t.Errorf("got %q", got)
	}
}
