package reports

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/ssistune/ssistune/advisor/result"
)

// readingRecords has a row for each reading of a host, named as in the JSON, which gives its unit.
type readingRecords [][]string

func newReadingRecords(r *result.Result) readingRecords {
	records := readingRecords{{"reading", "object", "value", "remark"}}
	records.add("status", "", textCell(r.Status), "")
	for _, e := range r.Errors {
		records.add("error", e.Path, "", e.Message)
	}
	for _, f := range r.Findings {
		records.add("findings."+f.Rule, f.Object, textCell(f.Severity), strings.TrimSpace(f.Message+" "+f.Advice))
	}
	if r.Host != nil {
		records.walk("", "", reflect.ValueOf(*r.Host))
		records.addUnknown("", r.Host.Unknown)
		if r.Host.Server != nil {
			records.addUnknown("server.", r.Host.Server.Unknown)
		}
	}
	return records
}

func (records *readingRecords) addUnknown(prefix string, reasons map[string]string) {
	for _, reading := range slices.Sorted(maps.Keys(reasons)) {
		records.add(prefix+reading, "", "", "unknown: "+reasons[reading])
	}
}

func (records *readingRecords) add(reading, object, value, remark string) {
	*records = append(*records, []string{textCell(reading), textCell(object), value, textCell(remark)})
}

// walk goes by reflection so that a reading added to the result cannot be forgotten.
func (records *readingRecords) walk(reading, object string, v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Pointer:
		records.walk(reading, object, v.Elem())
	case kind == reflect.Slice:
		for _, item := range v.Seq2() {
			records.walk(reading, object, item)
		}
	case kind == reflect.Struct:
		object = cmp.Or(objectOf(v), object)
		for field, value := range v.Fields() {
			// What the JSON leaves out when it is zero was not measured.
			if name, options, _ := strings.Cut(field.Tag.Get("json"), ","); options == "" || !value.IsZero() {
				records.walk(strings.TrimPrefix(reading+"."+name, "."), object, value)
			}
		}
	case kind == reflect.String:
		records.add(reading, object, textCell(v.String()), "")
	case kind == reflect.Bool:
		records.add(reading, object, strconv.FormatBool(v.Bool()), "")
	case v.CanInt():
		records.add(reading, object, countCell(v.Int()), "")
	case v.CanFloat():
		records.add(reading, object, numberCell(v.Float()), "")
	}
}

// objectOf names the one of several things that v describes.
func objectOf(v reflect.Value) string {
	switch thing := v.Interface().(type) {
	case result.Disk:
		return thing.Path
	case result.Adapter:
		return thing.Name
	case result.Process:
		return thing.Name
	case result.DatabaseFile:
		return thing.Name
	case result.Peer:
		return thing.Address
	case result.Ceiling:
		return strings.TrimSpace(string(thing.Resource) + " " + thing.Object)
	}
	return ""
}
