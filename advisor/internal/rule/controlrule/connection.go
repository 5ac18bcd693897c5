package controlrule

import (
	"fmt"
	"regexp"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

const (
	defaultPacketBytes = 4096
	// Larger packets do not fit a TLS record. MARS takes a little more of it.
	encryptedPacketBytes, encryptedMARSPacketBytes = 16_383, 16_368
	mostPacketBytes                                = 32_767
)

var usesMARS = regexp.MustCompile(`(?i)(MARS[ _]?Connection|MultipleActiveResultSets)\s*=\s*(true|yes)`)

// packetLimit is the largest packet that works if the connection is encrypted.
func packetLimit(c *model.Connection) int {
	if usesMARS.MatchString(c.ConnectionString) {
		return encryptedMARSPacketBytes
	}
	return encryptedPacketBytes
}

// packetSizeKnown is false for ODBC, which takes no packet size from a connection string.
func packetSizeKnown(pass *rule.Pass, c *model.Connection) bool {
	return isSQLServer(c) && c.Kind != model.ODBCConnection && !c.Overridden(model.ConnectionString) && !pass.Package.HasOpaqueConfiguration()
}

// findingOnConnection starts one in the file that defines the connection. For that of a project to be
// reported once, the message must be the same for every package.
func findingOnConnection(c *model.Connection, format string, args ...any) rule.Finding {
	return rule.Finding{Location: c.Location, Object: c.RefID, Line: c.LineOf(model.ConnectionString), Message: fmt.Sprintf(format, args...)}
}

// carrier is a connection with the sources, Lookups and destinations that move rows through it.
type carrier struct {
	*model.Connection
	nodes []*plan.Node
	// large is set if one of them is in a flow that is set up for many rows.
	large bool
}

func carriers(pass *rule.Pass) []*carrier {
	var all []*carrier
	byName := map[string]*carrier{}
	for _, flow := range pass.Flows {
		for _, node := range flow.Nodes {
			name := connectionOf(node)
			if byName[name] == nil {
				connection := pass.Package.Connection(name)
				if connection == nil {
					continue
				}
				byName[name] = &carrier{Connection: connection}
				all = append(all, byName[name])
			}
			c := byName[name]
			c.nodes, c.large = append(c.nodes, node), c.large || flow.HasLargeBuffers()
		}
	}
	return all
}
