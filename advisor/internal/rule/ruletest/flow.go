package ruletest

import (
	"fmt"
	"strings"
)

// flow is a Flow element whose components are being spelled out.
type flow struct {
	refID       string
	components  []*component
	paths       []string
	connections map[string]string
}

// output is what a path can start at.
type output struct {
	refID   string
	visible []column
}

func (f *flow) start(a attributes) string {
	isOnTask := func(name string) bool { return strings.HasPrefix(name, "DTS:") }
	task := a.where(isOnTask).withDefault("DTS:refId", f.refID).with("DTS:ObjectName", a.get("name")).with("DTS:ExecutableType", "Microsoft.Pipeline")
	pipeline := a.where(func(name string) bool { return !isOnTask(name) && name != "name" && name != "overrides" })
	var overrides string
	for _, property := range a.list("overrides") {
		overrides += fmt.Sprintf(`<DTS:PropertyExpression DTS:Name="%s">@[User::Setting]</DTS:PropertyExpression>`, escape(property))
	}
	return fmt.Sprintf(`<DTS:Executable%s>%s<DTS:ObjectData><pipeline version="1"%s><components>`, task, overrides, pipeline)
}

func (f *flow) end() string {
	return "</components>" + wrap("paths", f.paths...) + "</pipeline></DTS:ObjectData></DTS:Executable>"
}

func (f *flow) add(class string, a attributes) (string, error) {
	c, err := newComponent(f, class, a)
	if err != nil {
		return "", err
	}
	text := c.spell()
	f.components = append(f.components, c)
	return text, c.err
}

// attach draws a path from NAME or NAME/OUTPUT to an input, and returns the columns that it carries.
func (f *flow) attach(from, input string) ([]column, error) {
	name, outputName, _ := strings.Cut(from, "/")
	for _, c := range f.components {
		if c.get("name") != name {
			continue
		}
		if out, ok := c.take(outputName); ok {
			f.paths = append(f.paths, pairs("refId", fmt.Sprintf("%s.Paths[%d]", f.refID, len(f.paths)), "startId", out.refID, "endId", input).element("path"))
			return out.visible, nil
		}
	}
	return nil, fmt.Errorf("no earlier component has the output %q", from)
}
