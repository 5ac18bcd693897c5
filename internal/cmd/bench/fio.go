//go:build linux

package main

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/units"
)

const fioFile = "fio.dat"

type fioDirection struct {
	BytesPerSecond float64 `json:"bw_bytes"`
	Latency        struct {
		Percentile map[string]float64
	} `json:"clat_ns"`
}

type fioJob struct{ Read, Write fioDirection }

// transfer has fio use the profile's block size and depth. It keeps its queue full with asynchronous calls,
// so it also checks that the probe's threads do as well.
func transfer(name, mode string, of func(result.Disk) *result.Transfer) reading {
	return reading{
		name: name, unit: "MB/s",
		ours: func(host *result.Host) float64 { return float64(of(host.Disks[0]).BytesPerSecond) / units.MB },
		theirs: func(b *bench, like *result.Host) (float64, error) {
			t := of(like.Disks[0])
			job, err := b.fio(like, "--rw="+mode, fmt.Sprint("--bs=", t.BlockBytes), fmt.Sprint("--iodepth=", t.QueueDepth),
				"--ioengine=libaio", "--norandommap", "--time_based", "--runtime=1")
			return (job.Read.BytesPerSecond + job.Write.BytesPerSecond) / units.MB, err
		},
	}
}

func (b *bench) fioFlush(like *result.Host) (microseconds float64, err error) {
	job, err := b.fio(like, "--rw=write", "--bs=4k", "--sync=dsync", "--time_based", "--runtime=1")
	return job.Write.Latency.Percentile["50.000000"] / 1000, err
}

// fioFill writes every block of a file as large as the profile's.
func (b *bench) fioFill(like *result.Host) error {
	_, err := b.fio(like, "--rw=write", "--bs=1m", "--fallocate=none", "--end_fsync=1")
	return err
}

func (b *bench) fio(like *result.Host, args ...string) (fioJob, error) {
	printed, err := output("fio", append([]string{
		"--name=reference", "--output-format=json", "--direct=1", "--filename=" + b.dir.Path(fioFile), fmt.Sprint("--size=", like.Disks[0].FileBytes),
	}, args...)...)
	if err != nil {
		return fioJob{}, err
	}
	var report struct{ Jobs [1]fioJob }
	if err := json.Unmarshal(printed, &report); err != nil {
		return fioJob{}, errors.Join(err, fmt.Errorf("fio printed: %s", printed))
	}
	return report.Jobs[0], nil
}
