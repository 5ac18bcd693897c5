package inspect_test

import (
	"testing"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/database/inspect"
)

func TestRoom(t *testing.T) {
	file := func(volume string, most int64, volumeFree *int64) result.DatabaseFile {
		return result.DatabaseFile{Bytes: 100, FreeBytes: new(int64(10)), MaxBytes: most, Volume: volume, VolumeFreeBytes: volumeFree}
	}
	thousand := new(int64(1000))
	for name, c := range map[string]struct {
		files []result.DatabaseFile
		bytes int64
		known bool
	}{
		"no files":             {nil, 0, false},
		"one volume, shared":   {[]result.DatabaseFile{file("D", 0, thousand), file("D", 0, thousand)}, 1020, true},
		"two volumes":          {[]result.DatabaseFile{file("D", 0, thousand), file("E", 0, thousand)}, 2020, true},
		"a limit":              {[]result.DatabaseFile{file("D", 150, thousand)}, 60, true},
		"no growth":            {[]result.DatabaseFile{file("D", 100, nil)}, 10, true},
		"an unreadable volume": {[]result.DatabaseFile{file("D", 150, nil)}, 10, false},
		"files for others":     {[]result.DatabaseFile{file("D", 100, nil), {Log: true, FreeBytes: thousand}, {OtherFilegroup: true, FreeBytes: thousand}}, 10, true},
	} {
		if bytes, known := inspect.DataRoom(&result.Server{Product: result.SQLServer, Files: c.files}); bytes != c.bytes || known != c.known {
			t.Errorf("%s: got %d, %v", name, bytes, known)
		}
	}
}
