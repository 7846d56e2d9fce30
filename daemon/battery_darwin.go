package daemon

import (
	"bytes"
	"os/exec"
)

func onBattery() bool {
	out, _ := exec.Command("/usr/bin/pmset", "-g", "batt").Output()
	return bytes.Contains(out, []byte("'Battery Power'"))
}
