package sarif

import (
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"
)

var (
	driveLetter   = regexp.MustCompile(`^[A-Za-z]:/`)
	archiveMember = regexp.MustCompile(`(?i)^(.*\.ispac)!(.+)$`)
)

func isAbsolute(file string) bool {
	return strings.HasPrefix(file, "/") || driveLetter.MatchString(file)
}

// locate points at a line of a file. No viewer opens an archive, so for a member of one it points at the
// archive, and returns the place within it in words.
func locate(file string, line int) (place location, inside string) {
	if file == "" {
		return place, ""
	}
	physical := &place.PhysicalLocation
	if parts := archiveMember.FindStringSubmatch(file); parts != nil {
		if file, inside = parts[1], parts[2]; line > 0 {
			inside += fmt.Sprint(":", line)
		}
	} else {
		physical.Region.StartLine = max(line, 0)
	}
	var address url.URL
	switch file = strings.ReplaceAll(file, `\`, "/"); {
	case strings.HasPrefix(file, "//"):
		server, share, _ := strings.Cut(file[2:], "/")
		address = url.URL{Scheme: "file", Host: server, Path: path.Join("/", share)}
	case isAbsolute(file):
		address = url.URL{Scheme: "file", Path: path.Join("/", file)}
	default:
		address.Path, physical.ArtifactLocation.URIBaseID = path.Clean(file), "%SRCROOT%"
	}
	physical.ArtifactLocation.URI = address.String()
	return place, inside
}
