package rule

import "github.com/ssistune/ssistune/internal/dtsx"

// Fix is a cure that needs only properties to be set.
type Fix struct {
	// Description is an imperative phrase, such as "Turn on RunInOptimizedMode".
	Description string
	Edits       []Edit
	// Risk is nil only if the fix cannot change which rows arrive, what is locked or how errors are handled.
	Risk *Risk
}

// Edit sets one property of one object. A check leaves its Entry empty.
type Edit = dtsx.Edit

// Risk is what a user must accept, by name, before a fix is applied.
type Risk struct {
	// Name is the kebab-case word for --accept.
	Name string
	// Price says what can go wrong, in whole sentences.
	Price string
}
