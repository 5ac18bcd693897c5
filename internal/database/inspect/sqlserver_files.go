package inspect

import (
	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/units"
)

const pageBytes = 8 * units.KB

// Files of type 0 hold rows and those of type 1 the log. The others are for FILESTREAM and full text.
var sqlServerFiles = reading[result.Server]{
	name: "files", take: takeFiles,
	query: query{
		columns: []column{
			{"name", "f.name"}, {"type", "f.type"}, {"pages", "f.size"}, {"used", "FILEPROPERTY(f.name, 'SpaceUsed')"}, {"most", "f.max_size"},
			{"growth", "f.growth"}, {"percent", "f.is_percent_growth"}, {"default", "g.is_default"},
		},
		from: "FROM sys.database_files AS f LEFT JOIN sys.filegroups AS g ON g.data_space_id = f.data_space_id WHERE f.type IN (0, 1) AND f.state = 0",
	},
}

func takeFiles(s *result.Server, rows []row) {
	for _, r := range rows {
		file := result.DatabaseFile{Name: r["name"], Log: r.is("type"), OtherFilegroup: r["default"] == "0", Bytes: r.number("pages") * pageBytes}
		if used := r.optional("used"); used != nil {
			file.FreeBytes = new(max(file.Bytes-*used*pageBytes, 0))
		}
		switch growth, most := r.number("growth"), r.number("most"); {
		case growth == 0 || most == 0:
			file.MaxBytes = file.Bytes
		case r.is("percent"):
			file.GrowthPercent, file.MaxBytes = int(growth), max(most, 0)*pageBytes
		default:
			file.GrowthBytes, file.MaxBytes = growth*pageBytes, max(most, 0)*pageBytes
		}
		s.Files = append(s.Files, file)
	}
}

var sqlServerVolumes = reading[result.Server]{
	name: "free space on volumes", grant: viewState, when: func(s *result.Server) bool { return hasFiles(s) && !s.Azure },
	query: query{
		columns: []column{{"name", "f.name"}, {"volume", "v.volume_mount_point"}, {"free", "v.available_bytes"}},
		from:    "FROM sys.database_files AS f CROSS APPLY sys.dm_os_volume_stats(DB_ID(), f.file_id) AS v WHERE f.type IN (0, 1)",
	},
	take: forFiles(func(file *result.DatabaseFile, r row) {
		file.Volume, file.VolumeFreeBytes = r["volume"], r.optional("free")
	}),
}

const fileStats = "FROM sys.dm_io_virtual_file_stats(DB_ID(), NULL) AS s JOIN sys.database_files AS f ON f.file_id = s.file_id"

var sqlServerLatency = reading[result.Server]{
	name: "file latency", grant: viewState, when: hasFiles,
	query: query{
		columns: []column{{"name", "f.name"}, {"reads", "s.num_of_reads"}, {"read_ms", "s.io_stall_read_ms"}, {"writes", "s.num_of_writes"}, {"write_ms", "s.io_stall_write_ms"}},
		from:    fileStats,
	},
	take: forFiles(func(file *result.DatabaseFile, r row) {
		file.Reads, file.Writes = operations(r.number("reads"), r.number("read_ms")), operations(r.number("writes"), r.number("write_ms"))
	}),
}

func operations(count, milliseconds int64) *result.Operations {
	if count <= 0 {
		return nil
	}
	return &result.Operations{Count: count, MeanSeconds: float64(milliseconds) / 1000 / float64(count)}
}

// forFiles hands each row to the file that it names.
func forFiles(take func(*result.DatabaseFile, row)) func(*result.Server, []row) {
	return func(s *result.Server, rows []row) {
		files := map[string]*result.DatabaseFile{}
		for i := range s.Files {
			files[s.Files[i].Name] = &s.Files[i]
		}
		for _, r := range rows {
			if file := files[r["name"]]; file != nil {
				take(file, r)
			}
		}
	}
}

func hasFiles(s *result.Server) bool { return len(s.Files) > 0 }
