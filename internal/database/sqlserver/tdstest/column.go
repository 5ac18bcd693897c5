package tdstest

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

type column struct {
	wireType
	name, typeName               string
	codePage                     int
	nullable, identity, computed bool
}

// types gives each its code, its code under NOT NULL if that differs, and its size if that is fixed.
var types = map[string]struct {
	code, fixedCode byte
	size            int
}{
	"bit": {typeBit, 0x32, 1}, "tinyint": {typeInt, 0x30, 1}, "smallint": {typeInt, 0x34, 2}, "int": {typeInt, 0x38, 4}, "bigint": {typeInt, 0x7F, 8},
	"real": {typeFloat, 0x3B, 4}, "float": {typeFloat, 0x3E, 8}, "smallmoney": {typeMoney, 0x7A, 4}, "money": {typeMoney, 0x3C, 8},
	"smalldatetime": {typeDateTime, 0x3A, 4}, "datetime": {typeDateTime, 0x3D, 8}, "decimal": {typeDecimal, 0, 17}, "numeric": {typeNumeric, 0, 17},
	"date": {code: typeDate}, "time": {code: typeTime}, "datetime2": {code: typeDateTime2}, "datetimeoffset": {code: typeOffset},
	"char": {code: typeChar}, "varchar": {code: typeVarChar}, "nchar": {code: typeNChar}, "nvarchar": {code: typeNVarChar},
	"binary": {code: typeBinary}, "varbinary": {code: typeVarBinary}, "timestamp": {typeBinary, 0, 8}, "uniqueidentifier": {typeGUID, 0, 16},
	"text": {typeText, 0, 1<<31 - 1}, "ntext": {typeNText, 0, 1<<31 - 2}, "image": {typeImage, 0, 1<<31 - 1},
	"xml": {typeXML, 0, unlimited}, "sql_variant": {typeVariant, 0, 8009},
}

// collations gives each its locale and its code page.
var collations = map[string][2]int{
	"": {0x409, 1252}, "Cyrillic_General_CI_AS": {0x419, 1251}, "Japanese_CI_AS": {0x411, 932}, "Latin1_General_100_CI_AS_SC_UTF8": {0x409, 65001},
}

const namePattern = `\[(?:[^\]]|\]\])*\]|\w+`

var (
	// listItem allows three levels of parentheses.
	listItem   = regexp.MustCompile(`(?:` + namePattern + `|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|[^,])+`)
	definition = regexp.MustCompile(`(?s)^\s*(` + namePattern + `)\s+(\w+)(?:\((\w+)(?:,\s*(\d+))?\))?(?: COLLATE (\w+))?(.*)`)
)

func unquote(name string) string {
	if name = strings.TrimSpace(name); strings.HasPrefix(name, "[") {
		return strings.ReplaceAll(name[1:len(name)-1], "]]", "]")
	}
	return name
}

func parseColumns(list string) (columns []column) {
	for _, item := range listItem.FindAllString(list, -1) {
		if parts := definition.FindStringSubmatch(item); parts != nil && parts[1] != "CONSTRAINT" && parts[1] != "PRIMARY" {
			columns = append(columns, newColumn(parts[1], strings.ToLower(parts[2]), parts[3], parts[4], parts[5], parts[6]))
		}
	}
	return columns
}

func newColumn(name, typeName, first, second, collation, rest string) column {
	c := column{name: unquote(name), typeName: typeName, identity: strings.Contains(rest, "IDENTITY"), computed: typeName == "as"}
	if c.nullable = !strings.Contains(rest, "NOT NULL") && !c.identity; c.computed {
		c.typeName = "int"
	}
	known, ok := types[c.typeName]
	if !ok {
		panic(fmt.Errorf("the type %s is not known", typeName))
	}
	if c.code, c.size = known.code, known.size; !c.nullable {
		c.code = cmp.Or(known.fixedCode, c.code)
	}
	n, _ := strconv.Atoi(cmp.Or(first, "7"))
	scale, _ := strconv.Atoi(second)
	switch {
	case c.isDecimal():
		c.precision, c.scale = byte(n), byte(scale)
	case c.hasScale():
		c.scale = byte(n)
	case first == "max":
		c.size = unlimited
	case c.size == 0 && c.isWide():
		c.size = 2 * n
	case c.size == 0:
		c.size = n
	}
	if c.hasCollation() {
		c.codePage = collations[collation][1]
		little.PutUint32(c.collation[:], uint32(collations[collation][0])|0xD00000)
	}
	return c
}

// describe writes the column's part of a COLMETADATA.
func (c *column) describe(dst []byte) []byte {
	var flags byte
	if c.nullable {
		flags = 1
	}
	if dst = c.appendTo(append(dst, 0, 0, 0, 0, flags, 0)); c.isLarge() {
		dst = append(dst, 1, 1, 0, 't', 0) // The name of a table.
	}
	return appendShortText(dst, c.name)
}
