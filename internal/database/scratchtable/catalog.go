package scratchtable

import (
	"fmt"

	"github.com/ssistune/ssistune/internal/database"
)

// catalog is the SQL of one product.
type catalog struct {
	limitLockWaits  string
	tryLock, unlock func(job) string
	// kinds are in the order in which they can be dropped.
	kinds []kind
}

// kind is a kind of object that a load may create.
type kind struct {
	list, drop string
	// optional says that a server may not have the kind at all.
	optional bool
}

var catalogs = map[database.Product]catalog{
	database.PostgreSQL: {
		limitLockWaits: "SET lock_timeout = '20s'",
		tryLock:        func(j job) string { return fmt.Sprintf("SELECT pg_try_advisory_lock(%d)::text", j) },
		unlock:         func(j job) string { return fmt.Sprintf("SELECT pg_advisory_unlock(%d)", j) },
		kinds: []kind{{
			list: `SELECT relname::text FROM pg_catalog.pg_class WHERE relkind IN ('r', 'p') AND relname LIKE 'ssistune%' ` +
				`AND pg_table_is_visible(oid) AND pg_has_role(relowner, 'USAGE')`,
			// A partition goes with its table.
			drop: "DROP TABLE IF EXISTS ",
		}},
	},
	database.SQLServer: {
		limitLockWaits: "SET LOCK_TIMEOUT 20000",
		tryLock: func(j job) string {
			return fmt.Sprintf("DECLARE @r int; EXEC @r = sp_getapplock @Resource = N'%s', @LockMode = 'Exclusive', @LockOwner = 'Session', @LockTimeout = 0; "+
				"SELECT CASE WHEN @r >= 0 THEN N'true' ELSE N'false' END", j.prefix())
		},
		unlock: func(j job) string {
			return fmt.Sprintf("EXEC sp_releaseapplock @Resource = N'%s', @LockOwner = 'Session'", j.prefix())
		},
		kinds: []kind{
			{list: "SELECT name FROM sys.tables WHERE name LIKE N'ssistune%' AND schema_id = SCHEMA_ID()", drop: "DROP TABLE "},
			{list: "SELECT name FROM sys.partition_schemes WHERE name LIKE N'ssistune%'", drop: "DROP PARTITION SCHEME ", optional: true},
			{list: "SELECT name FROM sys.partition_functions WHERE name LIKE N'ssistune%'", drop: "DROP PARTITION FUNCTION ", optional: true},
		},
	},
}
