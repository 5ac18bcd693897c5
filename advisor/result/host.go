package result

// Host describes the machine that took the measurements. A profile fills all that it can; other
// commands fill less.
type Host struct {
	Name    string   `json:"name,omitempty"`
	OS      string   `json:"os"`
	Arch    string   `json:"arch"`
	CPU     CPU      `json:"cpu"`
	Memory  *Memory  `json:"memory,omitempty"`
	Power   *Power   `json:"power,omitempty"`
	Network *Network `json:"network,omitempty"`
	Disks   []Disk   `json:"disks,omitempty"`
	// Server is the database server that was profiled or loaded from here, or else the one that was read.
	Server *Server `json:"server,omitempty"`
	// Ceilings are in ascending order, so the first is the one that binds.
	Ceilings []Ceiling `json:"ceilings,omitempty"`
	// Unknown maps each reading that could not be taken, such as "cpu.model", to the reason.
	Unknown map[string]string `json:"unknown,omitempty"`
}

// CPU describes a host's processors.
type CPU struct {
	Model         string `json:"model,omitempty"`
	Sockets       int    `json:"sockets,omitzero"`
	PhysicalCores int    `json:"physical_cores,omitzero"`
	LogicalCores  int    `json:"logical_cores"`
	NUMANodes     int    `json:"numa_nodes,omitzero"`
	Virtual       *bool  `json:"virtual,omitempty"`
	// QuotaCores is the limit of a container or a job, and absent if there is none.
	QuotaCores float64 `json:"quota_cores,omitzero"`
	// Steal is the share of the time under load, from 0 to 1, that the hypervisor gave to other machines.
	Steal *float64 `json:"steal,omitempty"`
	// OneCore and AllCores are how fast delimited text is parsed, in bytes a second.
	OneCore  int64 `json:"one_core_bytes_per_second,omitzero"`
	AllCores int64 `json:"all_cores_bytes_per_second,omitzero"`
	// Noise is the typical relative difference between two neighbouring timings of the same work.
	Noise *float64 `json:"noise,omitempty"`
	// OtherCores is how many processors other programs kept busy, and Neighbours lists the chief of those.
	OtherCores *float64  `json:"other_cores,omitempty"`
	Neighbours []Process `json:"neighbours,omitempty"`
}

// Process is another program on a host.
type Process struct {
	Name string `json:"name"`
	// Cores and ResidentBytes are absent where the process may not be looked into.
	Cores         *float64 `json:"cores,omitempty"`
	ResidentBytes int64    `json:"resident_bytes,omitzero"`
	SQLServer     bool     `json:"sql_server,omitempty"`
}

// Memory describes a host's physical memory.
type Memory struct {
	TotalBytes int64 `json:"total_bytes"`
	// AvailableBytes is what this program could take without paging, within LimitBytes.
	AvailableBytes *int64 `json:"available_bytes,omitempty"`
	// LimitBytes is the limit of a container or a job, and absent if there is none.
	LimitBytes           int64  `json:"limit_bytes,omitzero"`
	PagingBytesPerSecond *int64 `json:"paging_bytes_per_second,omitempty"`
	// OneCore and AllCores are how fast memory is copied, in bytes a second.
	OneCore  int64 `json:"one_core_bytes_per_second,omitzero"`
	AllCores int64 `json:"all_cores_bytes_per_second,omitzero"`
}

// Power describes how a host sets the speed of its processors.
type Power struct {
	// Plan names the active Windows scheme, which has the GUID Scheme, or the Linux governor.
	Plan   string `json:"plan,omitempty"`
	Scheme string `json:"scheme,omitempty"`
	// Driver is Linux's scaling driver, on which the meaning of a governor depends.
	Driver string `json:"driver,omitempty"`
	// OnBattery says that the limits are those for running on a battery.
	OnBattery bool `json:"on_battery,omitempty"`
	// MinPercent and MaxPercent are the plan's limits on the processors' speed.
	MinPercent *int `json:"min_percent,omitempty"`
	MaxPercent *int `json:"max_percent,omitempty"`
	// Ramp is the time of some work straight after idling, over its time under sustained load.
	Ramp float64 `json:"ramp,omitzero"`
}

// Network describes a host's links.
type Network struct {
	Adapters []Adapter `json:"adapters,omitempty"`
	Peer     *Peer     `json:"peer,omitempty"`
}

// Adapter is a network adapter that is up. Its counts run from the time it came up.
type Adapter struct {
	Name          string `json:"name"`
	BitsPerSecond int64  `json:"bits_per_second,omitzero"`
	MTU           int    `json:"mtu,omitzero"`
	Packets       *int64 `json:"packets,omitempty"`
	Errors        *int64 `json:"errors,omitempty"`
	Drops         *int64 `json:"drops,omitempty"`
	// Wired marks hardware with a cable. The speed that any other adapter states is no firm limit.
	Wired bool `json:"wired,omitempty"`
}

// Peer is the path to another machine, measured over one TCP connection.
type Peer struct {
	Address               string   `json:"address"`
	SendBytesPerSecond    int64    `json:"send_bytes_per_second,omitzero"`
	ReceiveBytesPerSecond int64    `json:"receive_bytes_per_second,omitzero"`
	RoundTrip             *Latency `json:"round_trip,omitempty"`
}

// Latency summarises the times of many operations.
type Latency struct {
	Count      int     `json:"count"`
	P50Seconds float64 `json:"p50_seconds"`
	P95Seconds float64 `json:"p95_seconds"`
	P99Seconds float64 `json:"p99_seconds"`
}

// Disk describes the storage behind a folder.
type Disk struct {
	Path       string `json:"path"`
	FileSystem string `json:"file_system,omitempty"`
	TotalBytes int64  `json:"total_bytes,omitzero"`
	FreeBytes  *int64 `json:"free_bytes,omitempty"`
	// Temp marks the storage of the folder for temporary files, where SSIS spools by default.
	Temp         bool  `json:"temp,omitempty"`
	SystemDrive  *bool `json:"system_drive,omitempty"`
	NetworkShare *bool `json:"network_share,omitempty"`
	// Cached says why the system's cache could not be bypassed, which flatters the figures.
	Cached string `json:"cached,omitempty"`
	// FileBytes is the size of the file that was tested. A larger cache in the storage flatters them too.
	FileBytes int64 `json:"file_bytes,omitzero"`

	SequentialRead  *Transfer `json:"sequential_read,omitempty"`
	SequentialWrite *Transfer `json:"sequential_write,omitempty"`
	RandomRead      *Transfer `json:"random_read,omitempty"`
	RandomWrite     *Transfer `json:"random_write,omitempty"`
	// Flush is a small write made durable, one at a time, as a transaction log does it.
	Flush *Latency `json:"flush,omitempty"`
}

// Transfer is the speed of one pattern of reads or writes.
type Transfer struct {
	BlockBytes     int      `json:"block_bytes"`
	QueueDepth     int      `json:"queue_depth"`
	BytesPerSecond int64    `json:"bytes_per_second"`
	IOPS           float64  `json:"iops"`
	Latency        *Latency `json:"latency,omitempty"`
}

// Ceiling is the most that one resource lets a load reach.
type Ceiling struct {
	Resource Resource `json:"resource"`
	// Object is the path, adapter or peer, and Basis says in a few words which reading was taken.
	Object         string `json:"object,omitempty"`
	Basis          string `json:"basis"`
	BytesPerSecond int64  `json:"bytes_per_second"`
	// RowsPerSecond counts rows of TPC-H's LINEITEM.
	RowsPerSecond int64 `json:"rows_per_second"`
}
