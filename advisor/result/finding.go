package result

// Finding is something that a rule found, in a package or on a host.
type Finding struct {
	// Rule is the rule's stable id, such as "slow-flush".
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Object says where: on a host, a path or an adapter. It is absent if the whole is meant.
	Object string `json:"object,omitempty"`
	// Message says what was found and why it hurts, and Advice what to do.
	Message  string   `json:"message"`
	Advice   string   `json:"advice,omitempty"`
	Evidence Evidence `json:"evidence"`
}

// Severity says how much a finding has at stake.
type Severity string

// The severities, from the least.
const (
	SeverityNote    Severity = "note"
	SeverityWarning Severity = "warning"
	SeverityError   Severity = "error"
)
