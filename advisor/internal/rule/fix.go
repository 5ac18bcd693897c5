package rule

import "github.com/ssistune/ssistune/internal/model"

// Fix is a cure that needs only properties to be set.
type Fix struct {
	// Description is an imperative phrase, such as "Turn on RunInOptimizedMode".
	Description string
	Edits       []Edit
	// Risk is nil only if the fix cannot change which rows arrive, what is locked or how errors are handled.
	Risk *Risk
}

// Edit sets one property of one object.
type Edit struct {
	Object   model.RefID
	Property model.PropertyName
	// Keyword, if set, is the one part of a connection string to change.
	Keyword string
	Value   string
}

// Risk is what a user must accept, by name, before a fix is applied.
type Risk struct {
	// Name is the kebab-case word for --accept.
	Name string
	// Price says what can go wrong, in whole sentences.
	Price string
}
