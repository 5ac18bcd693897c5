package chrono

import (
	"testing"
	"time"
)

func TestEveryDayAgreesWithPackageTime(t *testing.T) {
	var ticks int64
	for day := time.Date(1, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() <= 9999; day, ticks = day.Add(24*time.Hour), ticks+Day {
		year, month, dayOfMonth := day.Date()
		if got, exists := Date(year, int(month), dayOfMonth); got != ticks || !exists {
			t.Fatalf("Date(%v) = %d, %v; want %d", day, got, exists, ticks)
		}
		if y, m, d := Civil(ticks + Day - 1); y != year || m != int(month) || d != dayOfMonth {
			t.Fatalf("Civil at the end of %v = %d-%d-%d", day, y, m, d)
		}
	}
	if ticks != End {
		t.Errorf("End = %d, want %d", End, ticks)
	}
}

func TestDatesThatDoNotExist(t *testing.T) {
	for _, d := range [][3]int{{0, 1, 1}, {10000, 1, 1}, {2024, 0, 1}, {2024, 13, 1}, {2024, 1, 0}, {2024, 1, 32}, {2024, 4, 31}, {2024, 2, 30}, {2023, 2, 29}, {1900, 2, 29}} {
		if _, exists := Date(d[0], d[1], d[2]); exists {
			t.Errorf("%v exists", d)
		}
	}
}

func TestFromTimeReadsTheWallClock(t *testing.T) {
	got := FromTime(time.Date(1, 1, 2, 3, 4, 5, 600, time.FixedZone("", 7200)))
	if want := Day + 3*Hour + 4*Minute + 5*Second + 6; got != want {
		t.Errorf("got %d, want %d", got, want)
	}
}
