package ruletest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ssistune/ssistune/internal/model"
)

// column is one that a component adds, or that it can see.
type column struct {
	name, lineage, origin string
	model.Type
	settings attributes
}

// parseColumns reads columns that are written as NAME [TYPE] [Setting=VALUE]... [ = ORIGIN].
func parseColumns(specs []string) (columns []column, err error) {
	for _, spec := range specs {
		head, origin, _ := strings.Cut(spec, " = ")
		words := strings.Fields(head)
		c := column{name: words[0], origin: origin, Type: model.Type{Kind: model.I4}}
		for _, word := range words[1:] {
			if name, value, ok := strings.Cut(word, "="); ok {
				c.settings = c.settings.with(name, value)
			} else if c.Type, err = model.ParseType(word); err != nil {
				return nil, err
			}
		}
		columns = append(columns, c)
	}
	return columns, nil
}

var typeSpelling = strings.NewReplacer("dt_", "", "ntext", "nText", "dbdate", "dbDate", "dbtimestamp", "dbTimeStamp", "dbtime", "dbTime")

func (c column) typed() attributes {
	return pairs("name", c.name, "dataType", typeSpelling.Replace(strings.ToLower(c.Kind.String())), "length", strconv.Itoa(c.Length),
		"precision", strconv.Itoa(c.Precision), "scale", strconv.Itoa(c.Scale), "codePage", strconv.Itoa(c.CodePage))
}

func (c column) cited() string { return "#{" + c.lineage + "}" }

func indexOf(columns []column, name string) int {
	return slices.IndexFunc(columns, func(c column) bool { return c.name == name })
}

// keyPosition is a name's place among keys, from 1: negative if it descends, and 0 if it is no key.
func keyPosition(keys []string, name string) int {
	if i := slices.Index(keys, "-"+name); i >= 0 {
		return -i - 1
	}
	return slices.Index(keys, name) + 1
}

func externalColumns(owner string, columns []column) string {
	var elements []string
	for _, c := range columns {
		elements = append(elements, c.typed().with("refId", externalID(owner, c.name)).element("externalMetadataColumn"))
	}
	return wrap("externalMetadataColumns", elements...)
}

func externalID(owner, name string) string { return owner + ".ExternalColumns[" + name + "]" }

func referenceMetadata(columns []column) string {
	var elements []string
	for _, c := range columns {
		elements = append(elements, fmt.Sprintf(`<referenceColumn name="%s" dataType="%s" length="%d" precision="%d" scale="%d" codePage="%d"/>`,
			c.name, c.Kind, c.Length, c.Precision, c.Scale, c.CodePage))
	}
	return wrap("referenceMetadata", wrap("referenceColumns", elements...))
}
