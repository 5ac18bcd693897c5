package inspect

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The drivers' errors carry a code, which unlike the message does not depend on the server's language.
type (
	sqlServerError interface {
		error
		SQLErrorNumber() int32
	}
	postgresError interface {
		error
		SQLState() string
	}
)

var (
	deniedNumbers  = []int32{229, 230, 262, 297, 300, 371, 916, 15247}
	missingNumbers = []int32{195, 207, 208, 4121}
	deniedStates   = []string{"42501"}
	missingStates  = []string{"42P01", "42703", "42883"}
	// These are for an error that has lost its code on the way.
	deniedWords  = regexp.MustCompile(`(?i)permission.*denied|not have permission`)
	missingWords = regexp.MustCompile(`(?i)invalid (object|column) name|does not exist`)
)

// explain says why a reading failed, and what would cure that.
func explain(err error, grant string) string {
	message, _, _ := strings.Cut(err.Error(), "\n")
	denied, missing := deniedWords.MatchString(message), missingWords.MatchString(message)
	if e, ok := errors.AsType[sqlServerError](err); ok {
		denied, missing = denied || slices.Contains(deniedNumbers, e.SQLErrorNumber()), missing || slices.Contains(missingNumbers, e.SQLErrorNumber())
	}
	if e, ok := errors.AsType[postgresError](err); ok {
		denied, missing = slices.Contains(deniedStates, e.SQLState()), slices.Contains(missingStates, e.SQLState())
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "the server did not answer in time"
	case denied && grant != "":
		return "it needs " + grant
	case errors.Is(err, errNoRows) && grant != "":
		return fmt.Sprintf("%v; it may need %s", err, grant)
	case missing:
		return fmt.Sprintf("this version or edition lacks it (%s)", strings.TrimSuffix(message, "."))
	default:
		return strings.TrimSuffix(message, ".")
	}
}
