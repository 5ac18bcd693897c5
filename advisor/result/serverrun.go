package result

// ServerRun is the database server's side of one run. The server's counters cannot tell one session from
// another, so other work on it is counted too.
type ServerRun struct {
	// LogBytes is what the database's log grew by; on PostgreSQL, the whole server's. It is absent for a run that only reads.
	LogBytes       *int64   `json:"log_bytes,omitempty"`
	LogBytesPerRow *float64 `json:"log_bytes_per_row,omitempty"`
	// Waits are the whole server's that grew most, the longest first. It is empty if none grew, and absent if unknown.
	Waits []Wait `json:"waits,omitzero"`
	// Limit is absent if the readings do not tell. Summary gives the evidence in a sentence.
	Limit   Side     `json:"limit,omitempty"`
	Summary string   `json:"summary,omitempty"`
	Logging *Logging `json:"logging,omitempty"`
	// Unknown maps each reading that could not be taken to the reason.
	Unknown map[string]string `json:"unknown,omitempty"`
}

// Side is one end of a connection.
type Side string

// The sides. The server's includes the network.
const (
	ClientSide Side = "client"
	ServerSide Side = "server"
)

// Wait is the time that a server's tasks spent waiting for one thing.
type Wait struct {
	// Type is the server's name for it, and Meaning says it in plain words.
	Type    string `json:"type"`
	Meaning string `json:"meaning"`
	// Seconds is summed over tasks, so it can exceed the run's own time.
	Seconds float64 `json:"seconds"`
	Count   int64   `json:"count"`
}

// Logging says whether a load into SQL Server was minimally logged.
type Logging struct {
	// Predicted follows from the server, the table and the hints, and Measured from the log. Either may be absent.
	Predicted LogLevel `json:"predicted,omitempty"`
	Measured  LogLevel `json:"measured,omitempty"`
	// Summary sets the one against the other.
	Summary string `json:"summary"`
	// Missing has a sentence or two for each condition of minimal logging that is not met, with the price of meeting it.
	Missing []string `json:"missing,omitempty"`
}

// LogLevel is how much of a load goes into the transaction log.
type LogLevel string

// The levels. For a columnstore, minimal means that rows go straight to compressed rowgroups.
const (
	MinimalLogging LogLevel = "minimal"
	PartialLogging LogLevel = "partial"
	FullLogging    LogLevel = "full"
)
