package near

import (
	"strings"
	"testing"
)

func TestOne(t *testing.T) {
	words := strings.Fields("git grep gzip cat cut ls status stash README.md report-1.csv --dry-run install")
	for typed, want := range map[string]string{
		"gti": "git", "grpe": "grep", "sl": "ls", "statsu": "status", "readme.md": "README.md", "--dryrun": "--dry-run",
		"isntall": "install", "instal": "install", "cot": "", "lx": "", "report-2.csv": "", "git": "", "start": "",
	} {
		if got, _ := One(typed, words); got != want {
			t.Errorf("%s gave %q, want %q", typed, got, want)
		}
	}
}
