package hostrule

import (
	"slices"
	"strings"
	"testing"

	"github.com/ssistune/ssistune/advisor/result"
)

func moments(n int, others, stolen float64) []result.Moment {
	return slices.Repeat([]result.Moment{{Usage: result.Usage{OwnCores: new(1.0), OtherCores: &others, StolenCores: &stolen}}}, n)
}

func TestAJobIsJudgedByItsTimeline(t *testing.T) {
	for _, test := range []struct {
		name           string
		others, steal  float64
		timeline       []result.Moment
		want           []string
		firstOneStates string
	}{
		{"busy only before the job", 4, 0.3, moments(8, 0.1, 0), nil, ""},
		{"a short burst", 0, 0, append(moments(7, 0, 0), moments(1, 3, 0)...), nil, ""},
		{"busy only during the job", 0, 0, moments(8, 3, 0), []string{"busy-host"}, "3.0 of 4 processors busy. That is the mean over this job"},
		{"time stolen during the job", 0, 0, moments(8, 0, 0.25), []string{"stolen-time"}, "withheld 20%"},
		{"a job too short to tell", 4, 0, moments(1, 0, 0), []string{"busy-host"}, "chiefly backup"},
	} {
		host := &result.Host{CPU: result.CPU{
			LogicalCores: 4, OtherCores: &test.others, Steal: &test.steal, Neighbours: []result.Process{{Name: "backup", Cores: new(4.0)}},
		}}
		got := CheckThroughout(host, test.timeline)
		if !slices.Equal(ids(got), test.want) || len(got) > 0 && !strings.Contains(got[0].Message, test.firstOneStates) {
			t.Errorf("%s: found %+v", test.name, got)
		}
		if *host.CPU.OtherCores != test.others || host.CPU.Neighbours[0].Cores == nil {
			t.Errorf("%s: the profile's own readings changed", test.name)
		}
	}
}
