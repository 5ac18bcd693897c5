package inspect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/internal/database/sqlserver"
)

// postgresError is the driver's.
type postgresError interface {
	error
	SQLState() string
}

// Errors are told by their codes, which unlike their messages do not depend on the server's language.
var (
	deniedNumbers  = []int{229, 230, 262, 297, 300, 371, 916, 15247}
	missingNumbers = []int{195, 207, 208, 4121}
	deniedStates   = []string{"42501"}
	missingStates  = []string{"42P01", "42703", "42883"}
)

// explain says why a reading failed, and what would cure that.
func explain(err error, grant string) string {
	var denied, missing bool
	message := err.Error()
	if e, ok := errors.AsType[*sqlserver.ServerError](err); ok {
		message, denied, missing = e.Message, slices.Contains(deniedNumbers, e.Number), slices.Contains(missingNumbers, e.Number)
	}
	if e, ok := errors.AsType[postgresError](err); ok {
		message, denied, missing = e.Error(), slices.Contains(deniedStates, e.SQLState()), slices.Contains(missingStates, e.SQLState())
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
