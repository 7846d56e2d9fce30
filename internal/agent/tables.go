package agent

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ahem/internal/check"
)

// maxPreamble is how far down a header is looked for.
const maxPreamble = 10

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
	text, encoding, whole := sampleOf(path)
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	t := &table{name: filepath.Base(path), separator: separatorOf(text)}
	if encoding != "" {
		t.need("encoding=%q", encoding)
	}
	if t.separator != ',' {
		t.need("sep=%q", string(t.separator))
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = t.separator, -1, true
	var lines []int
	for row, err := reader.Read(); err == nil; row, err = reader.Read() {
		line, _ := reader.FieldPos(0)
		t.rows, lines = append(t.rows, row), append(lines, line)
	}
	if first := headerIndex(t.rows); first > 0 {
		t.rows = t.rows[first:]
		t.need("skiprows=%d", lines[first]-1)
	}
	if last := len(t.rows) - 1; whole && last > 1 && isTotal(t.rows[last]) {
		t.rows = t.rows[:last]
		t.need("nrows=%d", last-1)
	}
	if len(t.rows) > 1 {
		t.inferTypes()
	}
	return t
}

func filled(row []string) []string {
	return slices.DeleteFunc(slices.Clone(row), func(cell string) bool { return strings.TrimSpace(cell) == "" })
}

// headerIndex passes over a title or notes: rows of one or two cells, above a wider one that holds only names.
func headerIndex(rows [][]string) int {
	widest := 0
	for _, row := range rows {
		widest = max(widest, len(filled(row)))
	}
	for i, row := range rows[:min(len(rows), maxPreamble)] {
		if names := filled(row); len(names) == widest && !slices.ContainsFunc(names, func(name string) bool { return strings.ContainsAny(name[:1], "-0123456789") }) {
			return i
		} else if len(names) > 2 || len(names) == widest {
			break
		}
	}
	return 0
}

// isTotal knows a last row that would count everything twice.
func isTotal(row []string) bool {
	cells := filled(row)
	return len(cells) > 1 && slices.Contains([]string{"total", "totals", "grand total", "sum", "合计", "总计"}, strings.ToLower(strings.Trim(cells[0], " :")))
}

func (t *table) need(format string, values ...any) {
	t.arguments = append(t.arguments, fmt.Sprintf(format, values...))
}

func (t *table) header() []string { return t.rows[0][:min(len(t.rows[0]), maxColumns)] }

func (t *table) inferTypes() {
	var missing, dates, formats, marks []string
	for i, name := range t.header() {
		switch c := t.column(i); {
		case name == "" || slices.Index(t.header(), name) < i: // pandas renames it
		case c.holdsNumbers():
			if marks = append(marks, c.marks...); len(c.texts) > 0 {
				missing = append(missing, fmt.Sprintf("%q: [%s]", name, strings.Join(quoted(distinct(c.texts)), ", ")))
			}
		default:
			if format := c.dateFormat(); format != "" {
				dates, formats = append(dates, name), append(formats, format)
			}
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
	if len(distinct(formats)) == 1 {
		t.need("parse_dates=[%s], date_format=%q", strings.Join(quoted(dates), ", "), formats[0])
	} else if len(dates) > 0 {
		for i, name := range dates {
			formats[i] = fmt.Sprintf("%q: %q", name, formats[i])
		}
		t.need("parse_dates=[%s], date_format={%s}", strings.Join(quoted(dates), ", "), strings.Join(formats, ", "))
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

// NamedTable is the one table that a task names. It is empty if there is none, or several.
type NamedTable struct {
	// Loader is pandas code that reads it, and Groups holds the values by which its rows fall into groups.
	Loader string
	Groups []string
}

// TableOf looks for a task's table in a folder.
func TableOf(dir, task string) (named NamedTable) {
	entries, _ := os.ReadDir(dir)
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return !mentions(task, entry.Name()) || !isTable(entry.Name()) })
	if len(entries) != 1 || !entries[0].Type().IsRegular() || check.HoldsSecrets(filepath.Join(dir, entries[0].Name())) {
		return named
	}
	t := readTable(filepath.Join(dir, entries[0].Name()))
	if len(t.rows) < 2 {
		return named
	}
	named.Loader = "df = " + t.reading() + "\n"
	for i := range t.header() {
		named.Groups = append(named.Groups, t.column(i).groups()...)
	}
	return named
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

// separatorOf prefers the mark that is on the most lines, since a decimal comma is not in the header.
func separatorOf(text string) rune {
	lines := strings.SplitN(text, "\n", 3*maxPreamble+1)
	spread := func(mark rune) (count int) {
		for _, line := range lines[:min(len(lines), 3*maxPreamble)] {
			if strings.ContainsRune(line, mark) {
				count++
			}
		}
		return count
	}
	return slices.MaxFunc([]rune(",;\t|"), func(a, b rune) int {
		return cmp.Or(spread(a)-spread(b), strings.Count(lines[0], string(a))-strings.Count(lines[0], string(b)))
	})
}
