package agent

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"ahem/internal/redact"
)

// maxStrayWords is how many different words a column of numbers may use for a missing value.
const maxStrayWords = 5

// decimalPoint is what pandas assumes.
const decimalPoint = `decimal="."`

// column is the values of one that are not empty.
type column struct {
	numbers int
	// marks holds, for each number whose marks could be misread, the argument by which pandas reads it.
	marks []string
	texts []string
}

var commaForms = sync.OnceValues(func() (grouped, decimal *regexp.Regexp) {
	return regexp.MustCompile(`^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$`), regexp.MustCompile(`^-?\d+,\d+$`)
})

func (t *table) column(index int) (c column) {
	grouped, decimal := commaForms()
	// A file that has another separator is likely to come from where the comma is the decimal mark.
	commaSeparated := t.separator == ','
	for _, row := range t.rows[1:] {
		if index >= len(row) {
			continue
		}
		value := strings.TrimSpace(row[index])
		switch _, err := strconv.ParseFloat(value, 64); {
		case value == "":
			continue
		case err == nil && strings.Contains(value, ".") && !commaSeparated:
			c.marks = append(c.marks, decimalPoint)
		case err == nil:
		case commaSeparated && grouped.MatchString(value):
			c.marks = append(c.marks, `thousands=","`)
		case !commaSeparated && !t.commasAreText && decimal.MatchString(value):
			c.marks = append(c.marks, `decimal=","`)
		default:
			c.texts = append(c.texts, row[index])
			continue
		}
		c.numbers++
	}
	return c
}

// holdsNumbers allows a few stray words, and a spreadsheet's errors. Any other with a digit in it, such as $5, may be a
// number that would be lost.
func (c column) holdsNumbers() bool {
	return c.numbers > len(c.texts) && len(distinct(c.texts)) <= maxStrayWords &&
		!slices.ContainsFunc(c.texts, func(text string) bool { return text != "#DIV/0!" && strings.ContainsFunc(text, unicode.IsDigit) })
}

// dateFormat is that of pandas, or nothing if the values are not dates, or could have their day and month either way.
func (c column) dateFormat() string {
	if c.numbers > 0 || len(c.texts) == 0 {
		return ""
	} else if c.fits("2006-1-2", "2006/1/2", time.DateTime, "Jan 2 2006", "January 2 2006", "2 Jan 2006", "2 January 2006", "2-Jan-2006") {
		return "mixed"
	}
	for _, mark := range []string{"/", ".", "-"} {
		if dayFirst, monthFirst := c.fits("2"+mark+"1"+mark+"2006"), c.fits("1"+mark+"2"+mark+"2006"); dayFirst && !monthFirst {
			return "%d" + mark + "%m" + mark + "%Y"
		} else if monthFirst && !dayFirst {
			return "%m" + mark + "%d" + mark + "%Y"
		}
	}
	return ""
}

// fits reports whether each value is a date in one of the layouts.
func (c column) fits(layouts ...string) bool {
	return !slices.ContainsFunc(c.texts, func(value string) bool {
		return !slices.ContainsFunc(layouts, func(layout string) bool {
			_, err := time.Parse(layout, strings.ReplaceAll(strings.TrimSpace(value), ",", ""))
			return err == nil
		})
	})
}

// groups gives the values of a column that repeats a few.
func (c column) groups() []string {
	if values := distinct(c.texts); c.numbers == 0 && len(values) < len(c.texts) && len(values) <= maxGroups {
		return values
	}
	return nil
}

// describe masks an example before it cuts it.
func (c column) describe() string {
	switch groups := len(c.groups()); {
	case c.numbers+len(c.texts) == 0:
		return "empty"
	case c.holdsNumbers():
		return "numbers"
	case c.dateFormat() != "":
		return "dates"
	case c.numbers > len(c.texts):
		return fmt.Sprintf("text: numbers mixed with values such as %.30q", redact.String(c.texts[0]))
	case groups > 0:
		return fmt.Sprintf("%d groups, such as %.30q", groups, redact.String(c.texts[0]))
	}
	return fmt.Sprintf("text such as %.30q", redact.String(c.texts[0]))
}

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }
