package recipes

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// guardModifier looks at the files, and fails for a form that would be wrong for them.
func guardModifier(name string) writer {
	switch name {
	case "setting":
		return (*rendering).setting
	case "uncompressed":
		return func(_ *rendering, _ string, texts []string) (string, error) {
			return texts[0], unless(strings.HasSuffix(texts[0], ".tar"), "a compressed archive cannot be added to")
		}
	case "array":
		return func(r *rendering, _ string, texts []string) (string, error) {
			isArray := slices.ContainsFunc(r.document().tables, func(t *table) bool { return t.name == "."+texts[0] })
			return r.keyPath(texts[0]), unless(isArray, texts[0]+" is not an array")
		}
	}
	return nil
}

// silentModifier writes nothing. It only decides whether its form applies.
func silentModifier(name string) func(r *rendering, text string) error {
	switch name {
	case "none":
		return func(*rendering, string) error { return nil }
	case "unquoted":
		return func(r *rendering, _ string) error { return unless(r.document().plain, quotedFields) }
	case "whole":
		return func(r *rendering, _ string) error { return unless(!r.document().stream, "the file holds many values") }
	case "committed", "uncommitted":
		return func(r *rendering, path string) error {
			inHead := r.place.git("ls-tree", "HEAD", "--", path) != ""
			return unless(inHead == (name == "uncommitted"), "the deletion is not "+name)
		}
	}
	return nil
}

const quotedFields = "the file has quoted fields or CRLF line ends"

func unless(holds bool, otherwise string) error {
	if holds {
		return nil
	}
	return errors.New(otherwise)
}

// setting is the name of a setting that exactly one line of the file sets, as an extended regular expression.
func (r *rendering) setting(_ string, texts []string) (string, error) {
	name := regexp.QuoteMeta(strings.ToValidUTF8(texts[0], ""))
	lines := regexp.MustCompile(`(?m)^[ \t]*(export )?`+name+`[ \t]*[=:]`).FindAllString(r.place.head(r.first("file"), maxSample), 2)
	return escaping("/")(name), unless(len(lines) == 1, fmt.Sprintf("%s is not set on exactly one line", texts[0]))
}
