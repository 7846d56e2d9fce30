// Package table reads the plain-text tables that hold what ahem knows about tools. They are searched at every
// answer, so a section is parsed only when it is asked for.
//
// A table is a series of sections. A heading such as "[cat, tac]" gives the names of one, and each line under it is a
// key, a space and a value. Sections that share a name are read as one, in order. A line that starts with # is a comment.
package table

import (
	"maps"
	"slices"
	"strings"
)

// Table maps a name to the bodies of its sections.
type Table map[string][]string

// Entry is one line of a section.
type Entry struct{ Key, Value string }

// Section is what a table says under one name.
type Section []Entry

// Index finds the sections of a table's text.
func Index(text string) Table {
	table := make(Table, strings.Count(text, "\n[")*2)
	_, text, _ = strings.Cut("\n"+text, "\n[")
	for section := range strings.SplitSeq(text, "\n[") {
		heading, body, _ := strings.Cut(section, "\n")
		for name := range strings.SplitSeq(strings.TrimSuffix(heading, "]"), ", ") {
			table[name] = append(table[name], body)
		}
	}
	return table
}

// Names lists the table's names in order.
func (t Table) Names() []string { return slices.Sorted(maps.Keys(t)) }

// Section returns the entries under a name, or none.
func (t Table) Section(name string) Section {
	var section Section
	for _, body := range t[name] {
		section = append(section, Parse(body)...)
	}
	return section
}

// Parse reads the lines of one section.
func Parse(body string) Section {
	var section Section
	for line := range strings.SplitSeq(body, "\n") {
		if key, value, _ := strings.Cut(line, " "); key != "" && key[0] != '#' {
			section = append(section, Entry{key, value})
		}
	}
	return section
}

// All returns every value of a key.
func (s Section) All(key string) []string {
	var values []string
	for _, entry := range s {
		if entry.Key == key {
			values = append(values, entry.Value)
		}
	}
	return values
}

// Get returns the first value of a key, or "".
func (s Section) Get(key string) string {
	if i := slices.IndexFunc(s, func(e Entry) bool { return e.Key == key }); i >= 0 {
		return s[i].Value
	}
	return ""
}

// Has reports whether the section has a key.
func (s Section) Has(key string) bool {
	return slices.ContainsFunc(s, func(e Entry) bool { return e.Key == key })
}

// Words returns the words of every value of a key.
func (s Section) Words(key string) []string { return strings.Fields(strings.Join(s.All(key), " ")) }
