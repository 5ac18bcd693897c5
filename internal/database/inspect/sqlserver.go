package inspect

import (
	"os"
	"strconv"
	"strings"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/units"
)

const viewState = "GRANT VIEW SERVER STATE (in Azure SQL Database, VIEW DATABASE STATE)"

var sqlServerFacts = []reading[result.Server]{
	{name: "version", take: takeVersion, query: query{columns: []column{
		{"version", "SERVERPROPERTY('ProductVersion')"}, {"edition", "SERVERPROPERTY('Edition')"}, {"engine", "SERVERPROPERTY('EngineEdition')"},
		{"machine", "COALESCE(SERVERPROPERTY('ComputerNamePhysicalNetBIOS'), SERVERPROPERTY('MachineName'))"}, {"db", "DB_NAME()"},
	}}},
	{name: "connection", grant: viewState, query: query{
		columns: []column{{"encrypted", "encrypt_option"}, {"packet", "net_packet_size"}},
		from:    "FROM sys.dm_exec_connections WHERE session_id = @@SPID",
	}, take: func(s *result.Server, rows []row) {
		if _, ok := rows[0]["encrypted"]; ok {
			s.Encrypted = new(rows[0].is("encrypted"))
		}
		s.PacketBytes = int(rows[0].number("packet"))
	}},
	{name: "processors", grant: viewState, when: notAzure, query: query{columns: []column{{"cores", "cpu_count"}}, from: "FROM sys.dm_os_sys_info"},
		take: func(s *result.Server, rows []row) { s.LogicalCores = int(rows[0].number("cores")) }},
	{name: "memory", grant: viewState, when: notAzure, query: query{columns: []column{{"kb", "total_physical_memory_kb"}}, from: "FROM sys.dm_os_sys_memory"},
		take: func(s *result.Server, rows []row) { s.MemoryBytes = rows[0].number("kb") * units.KB }},
	{name: "max server memory", when: notAzure, query: query{
		columns: []column{{"mb", "value_in_use"}}, from: "FROM sys.configurations WHERE name = 'max server memory (MB)'",
	}, take: func(s *result.Server, rows []row) { s.MaxMemoryBytes = rows[0].number("mb") * units.MB }},
	{name: "recovery model", take: takeRecovery, query: query{
		columns: []column{{"recovery", "recovery_model_desc"}, {"held", "log_reuse_wait_desc"}, {"published", "is_published"}, {"merged", "is_merge_published"}, {"cdc", "is_cdc_enabled"}},
		from:    "FROM sys.databases WHERE name = DB_NAME()",
	}},
	{name: "availability group", when: hasAvailabilityGroups, query: query{
		columns: []column{{"grouped", "CASE WHEN replica_id IS NULL THEN 0 ELSE 1 END"}}, from: "FROM sys.databases WHERE name = DB_NAME()",
	}, take: func(s *result.Server, rows []row) { addReplication(s, rows[0], "grouped", result.AvailabilityGroup) }},
	{name: "synchronous replicas", grant: viewState, when: isInGroup, query: query{
		columns: []column{{"synchronous", "CASE WHEN COUNT(*) > 0 THEN 1 ELSE 0 END"}},
		from:    "FROM sys.dm_hadr_database_replica_states WHERE database_id = DB_ID() AND is_local = 0 AND synchronization_state = 2",
	}, take: func(s *result.Server, rows []row) {
		addReplication(s, rows[0], "synchronous", result.SynchronousReplica)
	}},
	{name: "mirroring", when: notAzure, query: query{
		columns: []column{{"mirrored", "1"}, {"synchronous", "CASE WHEN mirroring_safety_level = 2 THEN 1 ELSE 0 END"}},
		from:    "FROM sys.database_mirroring WHERE database_id = DB_ID() AND mirroring_guid IS NOT NULL", mayBeEmpty: true,
	}, take: func(s *result.Server, rows []row) {
		for _, r := range rows {
			addReplication(s, r, "mirrored", result.Mirroring)
			addReplication(s, r, "synchronous", result.SynchronousReplica)
		}
	}},
	sqlServerFiles, sqlServerVolumes, sqlServerLatency,
}

// The major versions that changed what a load can do.
const sqlServer2012, sqlServer2014, sqlServer2016 = 11, 12, 13

func takeVersion(s *result.Server, rows []row) {
	// These are values of EngineEdition. Enterprise includes Developer and Evaluation.
	const enterprise, azureDatabase, managedInstance, fabricDatabase = 3, 5, 8, 12
	// Service Pack 1 of 2016 opened all three features to every edition.
	const servicePack1 = 4001
	r := rows[0]
	s.Version, s.Edition, s.Database, s.Local = r["version"], r["edition"], r["db"], isThisMachine(r["machine"])
	parts := append(strings.Split(s.Version, "."), "", "")
	s.Major, _ = strconv.Atoi(parts[0])
	build, _ := strconv.Atoi(parts[2])
	engine := r.number("engine")
	s.Azure = engine == azureDatabase || engine == managedInstance || engine == fabricDatabase
	if s.Major == 0 || engine == 0 {
		return
	}
	all := s.Azure || engine == enterprise || s.Major > sqlServer2016 || s.Major == sqlServer2016 && build >= servicePack1
	s.Features = &result.Features{Columnstore: all && s.Major >= sqlServer2014, Partitions: all, Compression: all}
}

// isThisMachine compares as NetBIOS does, which keeps 15 characters of a name.
func isThisMachine(name string) bool {
	short := func(name string) string {
		name, _, _ = strings.Cut(name, ".")
		return name[:min(len(name), 15)]
	}
	own, err := os.Hostname()
	return err == nil && name != "" && strings.EqualFold(short(own), short(name))
}

func takeRecovery(s *result.Server, rows []row) {
	r := rows[0]
	s.Recovery, s.Replication = result.Recovery(strings.ToLower(r["recovery"])), []result.Replication{}
	if r["held"] != "NOTHING" {
		s.LogHeldBy = r["held"]
	}
	addReplication(s, r, "published", result.Publication)
	addReplication(s, r, "merged", result.Publication)
	addReplication(s, r, "cdc", result.ChangeDataCapture)
}

func notAzure(s *result.Server) bool { return !s.Azure }

func hasAvailabilityGroups(s *result.Server) bool { return !s.Azure && s.Major >= sqlServer2012 }
