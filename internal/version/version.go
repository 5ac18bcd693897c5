// Package version tells which build of ssistune is running.
package version

import "runtime/debug"

const module = "github.com/ssistune/ssistune"

// String returns the version that the Go tool stamped on the module, or "(devel)".
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module && m.Version != "" {
				return m.Version
			}
		}
	}
	return "(devel)"
}
