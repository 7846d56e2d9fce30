package agent

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"ahem/internal/check"
)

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
		} else if len(numbers) == 0 && areDates(texts) {
			code += fmt.Sprintf("df[%[1]q] = pd.to_datetime(df[%[1]q], format=\"mixed\")\n", name)
		}
	}
	return code
}

// areDates knows only the forms in which the day cannot be taken for the month.
func areDates(values []string) bool {
	layouts := []string{"2006-1-2", "2006/1/2", time.DateTime, "Jan 2 2006", "January 2 2006", "2 Jan 2006", "2 January 2006", "2-Jan-2006"}
	return len(values) > 0 && !slices.ContainsFunc(values, func(value string) bool {
		return !slices.ContainsFunc(layouts, func(layout string) bool {
			_, err := time.Parse(layout, strings.ReplaceAll(strings.TrimSpace(value), ",", ""))
			return err == nil
		})
	})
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
