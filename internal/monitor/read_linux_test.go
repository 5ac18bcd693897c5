package monitor

import (
	"os"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"

	"github.com/ssistune/ssistune/internal/units"
)

func tree(files map[string]string) fstest.MapFS {
	root := fstest.MapFS{"proc/meminfo": {Data: []byte("MemTotal:       16777216 kB\nMemFree: 1 kB\nMemAvailable:    8388608 kB\n")}}
	for name, content := range files {
		root[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return root
}

const stat = "cpu  100 20 30 9000 7 5 5 11 0 0\ncpu0 90 20 20 4000 7 5 5 10 0 0\ncpu1 9 0 10 5000 0 0 0 1 0 0\nintr 1 2 3\n"

func TestEachByteIsCountedOnce(t *testing.T) {
	got := newKernel(tree(map[string]string{
		"proc/stat": stat, "proc/self/statm": "900 3 1", "proc/vmstat": "pswpin_other 9\npswpin 2\npswpout 3\n",
		"proc/diskstats": "7 0 loop0 1 0 50 0 1 0 50 0 0 9 0\n8 0 sda 1 0 2 0 1 0 4 0 0 30 0\n8 1 sda1 1 0 2 0 1 0 4 0 0 30 0\n" +
			"253 0 dm-0 1 0 2 0 1 0 4 0 0 30 0\n259 0 nvme0c0n1 1 0 2 0 1 0 4 0 0 30 0\n",
		"sys/block/loop0/size": "", "sys/block/dm-0/size": "", "sys/block/sda/device/model": "",
		"sys/block/nvme0c0n1/device/model": "", "sys/block/nvme0c0n1/hidden": "1\n",
		"proc/net/dev": "Inter-| Receive\n face |bytes\n lo: 9 0 0 0 0 0 0 0 9 0\n eth0:100 0 0 0 0 0 0 0 23 0\n" +
			" br0: 9 0 0 0 0 0 0 0 9 0\n vf0: 9 0 0 0 0 0 0 0 9 0\n",
		"sys/class/net/lo/mtu": "", "sys/class/net/br0/mtu": "", "sys/class/net/eth0/device/vendor": "",
		"sys/class/net/vf0/device/vendor": "", "sys/class/net/vf0/master/device/vendor": "",
	})).read()
	page := int64(os.Getpagesize())
	want := Reading{
		busy: new(1500 * time.Millisecond), stolen: new(110 * time.Millisecond),
		residentBytes: new(3 * page), availableBytes: new(int64(8 * units.GB)), pagedBytes: new(5 * page),
		disks: map[string]diskCounters{"sda": {1024, 2048, 30 * time.Millisecond}}, adapterBytes: map[string]int64{"eth0": 123},
	}
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(Reading{}, diskCounters{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestOnlyAllowedProcessorsCount(t *testing.T) {
	k := kernel{root: tree(map[string]string{"proc/stat": stat}), allowed: new(unix.CPUSet)}
	k.allowed.Set(1)
	if busy, stolen := k.processorTimes(); *busy != 19*userTick || *stolen != userTick {
		t.Errorf("busy %v and stolen %v", *busy, *stolen)
	}
}

func TestWithoutProcNothingIsKnown(t *testing.T) {
	r := newKernel(fstest.MapFS{}).read()
	if r.busy != nil || r.availableBytes != nil || r.residentBytes != nil || r.pagedBytes != nil || len(r.disks)+len(r.adapterBytes) > 0 {
		t.Errorf("read %+v", r)
	}
}

func TestContainerLimits(t *testing.T) {
	for name, c := range map[string]struct {
		files            map[string]string
		cores            float64
		limit, available int64
	}{
		"version 2, limited by a parent": {map[string]string{
			"proc/self/cgroup":          "0::/a/b\n",
			"sys/fs/cgroup/a/b/cpu.max": "400000 100000\n", "sys/fs/cgroup/a/b/memory.max": "max\n",
			"sys/fs/cgroup/a/cpu.max": "150000 100000\n", "sys/fs/cgroup/a/memory.max": "1000\n",
			"sys/fs/cgroup/a/memory.current": "900\n", "sys/fs/cgroup/a/memory.stat": "anon 600\ninactive_file 200\nactive_file 100\n",
		}, 1.5, 1000, 400},
		"version 1, seen from inside": {map[string]string{
			"proc/self/cgroup":                           "4:memory:/docker/x\n2:cpu,cpuacct:/docker/x\n",
			"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us": "50000\n", "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us": "100000\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "1000\n", "sys/fs/cgroup/memory/memory.usage_in_bytes": "900\n",
			"sys/fs/cgroup/memory/memory.stat": "inactive_file 1\ntotal_inactive_file 200\n",
		}, 0.5, 1000, 300},
		"no limits": {map[string]string{
			"proc/self/cgroup":                   "4:memory:/\n1:cpu:/\n0::/\n",
			"sys/fs/cgroup/cpu/cpu.cfs_quota_us": "-1\n", "sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000\n", "sys/fs/cgroup/cpu.max": "max 100000\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "9223372036854771712\n",
		}, 0, 0, 8 * units.GB},
	} {
		k := newKernel(tree(c.files))
		cores, _ := cpuQuota(k.root)
		if limit, _ := k.limitBytes(); cores != c.cores || limit != c.limit || *k.availableBytes() != c.available {
			t.Errorf("%s: %v cores, a limit of %d and %d available", name, cores, limit, *k.availableBytes())
		}
	}
}
