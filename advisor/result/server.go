package result

// Server describes a database server, as seen from one connection to one of its databases.
type Server struct {
	Product Product `json:"product"`
	// Address is the DSN without its password.
	Address  string `json:"address,omitempty"`
	Database string `json:"database,omitempty"`
	// Version is in full, such as "16.0.4135.4", and Major is its first number.
	Version string `json:"version,omitempty"`
	Major   int    `json:"major_version,omitzero"`
	Edition string `json:"edition,omitempty"`
	// Azure marks Azure SQL, whose version number stands still, and whose memory, files and recovery model are set for it.
	Azure bool `json:"azure,omitempty"`
	// Features is absent if the version or the edition is not known.
	Features *Features `json:"features,omitempty"`

	// Local says that the server runs on the machine that took the readings.
	Local bool `json:"local,omitempty"`
	// RoundTrip times a statement that does nothing.
	RoundTrip   *Latency `json:"round_trip,omitempty"`
	Encrypted   *bool    `json:"encrypted,omitempty"`
	PacketBytes int      `json:"packet_bytes,omitzero"`

	// LogicalCores and MemoryBytes are those of the server's machine.
	LogicalCores int   `json:"logical_cores,omitzero"`
	MemoryBytes  int64 `json:"memory_bytes,omitzero"`
	// MaxMemoryBytes is SQL Server's max server memory, which is NoMemoryLimit by default, or PostgreSQL's shared_buffers.
	MaxMemoryBytes int64 `json:"max_memory_bytes,omitzero"`

	// Recovery is for SQL Server, and WALLevel for PostgreSQL.
	Recovery Recovery `json:"recovery,omitempty"`
	WALLevel string   `json:"wal_level,omitempty"`
	// Replication lists all that takes the database's log elsewhere. It is empty if nothing does, and absent if unknown.
	Replication []Replication `json:"replication,omitzero"`
	// LogHeldBy is SQL Server's reason for not reusing the log, such as "LOG_BACKUP".
	LogHeldBy string `json:"log_held_by,omitempty"`
	// Checkpoints is for PostgreSQL.
	Checkpoints *Checkpoints   `json:"checkpoints,omitempty"`
	Files       []DatabaseFile `json:"files,omitempty"`

	// Unknown maps each reading that could not be taken to the reason, with the grant that would allow it.
	Unknown map[string]string `json:"unknown,omitempty"`
}

// NoMemoryLimit is the default of max server memory.
const NoMemoryLimit int64 = (1<<31 - 1) << 20

// Product is a kind of database server.
type Product string

// The products.
const (
	SQLServer  Product = "SQL Server"
	PostgreSQL Product = "PostgreSQL"
)

// Features says what a server's version and edition allow.
type Features struct {
	// Columnstore means a clustered columnstore index that can be loaded.
	Columnstore bool `json:"columnstore"`
	Partitions  bool `json:"partitions"`
	// Compression means row and page compression.
	Compression bool `json:"compression"`
}

// Recovery is the recovery model of a SQL Server database.
type Recovery string

// The recovery models.
const (
	SimpleRecovery     Recovery = "simple"
	BulkLoggedRecovery Recovery = "bulk_logged"
	FullRecovery       Recovery = "full"
)

// Replication is something that takes a database's log, or the changes in it, elsewhere.
type Replication string

// The kinds. The last three are PostgreSQL's.
const (
	Publication       Replication = "publication"
	ChangeDataCapture Replication = "change_data_capture"
	AvailabilityGroup Replication = "availability_group"
	Mirroring         Replication = "mirroring"
	// SynchronousReplica comes with another kind, and means that every commit waits for the copy.
	SynchronousReplica Replication = "synchronous_replica"
	Standby            Replication = "standby"
	ReplicationSlot    Replication = "replication_slot"
	Archiving          Replication = "archiving"
)

// Checkpoints counts those since the server's statistics were reset.
type Checkpoints struct {
	// Timed came on schedule. Requested came sooner, mostly because the log reached MaxWALBytes.
	Timed       int64 `json:"timed"`
	Requested   int64 `json:"requested"`
	MaxWALBytes int64 `json:"max_wal_bytes"`
}

// DatabaseFile is a file of a SQL Server database, or all the data or all the log of a PostgreSQL one.
type DatabaseFile struct {
	Name string `json:"name"`
	// Log is set for the transaction log, and not for data.
	Log bool `json:"log,omitempty"`
	// OtherFilegroup marks data that a new table does not go to, unless it is told to.
	OtherFilegroup bool  `json:"other_filegroup,omitempty"`
	Bytes          int64 `json:"bytes"`
	// FreeBytes is unused within Bytes.
	FreeBytes *int64 `json:"free_bytes,omitempty"`
	// MaxBytes is absent if only the volume limits the file. It equals Bytes for one that may not grow.
	MaxBytes int64 `json:"max_bytes,omitzero"`
	// The file grows by GrowthBytes or by GrowthPercent at a time.
	GrowthBytes   int64 `json:"growth_bytes,omitzero"`
	GrowthPercent int   `json:"growth_percent,omitzero"`
	// Volume is the same for files that share VolumeFreeBytes.
	Volume          string `json:"volume,omitempty"`
	VolumeFreeBytes *int64 `json:"volume_free_bytes,omitempty"`
	// Reads and Writes are counted from the server's start.
	Reads  *Operations `json:"reads,omitempty"`
	Writes *Operations `json:"writes,omitempty"`
}

// Operations summarises the reads or the writes of a file.
type Operations struct {
	Count       int64   `json:"count"`
	MeanSeconds float64 `json:"mean_seconds"`
}
