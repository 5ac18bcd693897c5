package system

import (
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/ssistune/ssistune/advisor/result"
)

// kernel reads /proc and /sys, or a recording of them.
type kernel struct{ root fs.FS }

var thisKernel = kernel{os.DirFS("/")}

func describeCPU(cpu *result.CPU)             { thisKernel.describeCPU(cpu) }
func describePower(power *result.Power) error { return thisKernel.describePower(power) }
func listAdapters() ([]result.Adapter, error) { return thisKernel.listAdapters() }
func listProcesses() (map[int]process, error) { return thisKernel.listProcesses() }

// text returns "" for a file that cannot be read.
func (k kernel) text(name string) string {
	content, _ := fs.ReadFile(k.root, name)
	return strings.TrimSpace(string(content))
}

// number returns 0 for a file that holds none.
func (k kernel) number(name string) int64 { return parseNumber(k.text(name)) }

func (k kernel) matches(pattern string) []string {
	names, _ := fs.Glob(k.root, pattern)
	return names
}

func (k kernel) has(name string) bool {
	_, err := fs.Stat(k.root, name)
	return err == nil
}

func parseNumber(digits string) int64 {
	n, _ := strconv.ParseInt(digits, 10, 64)
	return n
}
