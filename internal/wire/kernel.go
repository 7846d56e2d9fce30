package wire

import (
	"context"
	"encoding/json"
	"time"
)

// The operations on Python kernels.
const (
	// KernelRun is called through RunCode.
	KernelRun Op[Code, Ran] = "kernel-run"
	// KernelStop ends the named kernel, if there is one.
	KernelStop Op[string, Nothing] = "kernel-stop"
)

// Code is Python to run in a kernel. Pythons and Workspace say how to start one, should there be none of that name.
type Code struct {
	Kernel string        `json:"kernel"`
	Text   string        `json:"text"`
	Limit  time.Duration `json:"limit"`
	// Pythons holds the interpreters to try, in order.
	Pythons   []string  `json:"pythons"`
	Workspace Workspace `json:"workspace"`
	// Unfenced allows a kernel with no sandbox.
	Unfenced bool `json:"unfenced"`
}

// Workspace is a sandbox's. Writable also applies to a kernel that is already running in the same folder.
type Workspace struct {
	Dir      string
	Writable bool
	Output   string
	Path     string
	MemoryMB int
}

// Printed is one piece of what code put out. Only a picture has a caption, which gives the values in a chart.
type Printed struct {
	Stdout  string `json:"stdout,omitempty"`
	Stderr  string `json:"stderr,omitempty"`
	Picture string `json:"picture,omitempty"`
	Caption string `json:"caption,omitempty"`
}

// Failure is the exception that code ended with.
type Failure struct {
	Name      string `json:"name"`
	Value     string `json:"value"`
	Traceback string `json:"traceback"`
}

// Ran says how code ended, and in what kernel.
type Ran struct {
	// NoPython says that none of the interpreters has ipykernel, so nothing ran.
	NoPython bool     `json:"no_python"`
	Failure  *Failure `json:"failure"`
	// Assigned describes the last few variables that the code set.
	Assigned string `json:"assigned"`
	// Files holds those that were made or changed.
	Files     []string  `json:"files"`
	Workspace Workspace `json:"workspace"`
	// Started says that the kernel is new, and Lost names the variables that did not survive a change of its fence.
	Started bool     `json:"started"`
	Lost    []string `json:"lost"`
}

// RunCode passes on output as it comes. Unlike other calls it is never repeated, and hanging up interrupts the code.
func (c Client) RunCode(ctx context.Context, code Code, onPrinted func(Printed)) (Ran, error) {
	if _, err := Ping.Call(ctx, c, Nothing{}); err != nil {
		return Ran{}, err
	}
	c.Passive, c.Patience, c.onPrinted = true, 0, onPrinted
	return KernelRun.Call(ctx, c, code)
}

func (c Client) receive(decoder *json.Decoder) (Response, error) {
	for {
		var response Response
		if err := decoder.Decode(&response); err != nil || response.Printed == nil || c.onPrinted == nil {
			return response, err
		}
		c.onPrinted(*response.Printed)
	}
}
