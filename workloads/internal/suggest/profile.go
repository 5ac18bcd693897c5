package suggest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/ssistune/ssistune/internal/flatfile"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
)

// glanceValues is enough to tell whether a user would expect a column to hold numbers or dates.
const glanceValues = 100

// profile is what has been seen of one column.
type profile struct {
	// column names it in errors.
	column flatfile.Error
	// values leaves out blank ones.
	values              int64
	first, firstNotBool sample
	// valueLike counts those of the first glanceValues that look like numbers or dates.
	valueLike int64
	// longest counts UTF-16 units.
	longest            int
	nonASCII, indented bool
	// numbers has the readings with a decimal point and with a decimal comma, and moments those
	// with the day first and with the month first.
	numbers [2]numberReading
	moments [2]momentReading
	// These are the first values on which the two readings disagree.
	twoNumbers, twoDates sample
}

// sample is a value with its line, which is 0 if there is none.
type sample struct {
	text string
	line int
}

// keep sets the sample, unless it has been set.
func (s *sample) keep(text []byte, line func() int) {
	if s.line == 0 {
		*s = sample{string(text), line()}
	}
}

// reading is one way to read a column, which holds until a value does not fit.
type reading struct {
	misfit sample
	fitted int64
}

func (r *reading) holds() bool { return r.misfit.line == 0 }

func (r *reading) note(fits bool, text []byte, line func() int) {
	if fits {
		r.fitted++
	} else {
		r.misfit.keep(text, line)
	}
}

func (p *profile) see(text []byte, line func() int) {
	p.measure(text)
	p.indented = p.indented || len(text) > 0 && text[0] == ' '
	if text = bytes.Trim(text, " \t"); len(text) == 0 {
		return
	}
	if p.values++; p.values <= glanceValues && kindOf(string(text)).isValue() {
		p.valueLike++
	}
	p.first.keep(text, line)
	if p.firstNotBool.line == 0 && !bytes.EqualFold(text, []byte("true")) && !bytes.EqualFold(text, []byte("false")) {
		p.firstNotBool.keep(text, line)
	}
	if p.numbers[0].holds() || p.numbers[1].holds() {
		p.seeNumber(text, line)
	}
	if p.moments[0].holds() || p.moments[1].holds() {
		p.seeMoment(text, line)
	}
}

func (p *profile) measure(text []byte) {
	units := len(text)
	for _, b := range text {
		if b >= utf8.RuneSelf {
			// A character takes one unit whatever its bytes, but two if it takes four.
			if p.nonASCII = true; !utf8.RuneStart(b) {
				units--
			} else if b >= 0xF0 {
				units++
			}
		}
	}
	p.longest = max(p.longest, units)
}

func (p *profile) seeNumber(text []byte, line func() int) {
	var parts [2]textual.Number
	for i := range p.numbers {
		if r := &p.numbers[i]; r.holds() {
			var ok bool
			parts[i], ok = textual.ScanNumber(text, model.Locale{DecimalComma: i == 1})
			r.note(ok && !isCode(text, parts[i]) && r.see(parts[i]), text, line)
		}
	}
	if p.numbers[0].holds() && p.numbers[1].holds() && len(parts[0].Fraction) != len(parts[1].Fraction) {
		p.twoNumbers.keep(text, line)
	}
}

func (p *profile) seeMoment(text []byte, line func() int) {
	var moments [2]textual.Moment
	either, err := textual.ScanMoment(text, model.UnknownOrder)
	needsOrder := errors.Is(err, textual.ErrDateOrder)
	for i, order := range dateOrders {
		if moments[i] = either; needsOrder {
			moments[i], err = textual.ScanMoment(text, order)
		}
		if r := &p.moments[i]; r.holds() {
			r.needsOrder = r.needsOrder || needsOrder
			r.note(err == nil && r.see(moments[i]), text, line)
		}
	}
	if p.moments[0].holds() && p.moments[1].holds() && moments[0] != moments[1] {
		p.twoDates.keep(text, line)
	}
}

var shortYear = regexp.MustCompile(`^\d\d?[-/.](\d\d?|[A-Za-z]{3})[-/.]\d\d\b`)

// narrowestType also says why a column stays text, where that may come as a surprise.
func (p *profile) narrowestType(locale model.Locale) (t model.Type, remark string) {
	number, moment := &p.numbers[0], &p.moments[0]
	if locale.DecimalComma {
		number = &p.numbers[1]
	}
	if locale.DateOrder == model.MonthFirst {
		moment = &p.moments[1]
	}
	asNumber := furthest(number.reading, p.numbers[0].reading, p.numbers[1].reading)
	asMoment := furthest(moment.reading, p.moments[0].reading, p.moments[1].reading)
	switch {
	case p.values == 0:
		remark = "it has no values"
	case p.firstNotBool.line == 0:
		return model.Type{Kind: model.Bool}, ""
	case number.holds():
		if t, ok := number.narrowestType(); ok {
			return t, ""
		}
		remark = "its numbers have too many digits"
	case moment.holds():
		return moment.narrowestType(), ""
	case asNumber.fitted > 0:
		remark = because(asNumber.misfit)
	case asMoment.fitted > 0:
		remark = because(asMoment.misfit)
	case p.firstNotBool.line != p.first.line:
		remark = because(p.firstNotBool)
	case shortYear.MatchString(p.first.text):
		remark = fmt.Sprintf("%q has no century", p.first.text)
	case 2*p.valueLike >= min(p.values, glanceValues):
		remark = because(p.first)
	}
	return p.textType(), remark
}

// furthest returns the reading that failed last. A column that no reading fits has no say in the file's
// locale, so the value that the chosen one stumbles over may be a sound one.
func furthest(chosen reading, all ...reading) reading {
	for _, r := range all {
		if r.holds() {
			return chosen
		}
	}
	return slices.MaxFunc(append([]reading{chosen}, all...), func(a, b reading) int { return cmp.Compare(a.fitted, b.fitted) })
}

func because(misfit sample) string {
	return fmt.Sprintf("line %d has %s", misfit.line, textual.Quote([]byte(misfit.text)))
}

func (p *profile) textType() model.Type {
	// Text that is all ASCII fits any code page.
	const western = 1252
	switch length := max(p.longest, 1); {
	case p.nonASCII && length <= model.MaxWStrLength:
		return model.Type{Kind: model.WStr, Length: length}
	case p.nonASCII:
		return model.Type{Kind: model.NText}
	case length <= model.MaxBytesLength:
		return model.Type{Kind: model.Str, Length: length, CodePage: western}
	default:
		return model.Type{Kind: model.Text, CodePage: western}
	}
}
