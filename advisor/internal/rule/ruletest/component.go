package ruletest

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ssistune/ssistune/internal/model"
)

// component is a shorthand element of a Flow.
type component struct {
	attributes
	flow         *flow
	class, refID string
	kind         kind
	// incoming holds the columns that each input can see.
	incoming        [][]column
	added, external []column
	// read holds the names of the incoming columns that its inputs list.
	read    []string
	outputs map[string]output
	// err is the first mistake in the shorthand.
	err error
}

func newComponent(f *flow, class string, a attributes) (*component, error) {
	a = a.withDefault("name", class)
	c := &component{attributes: a, flow: f, class: class, kind: kindOf(class), refID: f.refID + `\` + a.get("name"), outputs: map[string]output{}}
	from := a.list("from")
	if from == nil && c.kind.stage != model.Source && len(f.components) > 0 {
		from = []string{f.components[len(f.components)-1].get("name")}
	}
	for i, name := range from {
		if name == "-" {
			c.incoming = append(c.incoming, nil)
			continue
		}
		visible, err := f.attach(name, c.inputID(i))
		if err != nil {
			return nil, err
		}
		c.incoming = append(c.incoming, visible)
	}
	var err error
	if c.added, err = parseColumns(a.list("columns")); err != nil {
		return nil, err
	}
	c.external, err = parseColumns(append(a.list("columns"), a.list("external")...))
	return c, err
}

func (c *component) inputID(i int) string { return fmt.Sprintf("%s.Inputs[%d]", c.refID, i+1) }

func (c *component) outputID(name string) string { return c.refID + ".Outputs[" + name + "]" }

// take hands out an output, once. Without a name it is the first that is free, as a Multicast needs.
func (c *component) take(name string) (output, bool) {
	for _, candidate := range append([]string{"main", "case-1"}, c.kind.outputs...) {
		if _, free := c.outputs[candidate]; free && name == "" {
			name = candidate
		}
	}
	out, ok := c.outputs[name]
	delete(c.outputs, name)
	return out, ok
}

// use finds an incoming column, and has the inputs list it.
func (c *component) use(name string) column {
	all := slices.Concat(c.incoming...)
	i := indexOf(all, name)
	if i < 0 {
		c.err = cmp.Or(c.err, fmt.Errorf("%s sees no column %q", c.get("name"), name))
		return column{}
	}
	c.read = append(c.read, name)
	return all[i]
}

var citation = regexp.MustCompile(`#\w+`)

func (c *component) expression(text string) attributes {
	bound := citation.ReplaceAllStringFunc(text, func(name string) string { return c.use(name[1:]).cited() })
	return pairs("Expression", bound, "FriendlyExpression", strings.ReplaceAll(text, "#", ""))
}

func (c *component) spell() string {
	c.chooseColumns()
	outputs := c.spellOutputs()
	a := append(pairs("refId", c.refID, "name", c.get("name")), c.where(isProperty)...)
	if c.kind.managed {
		a = a.with("componentClassID", "Microsoft.ManagedComponentHost").with("UserComponentTypeName", "Microsoft."+c.class)
	}
	a = a.withDefault("componentClassID", "Microsoft."+c.class)
	switch {
	case c.class == "Lookup":
		a = a.with("ReferenceMetadataXml", referenceMetadata(c.external)).withDefault("NoMatchBehavior", "1")
	case c.class == "MergeJoin":
		a = a.withDefault("JoinType", "2").with("NumKeyColumns", strconv.Itoa(len(c.list("keys"))))
	case c.kind.stage == model.Source && c.get("SqlCommand") != "":
		a = a.withDefault("AccessMode", "2")
	case c.class == "OLEDBDestination":
		a = a.withDefault("AccessMode", "3").withDefault("OpenRowset", "[dbo].[Target]")
	}
	return a.element("component", c.connect(), c.spellInputs(), outputs)
}

// chooseColumns adds those that the component reads or puts out without being told.
func (c *component) chooseColumns() {
	names := c.list("uses")
	if names == nil && (c.kind.copies || c.kind.stage == model.Destination) {
		for _, column := range slices.Concat(c.incoming...) {
			names = append(names, column.name)
		}
	}
	for _, name := range names {
		if used := c.use(name); c.kind.copies && indexOf(c.added, name) < 0 {
			c.added = append(c.added, column{name: name, origin: name, Type: used.Type})
		}
	}
	if c.kind.stage == model.Source {
		return
	}
	for _, key := range c.list("keys") {
		if used := c.use(strings.TrimPrefix(key, "-")); indexOf(c.external, used.name) < 0 {
			c.external = append([]column{used}, c.external...)
		}
	}
}
