package agent

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"ahem/internal/check"
	"ahem/internal/redact"
	"ahem/internal/termtext"
)

const (
	maxListed    = 30
	maxDescribed = 3
	maxColumns   = 15
	maxGroups    = 12
	sampleBytes  = 256 << 10
)

// DescribeFiles lists a folder, with the files that the task names first, and says how to read them.
func DescribeFiles(dir, task string) string {
	entries, _ := os.ReadDir(dir)
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return entry.Name()[0] == '.' })
	var named, others []os.DirEntry
	for _, entry := range entries {
		if strings.Contains(task, entry.Name()) {
			named = append(named, entry)
		} else {
			others = append(others, entry)
		}
	}
	var names, notes []string
	for i, entry := range append(named, others...)[:min(len(entries), maxListed)] {
		if names = append(names, entry.Name()); entry.IsDir() {
			names[i] += "/"
		}
		path := filepath.Join(dir, entry.Name())
		switch {
		case !entry.Type().IsRegular() || len(notes) == maxDescribed || check.HoldsSecrets(path):
		case isTable(path) && (i < len(named) || len(named) == 0):
			notes = append(notes, describeTable(path))
		case i < len(named):
			notes = append(notes, describeText(path))
		}
	}
	if more := len(entries) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(append([]string{"Files here: " + strings.Join(names, ", ")}, notes...), "\n")
}

func describeText(path string) string {
	text, _ := sampleOf(path)
	if strings.ContainsRune(text, 0) {
		return filepath.Base(path) + " is not text."
	}
	lines := strings.SplitN(text, "\n", 4)
	return filepath.Base(path) + " begins:\n" + headAndTail(redact.String(termtext.Bound(strings.Join(lines[:min(len(lines), 3)], "\n"))), 300) + "\n..."
}

func sampleOf(path string) (text, encoding string) {
	file, err := os.Open(path)
	if err != nil {
		return "", ""
	}
	defer file.Close()
	sample, _ := io.ReadAll(io.LimitReader(file, sampleBytes))
	if len(sample) == sampleBytes {
		sample = sample[:bytes.LastIndexByte(sample, '\n')+1]
	}
	return decode(sample)
}

// decode names the encoding as Python does, unless it is UTF-8. The model cannot guess it from an error.
func decode(data []byte) (text, encoding string) {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")):
		data, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(data)
		return string(data), "utf-16"
	case utf8.Valid(data):
		return strings.TrimPrefix(string(data), "\ufeff"), ""
	}
	// Chinese has its high bytes in runs, where a western language has them alone.
	high, inRuns := 0, 0
	for i, b := range data[1:] {
		if b >= 0x80 {
			if high++; data[i] >= 0x80 {
				inRuns++
			}
		}
	}
	if chinese, _ := simplifiedchinese.GB18030.NewDecoder().Bytes(data); inRuns*5 >= high*2 && !bytes.ContainsRune(chinese, utf8.RuneError) {
		return string(chinese), "gb18030"
	}
	data, _ = charmap.Windows1252.NewDecoder().Bytes(data)
	return string(data), "cp1252"
}
