package ruletest

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
)

// attributes are those of a shorthand element, each under its name as written, such as "DTS:Disabled".
type attributes []xml.Attr

func (a attributes) get(name string) string {
	if i := slices.IndexFunc(a, func(attr xml.Attr) bool { return spell(attr.Name) == name }); i >= 0 {
		return a[i].Value
	}
	return ""
}

func (a attributes) list(name string) (items []string) {
	for item := range strings.SplitSeq(a.get(name), ";") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func (a attributes) with(name, value string) attributes {
	return append(slices.Clip(a), xml.Attr{Name: xml.Name{Local: name}, Value: value})
}

func (a attributes) withDefault(name, value string) attributes {
	if a.get(name) != "" {
		return a
	}
	return a.with(name, value)
}

func (a attributes) where(keep func(name string) bool) attributes {
	return slices.DeleteFunc(slices.Clone(a), func(attr xml.Attr) bool { return !keep(spell(attr.Name)) })
}

// String spells the attributes for a start tag.
func (a attributes) String() string {
	var b strings.Builder
	for _, attr := range a {
		fmt.Fprintf(&b, ` %s="%s"`, spell(attr.Name), escape(attr.Value))
	}
	return b.String()
}

// properties spells those with a capital as the properties of a pipeline object.
func (a attributes) properties() string {
	var b strings.Builder
	for _, attr := range a.where(isProperty) {
		ids := ""
		if strings.Contains(attr.Value, "#{") {
			ids = ` containsID="true"`
		}
		fmt.Fprintf(&b, `<property name="%s"%s>%s</property>`, attr.Name.Local, ids, escape(attr.Value))
	}
	return wrap("properties", b.String())
}

// element spells a pipeline object with its attributes, its properties and further content.
func (a attributes) element(tag string, content ...string) string {
	plain := a.where(func(name string) bool { return !isProperty(name) })
	return fmt.Sprintf("<%s%s>%s%s</%[1]s>", tag, plain, a.properties(), strings.Join(content, ""))
}

func pairs(namesAndValues ...string) (a attributes) {
	for pair := range slices.Chunk(namesAndValues, 2) {
		a = a.with(pair[0], pair[1])
	}
	return a
}

func isProperty(name string) bool { return 'A' <= name[0] && name[0] <= 'Z' }

func spell(name xml.Name) string { return strings.TrimPrefix(name.Space+":"+name.Local, ":") }

func wrap(tag string, content ...string) string {
	return "<" + tag + ">" + strings.Join(content, "") + "</" + tag + ">"
}

var escape = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "\n", "&#xA;").Replace
