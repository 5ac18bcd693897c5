package result

// Resource is a part of a host that can limit a load.
type Resource string

// The resources.
const (
	CPUResource     Resource = "cpu"
	MemoryResource  Resource = "memory"
	DiskResource    Resource = "disk"
	NetworkResource Resource = "network"
	// ServerResource is a database server that the load waits for, with the way to it.
	ServerResource Resource = "server"
)

// Usage is what a host did over a stretch of time. Rates are means, and cover the whole host.
type Usage struct {
	// OwnCores is how many processors this program kept busy, OtherCores how many all other programs
	// did, and StolenCores how many the hypervisor gave to other machines.
	OwnCores    *float64 `json:"own_cores,omitempty"`
	OtherCores  *float64 `json:"other_cores,omitempty"`
	StolenCores *float64 `json:"stolen_cores,omitempty"`
	// ResidentBytes is this program's memory and AvailableBytes what was left, both at the end.
	ResidentBytes        *int64 `json:"resident_bytes,omitempty"`
	AvailableBytes       *int64 `json:"available_bytes,omitempty"`
	PagingBytesPerSecond *int64 `json:"paging_bytes_per_second,omitempty"`

	DiskReadBytesPerSecond  *int64 `json:"disk_read_bytes_per_second,omitempty"`
	DiskWriteBytesPerSecond *int64 `json:"disk_write_bytes_per_second,omitempty"`
	// DiskBusy is the share of the time, from 0 to 1, in which the busiest disk had work.
	DiskBusy *float64 `json:"disk_busy,omitempty"`
	// NetworkBytesPerSecond adds both directions of all adapters but loopback.
	NetworkBytesPerSecond *int64 `json:"network_bytes_per_second,omitempty"`
}

// Moment is the usage since the moment before it.
type Moment struct {
	// Seconds counts from the start of the job.
	Seconds float64 `json:"seconds"`
	Usage
}

// Saturation says what a run used up.
type Saturation struct {
	// Resource is absent if none was saturated: in a run that nothing disturbed, the design is then serial.
	Resource Resource `json:"resource,omitempty"`
	// Summary gives the finding and its evidence in a sentence or two.
	Summary string `json:"summary"`
}
