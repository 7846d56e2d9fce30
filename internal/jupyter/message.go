// Package jupyter runs ipykernel inside the sandbox, and talks to it over ZeroMQ on private ipc sockets.
package jupyter

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

const delimiter = "<IDS|MSG>"

// message holds the fields that are read, of every kind of message.
type message struct {
	kind, parent string
	content      struct {
		Name, Text string
		State      string `json:"execution_state"`
		Status     string
		Data       map[string]any
		Traceback  []string
		Payload    []payload
		ErrorName  string `json:"ename"`
		ErrorValue string `json:"evalue"`
	}
}

// payload comes with a reply: a page of help, or what the code has assigned.
type payload struct {
	Source, Text string
	Data         map[string]any
}

type header struct {
	ID       string `json:"msg_id"`
	Kind     string `json:"msg_type"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Version  string `json:"version"`
}

// signer holds a connection's key.
type signer string

func (key signer) sign(frames [][]byte) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	for _, frame := range frames {
		mac.Write(frame)
	}
	return fmt.Appendf(nil, "%x", mac.Sum(nil))
}

func (key signer) encode(kind string, content map[string]any) (id string, frames [][]byte) {
	id = rand.Text()
	// Both are plain data.
	head, _ := json.Marshal(header{id, kind, "ahem", "ahem", time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"), "5.3"})
	body, _ := json.Marshal(content)
	signed := [][]byte{head, []byte("{}"), []byte("{}"), body}
	return id, append([][]byte{[]byte(delimiter), key.sign(signed)}, signed...)
}

// decode refuses frames that are malformed or wrongly signed.
func (key signer) decode(frames [][]byte) (decoded message, ok bool) {
	at := slices.IndexFunc(frames, func(frame []byte) bool { return string(frame) == delimiter })
	if at < 0 || len(frames) < at+6 || !hmac.Equal(frames[at+1], key.sign(frames[at+2:at+6])) {
		return decoded, false
	}
	var head, parent header
	if json.Unmarshal(frames[at+2], &head) != nil || json.Unmarshal(frames[at+3], &parent) != nil {
		return decoded, false
	}
	// Another kind of message may use one of the names for another type, and the rest is still read.
	_ = json.Unmarshal(frames[at+5], &decoded.content)
	decoded.kind, decoded.parent = head.Kind, parent.ID
	return decoded, true
}
