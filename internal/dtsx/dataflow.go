package dtsx

import (
	"cmp"
	"strings"

	"github.com/ssistune/ssistune/internal/model"
)

// flowReader reads one data flow. A flow cites its parts by id: a number in formats 2 and 3, later the refId.
type flowReader struct {
	*reader
	// ports finds the refId of an input or an output by its id.
	ports    map[string]model.RefID
	attached map[string]bool
	// columns finds the element that defines a lineage id.
	columns map[model.LineageID]*element
	// overrides holds the task's expressions that set something in a component, by the component's name.
	overrides map[string][]model.Override
}

func (r *reader) dataFlow(pipeline *element, task *object, id model.RefID) *model.DataFlow {
	defaults := model.DefaultSettings()
	if r.format == 2 {
		defaults.EngineThreads = 5
	}
	flow := &model.DataFlow{
		Settings: model.Settings{
			DefaultBufferSize:    task.number(model.DefaultBufferSize, defaults.DefaultBufferSize),
			DefaultBufferMaxRows: task.number(model.DefaultBufferMaxRows, defaults.DefaultBufferMaxRows),
			AutoAdjustBufferSize: task.flag(model.AutoAdjustBufferSize),
			EngineThreads:        task.number(model.EngineThreads, defaults.EngineThreads),
			RunInOptimizedMode:   task.flagOr(model.RunInOptimizedMode, defaults.RunInOptimizedMode),
		},
		BufferTempStoragePath: task.text(model.BufferTempStoragePath), BLOBTempStoragePath: task.text(model.BLOBTempStoragePath),
	}
	f := &flowReader{r, map[string]model.RefID{}, map[string]bool{}, map[model.LineageID]*element{}, componentOverrides(task.Overrides)}
	components, paths := pipeline.All("components", "component"), pipeline.All("paths", "path")
	for _, e := range components {
		f.index(e, id)
	}
	for _, e := range paths {
		start, end := e.Get("startId"), e.Get("endId")
		if f.ports[start] == "" || f.ports[end] == "" {
			r.failf(e.Line, "a path has a loose end: it names an input or an output that is not in its data flow")
		}
		f.attached[start], f.attached[end] = true, true
		flow.Paths = append(flow.Paths, model.Path{From: f.ports[start], To: f.ports[end]})
	}
	for _, e := range components {
		flow.Components = append(flow.Components, f.component(e, id))
	}
	return flow
}

// componentOverrides sorts out the expressions for [Component].[Property]. One that reaches deeper,
// to a column say, keeps the rest of its path as its property's name.
func componentOverrides(all []model.Override) map[string][]model.Override {
	overrides := map[string][]model.Override{}
	for _, o := range all {
		if component, property, ok := splitComponentPath(string(o.Property)); ok {
			o.Property = property
			overrides[component] = append(overrides[component], o)
		}
	}
	return overrides
}

func splitComponentPath(path string) (component string, property model.PropertyName, ok bool) {
	component, rest, ok := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(path, "["), "]"), "].[")
	return component, model.PropertyName(strings.ReplaceAll(rest, "].[", ".")), ok
}

func componentRefID(e *element, task model.RefID) model.RefID {
	return refID(e, string(task), `\`, e.Get("name"))
}

func memberRefID(e *element, owner model.RefID, collection string) model.RefID {
	return refID(e, string(owner), ".", collection, "[", e.Get("name"), "]")
}

func idOf(e *element, ref model.RefID) string { return cmp.Or(e.Get("id"), string(ref)) }

func lineageOf(column *element, ref model.RefID) model.LineageID {
	// Later formats repeat the refId, which need not then take memory twice.
	if a := column.Attribute("lineageId"); a != nil && a.Raw != string(ref) {
		return model.LineageID(a.Value())
	}
	return model.LineageID(idOf(column, ref))
}

// index notes what a component defines, since others may cite that from earlier in the file.
func (f *flowReader) index(component *element, task model.RefID) {
	owner := componentRefID(component, task)
	for _, e := range component.All("inputs", "input") {
		ref := memberRefID(e, owner, "Inputs")
		f.ports[idOf(e, ref)] = ref
	}
	for _, e := range component.All("outputs", "output") {
		ref := memberRefID(e, owner, "Outputs")
		f.ports[idOf(e, ref)] = ref
		for _, column := range e.All("outputColumns", "outputColumn") {
			f.columns[lineageOf(column, memberRefID(column, ref, "Columns"))] = column
		}
	}
}

// isSpare reports whether an input or output is the unused one that the designer keeps ready for the next path.
func (f *flowReader) isSpare(e *element, ref model.RefID) bool {
	dangling, _ := parseFlag(e.Get("dangling"))
	return dangling && !f.attached[idOf(e, ref)]
}

// externalColumns reads the table or file columns of an input or output, and their names by id.
func (f *flowReader) externalColumns(port *element, owner model.RefID) (columns []model.TableColumn, names map[string]string) {
	elements := port.All("externalMetadataColumns", "externalMetadataColumn")
	names = make(map[string]string, len(elements))
	for _, e := range elements {
		column := model.TableColumn{Name: e.Get("name"), Type: f.columnType(e)}
		columns, names[idOf(e, memberRefID(e, owner, "ExternalColumns"))] = append(columns, column), column.Name
	}
	return columns, names
}

// customProperty finds a custom property of a part of a data flow.
func customProperty(e *element, name model.PropertyName) *element {
	for _, p := range e.All("properties", "property") {
		if a := p.Attribute("name"); a != nil && name.Is(model.PropertyName(a.Raw)) {
			return p
		}
	}
	return nil
}

// citedID reads a property that holds one id, as #{refId}, #17 or 17. It is "" for none.
func citedID(text string) string {
	id := strings.TrimPrefix(strings.TrimSpace(text), "#")
	if inner, ok := strings.CutPrefix(id, "{"); ok {
		id = strings.TrimSuffix(inner, "}")
	}
	if id == "0" || id == "-1" || strings.HasSuffix(id, `\0:invalid`) {
		return ""
	}
	return id
}
