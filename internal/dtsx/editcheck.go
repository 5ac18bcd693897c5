package dtsx

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ssistune/ssistune/internal/dtsx/internal/secret"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

// checkEdit refuses an edit that would do nothing at run time, or give a package that SSIS rejects.
func (r *reader) checkEdit(o *editable, s *setting, edit Edit) error {
	text, is := edit.Value.text, edit.Property.Is
	number, _ := strconv.Atoi(text)
	switch {
	case o.saved.Overridden(edit.Property):
		return errors.New("it gets its value at run time, so the saved one does not count")
	case secret.IsName(string(edit.Property)) || secret.IsName(edit.Keyword) || strings.Contains(text, model.Withheld):
		return errors.New("secrets are not edited")
	case is(model.ConnectionString) != (edit.Keyword != ""):
		return errors.New("a ConnectionString, and only that, is edited by a keyword")
	case !utf8.ValidString(text) || strings.ContainsFunc(text, func(c rune) bool { return c < ' ' && !strings.ContainsRune("\t\r\n", c) }):
		return errors.New("the value has a character that XML cannot hold")
	case s == nil:
		return nil
	case s.kind != edit.Value.kind:
		return fmt.Errorf("the value must be %s", s.kind)
	case s.kind == numberValue && (number < s.least || number > cmp.Or(s.most, math.MaxInt32)):
		return fmt.Errorf("the value must be from %d to %d", s.least, cmp.Or(s.most, math.MaxInt32))
	case is(model.MaxConcurrentExecutables) && number == 0:
		return errors.New("SSIS refuses 0")
	case r.format < latestFormat && is(model.AutoAdjustBufferSize):
		return errors.New("SSIS has it only from 2016")
	case r.format < latestFormat && is(model.DefaultBufferSize) && number > plan.MaxBufferBytesBefore2016:
		return errors.New("before 2016, a buffer has at most 100 MB")
	case is(model.IsSorted) && o.output.SynchronousInput != "":
		return errors.New("a synchronous output is sorted as its input is")
	case is(model.FastParse) && o.output.Role == model.Errors:
		return errors.New("an error output parses nothing")
	case is(model.FastParse) && text == "true" && !o.columnKind.AllowsFastParse():
		return fmt.Errorf("SSIS does not allow it on %s", o.columnKind)
	}
	return nil
}

// sameValue reports whether a saved text means a value already.
func sameValue(saved string, v Value) bool {
	switch v.kind {
	case flagValue:
		flag, ok := parseFlag(strings.TrimSpace(saved))
		return ok && Bool(flag) == v
	case numberValue:
		return strings.TrimSpace(saved) == v.text
	default:
		return saved == v.text
	}
}

// spellControlFlow spells a value for the control flow. In a data flow, all formats spell it as it is.
func spellControlFlow(v Value, asElement bool) string {
	switch {
	case v.kind != flagValue:
		return v.text
	case asElement:
		return spellFlag(v.text == "true", "-1", "0")
	default:
		return spellFlag(v.text == "true", "True", "False")
	}
}
