package suggest

import (
	"fmt"
	"strings"

	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/textual"
)

// chooseLocale settles the spelling of the whole file, so that one column can speak for another.
func chooseLocale(layout *model.FlatFile, profiles []*profile, given Given) (locale model.Locale, err error) {
	if given.DecimalComma != nil {
		locale.DecimalComma = *given.DecimalComma
	} else if locale.DecimalComma, err = chooseDecimalComma(layout, profiles); err != nil {
		return locale, err
	}
	if locale.DateOrder = given.DateOrder; locale.DateOrder == model.UnknownOrder {
		locale.DateOrder, err = chooseDateOrder(profiles)
	}
	return locale, err
}

// poll counts the columns that only one of two readings fits, and finds the first that both fit with different results.
type poll struct {
	votes [2]int
	torn  *profile
}

func (p *poll) add(column *profile, first, second *reading, difference sample) {
	switch {
	case first.holds() && second.holds():
		if p.torn == nil && difference.line != 0 {
			p.torn = column
		}
	case first.holds():
		p.votes[0]++
	case second.holds():
		p.votes[1]++
	}
}

// unsettled reports whether a column depends on a choice for which there is no evidence, or some on each side.
func (p *poll) unsettled() bool { return p.torn != nil && (p.votes[0] > 0) == (p.votes[1] > 0) }

// chooseDecimalComma also weighs the delimiter: commas between columns go with a decimal point, and
// semicolons with a decimal comma.
func chooseDecimalComma(layout *model.FlatFile, profiles []*profile) (bool, error) {
	var p poll
	for _, column := range profiles {
		p.add(column, &column.numbers[0].reading, &column.numbers[1].reading, column.twoNumbers)
	}
	delimiter := strings.TrimSpace(layout.Delimiter)
	comma := p.votes[1] > p.votes[0] || p.votes[1] == p.votes[0] && p.votes[1] > 0 && delimiter == ";"
	for _, column := range profiles {
		if !column.numbers[0].holds() || !column.numbers[1].holds() || column.twoNumbers.line == 0 {
			continue
		}
		hasComma := strings.Contains(column.twoNumbers.text, ",")
		settled := !p.unsettled()
		switch {
		case delimiter == "," && !hasComma:
			settled = p.votes[1] == 0
		case delimiter == ";" && hasComma:
			settled = settled && comma
		}
		if !settled {
			return false, column.fault(column.twoNumbers, "could have decimals or thousands; say --decimal point or --decimal comma")
		}
	}
	return comma, nil
}

func chooseDateOrder(profiles []*profile) (model.DateOrder, error) {
	var p poll
	needed := false
	for _, column := range profiles {
		p.add(column, &column.moments[0].reading, &column.moments[1].reading, column.twoDates)
		for _, r := range column.moments {
			needed = needed || r.holds() && r.needsOrder
		}
	}
	switch {
	case p.unsettled():
		return 0, p.torn.fault(p.torn.twoDates, textual.ErrDateOrder.Error()+"; say --date-order dmy or --date-order mdy")
	case !needed:
		return model.UnknownOrder, nil
	case p.votes[1] > p.votes[0]:
		return model.MonthFirst, nil
	default:
		return model.DayFirst, nil
	}
}

func (p *profile) fault(value sample, cause string) error {
	place := p.column
	place.Line, place.Err = value.line, fmt.Errorf("%s %s", textual.Quote([]byte(value.text)), cause)
	return &place
}
