package test

import (
	"os"
	"strings"
	"testing"
)

// testdata/record-N.db was written by a release with that version of the schema, and never changes.
func TestAReleasedRecordOpensWhole(t *testing.T) {
	t.Parallel()
	h := leaseHome(t)
	stored, err := os.ReadFile("testdata/record-1.db")
	must(t, err)
	h.write(strings.Replace(h.paths().State, "/state/", "/share/", 1)+"/ahem.db", string(stored))
	h.wantLog("9 vorp ship alpha", "0 vorp ship alpha --zibble", "0 echo é 世界")
	wantContains(t, h.log("lapsed")[0].Output, "on alpha has lapsed")
	term := h.open("bash", tap)
	term.run("vorp ship beta")
	wantEqual(t, term.fixNow().command(), "vorp ship beta --zibble")
}
