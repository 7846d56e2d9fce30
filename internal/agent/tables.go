package agent

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ahem/internal/check"
)

// table is a sample of a CSV file, with the arguments that pandas needs to read each column as what it is.
type table struct {
	name      string
	separator rune
	rows      [][]string
	arguments []string
	// commasAreText is for a file that uses both decimal marks.
	commasAreText bool
}

// readTable has no rows for a file that it cannot make out.
func readTable(path string) *table {
	text, encoding := sampleOf(path)
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separatorOf(text), -1, true
	t := &table{name: filepath.Base(path), separator: reader.Comma}
	if t.rows, _ = reader.ReadAll(); encoding != "" {
		t.need("encoding=%q", encoding)
	}
	if reader.Comma != ',' {
		t.need("sep=%q", string(reader.Comma))
	}
	if len(t.rows) > 1 {
		t.inferTypes()
	}
	return t
}

func (t *table) need(format string, values ...any) {
	t.arguments = append(t.arguments, fmt.Sprintf(format, values...))
}

func (t *table) header() []string { return t.rows[0][:min(len(t.rows[0]), maxColumns)] }

func (t *table) inferTypes() {
	var missing, dates, marks []string
	for i, name := range t.header() {
		switch c := t.column(i); {
		case name == "" || slices.Index(t.header(), name) < i: // pandas renames it
		case c.holdsNumbers():
			if marks = append(marks, c.marks...); len(c.texts) > 0 {
				missing = append(missing, fmt.Sprintf("%q: [%s]", name, strings.Join(quoted(distinct(c.texts)), ", ")))
			}
		case c.holdsDates():
			dates = append(dates, name)
		}
	}
	if marks = distinct(marks); len(marks) > 1 && !t.commasAreText {
		t.commasAreText = true
		t.inferTypes()
		return
	} else if len(marks) == 1 && marks[0] != decimalPoint {
		t.need("%s", marks[0])
	}
	if len(missing) > 0 {
		t.need("na_values={%s}", strings.Join(missing, ", "))
	}
	if len(dates) > 0 {
		t.need(`parse_dates=[%s], date_format="mixed"`, strings.Join(quoted(dates), ", "))
	}
}

// reading is the call that loads the table.
func (t *table) reading() string {
	return "pd.read_csv(" + strings.Join(append(quoted([]string{t.name}), t.arguments...), ", ") + ")"
}

func (t *table) describe() string {
	if len(t.rows) < 2 {
		return t.name + " has no rows."
	}
	description := t.reading() + " gives these columns:"
	for i, name := range t.header() {
		description += fmt.Sprintf("\n- %q: %s", name, t.column(i).describe())
	}
	return description
}

// Loader returns pandas code that reads the one table which the task names, or nothing.
func Loader(dir, task string) string {
	entries, _ := os.ReadDir(dir)
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return !mentions(task, entry.Name()) || !isTable(entry.Name()) })
	if len(entries) != 1 || !entries[0].Type().IsRegular() || check.HoldsSecrets(filepath.Join(dir, entries[0].Name())) {
		return ""
	}
	t := readTable(filepath.Join(dir, entries[0].Name()))
	if len(t.rows) < 2 {
		return ""
	}
	return "df = " + t.reading() + "\n"
}

func quoted(texts []string) (all []string) {
	for _, text := range texts {
		all = append(all, strconv.Quote(text))
	}
	return all
}

func isTable(name string) bool {
	return slices.Contains([]string{".csv", ".tsv"}, strings.ToLower(filepath.Ext(name)))
}

func separatorOf(text string) rune {
	header, _, _ := strings.Cut(text, "\n")
	return slices.MaxFunc([]rune(",;\t|"), func(a, b rune) int { return strings.Count(header, string(a)) - strings.Count(header, string(b)) })
}
