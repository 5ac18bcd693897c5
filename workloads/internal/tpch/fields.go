package tpch

import (
	"strings"
	"sync"

	"github.com/ssistune/ssistune/internal/chrono"
	"github.com/ssistune/ssistune/internal/decimal"
	"github.com/ssistune/ssistune/internal/textual"
)

// fields is text to which each method adds a field with its delimiter.
type fields []byte

func (f fields) number(n int64) fields { return append(decimal.AppendInt(f, n), '|') }

func (f fields) cents(n int64) fields { return append(decimal.FromInt64(n).Append(f, 2), '|') }

func (f fields) text(s string) fields { return append(append(f, s...), '|') }

// numbered writes a name such as Clerk#000000042.
func (f fields) numbered(prefix string, n int64) fields {
	return append(decimal.AppendPadded(append(f, prefix...), uint64(n), 9), '|')
}

var firstDay, _ = chrono.Date(1992, 1, 1)

func (f fields) date(day int64) fields {
	return append(textual.AppendDate(f, firstDay+day*chrono.Day), '|')
}

// words writes some of a long text, with two draws.
func (f fields) words(s *stream, shortest, longest int64) fields {
	all := prose()
	start := s.draw(0, int64(len(all))-longest)
	return f.text(all[start : start+s.draw(shortest, longest)])
}

func (f fields) end() fields { return append(f, '\n') }

// prose has commas in it, so that writing it as CSV needs some quotes, as real text does.
var prose = sync.OnceValue(func() string {
	const size = 1 << 18
	words := strings.Fields(`the a of to for after before with without on at by and late early urgent routine fragile heavy
		sealed partial weekly spare loaded checked counted held moved returned signed packed billed order pallet crate
		invoice freight dock carrier batch parcel ledger quota depot manifest route shelf receipt customs balance`)
	breaks := map[int64]string{0: ", ", 1: ". ", 2: ". ", 3: "; "}
	var text strings.Builder
	for s := stream(20_240_229); text.Len() < size; {
		text.WriteString(s.choose(words))
		if mark, ok := breaks[s.draw(0, 39)]; ok {
			text.WriteString(mark)
		} else {
			text.WriteByte(' ')
		}
	}
	return text.String()
})
