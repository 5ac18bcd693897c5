package tpch

import (
	"fmt"
	"strings"
)

var (
	regions = []string{"AFRICA", "AMERICA", "ASIA", "EUROPE", "MIDDLE EAST"}
	nations = []struct {
		name   string
		region int64
	}{
		{"ALGERIA", 0}, {"ARGENTINA", 1}, {"BRAZIL", 1}, {"CANADA", 1}, {"EGYPT", 4}, {"ETHIOPIA", 0}, {"FRANCE", 3},
		{"GERMANY", 3}, {"INDIA", 2}, {"INDONESIA", 2}, {"IRAN", 4}, {"IRAQ", 4}, {"JAPAN", 2}, {"JORDAN", 4}, {"KENYA", 0},
		{"MOROCCO", 0}, {"MOZAMBIQUE", 0}, {"PERU", 1}, {"CHINA", 2}, {"ROMANIA", 3}, {"SAUDI ARABIA", 4}, {"VIETNAM", 2},
		{"RUSSIA", 3}, {"UNITED KINGDOM", 3}, {"UNITED STATES", 1},
	}
	segments   = strings.Fields("AUTOMOBILE BUILDING FURNITURE HOUSEHOLD MACHINERY")
	colours    = strings.Fields("amber azure beige black blue brown coral cream green grey ivory khaki lemon olive plum red teal white")
	partGrades = strings.Fields("STANDARD SMALL MEDIUM LARGE ECONOMY PROMO")
	finishes   = strings.Fields("ANODIZED BURNISHED PLATED POLISHED BRUSHED")
	metals     = strings.Fields("TIN NICKEL BRASS STEEL COPPER")
	boxSizes   = strings.Fields("SM LG MED JUMBO WRAP")
	boxes      = strings.Fields("CASE BOX BAG JAR PKG PACK CAN DRUM")
)

// unitStream gives each unit random numbers of its own, so that any range can be made alone.
func unitStream(unit int64) stream {
	mixed := uint64(unit) * 0x9E3779B97F4A7C15
	return stream((mixed^mixed>>29)*0xBF58476D1CE4E5B9>>32%(modulus-1) + 1)
}

func eachUnit(write func(f fields, s sizes, key int64, random *stream) fields) func([]byte, sizes, int64, int64) []byte {
	return func(dst []byte, s sizes, first, last int64) []byte {
		var random stream
		for key := first; key <= last; key++ {
			random = unitStream(key)
			dst = write(dst, s, key, &random)
		}
		return dst
	}
}

// party writes the columns that customers and suppliers share.
func (f fields) party(prefix string, key int64, random *stream) fields {
	nation := random.draw(0, int64(len(nations)-1))
	f = f.number(key).numbered(prefix, key).words(random, 10, 40).number(nation)
	f = fmt.Appendf(f, "%d-%d-%d-%d|", 10+nation, random.draw(100, 999), random.draw(100, 999), random.draw(1000, 9999))
	return f.cents(random.draw(-99_999, 999_999))
}

// phrase writes one word from each list.
func (f fields) phrase(random *stream, lists ...[]string) fields {
	for _, list := range lists {
		f = append(append(f, random.choose(list)...), ' ')
	}
	return f[:len(f)-1].text("")
}

func appendCustomer(f fields, _ sizes, key int64, random *stream) fields {
	return f.party("Customer#", key, random).phrase(random, segments).words(random, 29, 116).end()
}

func appendSupplier(f fields, _ sizes, key int64, random *stream) fields {
	return f.party("Supplier#", key, random).words(random, 25, 100).end()
}

func appendPart(f fields, _ sizes, key int64, random *stream) fields {
	maker := random.draw(1, 5)
	f = f.number(key).phrase(random, colours, colours, colours, colours, colours)
	f = fmt.Appendf(f, "Manufacturer#%d|Brand#%[1]d%d|", maker, random.draw(1, 5))
	return f.phrase(random, partGrades, finishes, metals).number(random.draw(1, 50)).phrase(random, boxSizes, boxes).
		cents(retailPrice(key)).words(random, 5, 22).end()
}

func appendPartSuppliers(f fields, s sizes, part int64, random *stream) fields {
	for nth := range int64(4) {
		f = f.number(part).number(supplierOf(part, nth, s.suppliers())).number(random.draw(1, 9999)).
			cents(random.draw(100, 100_000)).words(random, 49, 198).end()
	}
	return f
}

func appendNation(f fields, _ sizes, unit int64, random *stream) fields {
	nation := nations[unit-1]
	return f.number(unit-1).text(nation.name).number(nation.region).words(random, 31, 114).end()
}

func appendRegion(f fields, _ sizes, unit int64, random *stream) fields {
	return f.number(unit-1).text(regions[unit-1]).words(random, 31, 115).end()
}
