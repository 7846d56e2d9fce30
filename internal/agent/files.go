package agent

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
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

func describeTable(path string) string {
	rows, options := readTable(path)
	description := filepath.Base(path)
	if len(options) > 0 {
		description += " needs " + strings.Join(options, ", ") + ", and"
	}
	if len(rows) < 2 {
		return description + " has no rows."
	}
	description += " has these columns:"
	for column, name := range rows[0][:min(len(rows[0]), maxColumns)] {
		description += fmt.Sprintf("\n- %q: %s", name, describeColumn(rows[1:], column))
	}
	return description
}

// Loader returns pandas code that reads the one table which the task names, or nothing.
func Loader(dir, task string) string {
	entries, _ := os.ReadDir(dir)
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return !strings.Contains(task, entry.Name()) })
	if len(entries) != 1 || !entries[0].Type().IsRegular() || !isTable(entries[0].Name()) || check.HoldsSecrets(filepath.Join(dir, entries[0].Name())) {
		return ""
	}
	rows, options := readTable(filepath.Join(dir, entries[0].Name()))
	if len(rows) < 2 {
		return ""
	}
	code := "import pandas as pd\ndf = pd.read_csv(" + strings.Join(append([]string{strconv.Quote(entries[0].Name())}, options...), ", ") + ")\n"
	for column, name := range rows[0][:min(len(rows[0]), maxColumns)] {
		numbers, texts := valuesOf(rows[1:], column)
		// A value with a digit in it, such as 1,200, may be a number that this would lose.
		if len(texts) > 0 && len(numbers) > len(texts) && !strings.ContainsAny(strings.Join(texts, ""), "0123456789") {
			code += fmt.Sprintf("df[%[1]q] = pd.to_numeric(df[%[1]q], errors=\"coerce\")\n", name)
		}
	}
	return code
}

func isTable(name string) bool {
	return slices.Contains([]string{".csv", ".tsv"}, strings.ToLower(filepath.Ext(name)))
}

// readTable also gives the arguments that pandas needs for it.
func readTable(path string) (rows [][]string, options []string) {
	text, encoding := sampleOf(path)
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separatorOf(text), -1, true
	rows, _ = reader.ReadAll()
	if encoding != "" {
		options = append(options, fmt.Sprintf("encoding=%q", encoding))
	}
	if reader.Comma != ',' {
		options = append(options, fmt.Sprintf("sep=%q", string(reader.Comma)))
	}
	return rows, options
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

func separatorOf(text string) rune {
	header, _, _ := strings.Cut(text, "\n")
	return slices.MaxFunc([]rune(",;\t|"), func(a, b rune) int { return strings.Count(header, string(a)) - strings.Count(header, string(b)) })
}

func valuesOf(rows [][]string, column int) (numbers, texts []string) {
	for _, row := range rows {
		if column >= len(row) || strings.TrimSpace(row[column]) == "" {
			continue
		} else if _, err := strconv.ParseFloat(strings.TrimSpace(row[column]), 64); err == nil {
			numbers = append(numbers, row[column])
		} else {
			texts = append(texts, row[column])
		}
	}
	return numbers, texts
}

// describeColumn points out the odd values in a column of numbers, which make a library take all of it for text.
func describeColumn(rows [][]string, column int) string {
	numbers, texts := valuesOf(rows, column)
	switch {
	case len(numbers)+len(texts) == 0:
		return "empty"
	case len(texts) == 0:
		return "numbers"
	case len(numbers) > len(texts):
		return fmt.Sprintf("numbers mixed with text such as %.30q; needs pd.to_numeric with errors=\"coerce\"", texts[0])
	}
	if distinct := len(slices.Compact(slices.Sorted(slices.Values(texts)))); distinct < len(texts) && distinct <= maxGroups {
		return fmt.Sprintf("%d groups, such as %.30q", distinct, texts[0])
	}
	return fmt.Sprintf("text such as %.30q", texts[0])
}
