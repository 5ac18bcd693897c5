package ruletest

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// expansion is a fixture on its way from shorthand to a package file.
type expansion struct {
	parts []string
	// open holds the names of the elements around the present one.
	open []string
	flow *flow
	// inExecutables is set between the flows that stand directly in a Package.
	inExecutables bool
	// connections holds the XML of those that are used and not defined. It goes before parts[connectionsAt].
	connections   map[string]string
	defined       []string
	connectionsAt int
}

// Expand spells out the shorthand in a fixture. Every element stays on its line.
func Expand(fixture []byte) ([]byte, error) {
	e := &expansion{connections: map[string]string{}}
	decoder := xml.NewDecoder(bytes.NewReader(fixture))
	for {
		start := decoder.InputOffset()
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			return []byte(strings.Join(e.parts, "")), nil
		}
		written := string(fixture[start:decoder.InputOffset()])
		text := written
		switch token := token.(type) {
		case xml.StartElement:
			text, err = e.start(spell(token.Name), token.Attr, written)
		case xml.EndElement:
			text, err = e.end(spell(token.Name), written)
		}
		if err != nil {
			line, _ := decoder.InputPos()
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		e.parts = append(e.parts, text+strings.Repeat("\n", strings.Count(written, "\n")-strings.Count(text, "\n")))
	}
}

func (e *expansion) start(tag string, a attributes, written string) (string, error) {
	before := ""
	if slices.Equal(e.open, []string{"Package"}) {
		before = e.switchExecutables(tag == "Flow")
	}
	e.open = append(e.open, tag)
	switch {
	case tag == "Package":
		a = a.withDefault("DTS:ObjectName", "Fixture")
		return `<DTS:Executable xmlns:DTS="www.microsoft.com/SqlServer/Dts" xmlns:SQLTask="www.microsoft.com/sqlserver/dts/tasks/sqltask"` +
			` DTS:refId="Package" DTS:ExecutableType="Microsoft.Package"` + a.String() +
			`><DTS:Property DTS:Name="PackageFormatVersion">8</DTS:Property>`, nil
	case tag == "Flow":
		e.flow = &flow{refID: cmp.Or(a.get("DTS:refId"), `Package\`+a.get("name")), connections: e.connections}
		return before + e.flow.start(a), nil
	case e.flow != nil:
		return e.flow.add(tag, a)
	case tag == "DTS:ConnectionManager":
		e.defined = append(e.defined, a.get("DTS:ObjectName"))
	}
	return before + written, nil
}

func (e *expansion) end(tag, written string) (string, error) {
	if len(e.open) == 0 || e.open[len(e.open)-1] != tag {
		return "", fmt.Errorf("</%s> closes no element", tag)
	}
	e.open = e.open[:len(e.open)-1]
	switch {
	case tag == "Flow" && e.flow != nil:
		written, e.flow = e.flow.end(), nil
	case e.flow != nil:
		written = ""
	case tag == "DTS:ConnectionManagers":
		e.connectionsAt = len(e.parts)
	case tag == "Package":
		written = e.switchExecutables(false) + e.defineConnections() + "</DTS:Executable>"
	case len(e.open) == 0:
		written = e.defineConnections() + written
	}
	return written, nil
}

func (e *expansion) switchExecutables(on bool) (tag string) {
	switch {
	case on == e.inExecutables:
	case on:
		tag = "<DTS:Executables>"
	default:
		tag = "</DTS:Executables>"
	}
	e.inExecutables = on
	return tag
}

// defineConnections adds those that are missing to the fixture's own, or else returns them.
func (e *expansion) defineConnections() string {
	var missing string
	for _, name := range slices.Sorted(maps.Keys(e.connections)) {
		if !slices.Contains(e.defined, name) {
			missing += e.connections[name]
		}
	}
	if e.connectionsAt == 0 && missing != "" {
		return wrap("DTS:ConnectionManagers", missing)
	}
	e.parts[e.connectionsAt] = missing + e.parts[e.connectionsAt]
	return ""
}
