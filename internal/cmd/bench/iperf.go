//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"net"
	"os/exec"
	"regexp"

	"github.com/ssistune/ssistune/advisor/result"
	"github.com/ssistune/ssistune/internal/units"
)

// iperf measures one connection on loopback as the probe does: at the receiver, and without the start.
func iperf(args ...string) func(*bench, *result.Host) (float64, error) {
	return func(*bench, *result.Host) (float64, error) {
		// iperf3 cannot choose a free port for itself.
		free, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			return 0, err
		}
		_ = free.Close()
		server := exec.Command("iperf3", "--server", "--one-off", "--forceflush", "--bind", "127.0.0.1", "--port", fmt.Sprint(free.Addr().(*net.TCPAddr).Port))
		port, stop, err := startServer(server, regexp.MustCompile(`listening on (\d+)`))
		if err != nil {
			return 0, err
		}
		defer stop()
		printed, err := output("iperf3", append([]string{"--client", "127.0.0.1", "--port", port, "--omit", "1", "--time", "1", "--json"}, args...)...)
		if err != nil {
			return 0, err
		}
		var report struct {
			End struct {
				Received struct {
					BitsPerSecond float64 `json:"bits_per_second"`
				} `json:"sum_received"`
			}
		}
		err = json.Unmarshal(printed, &report)
		return report.End.Received.BitsPerSecond / 8 / units.MB, err
	}
}
