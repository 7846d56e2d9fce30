package daemon

import (
	"os"
	"testing"
	"testing/fstest"
)

func TestOnlyTheMachinesOwnBatteryCounts(t *testing.T) {
	for status, want := range map[string]bool{"Charging\n": false, "Discharging\n": true} {
		dir := t.TempDir()
		err := os.CopyFS(dir, fstest.MapFS{
			"BAT0/status": {Data: []byte(status)}, "mouse/status": {Data: []byte("Discharging\n")}, "mouse/scope": {Data: []byte("Device\n")},
		})
		if err != nil || discharging(dir) != want {
			t.Errorf("%q: want %v (%v)", status, want, err)
		}
	}
}
